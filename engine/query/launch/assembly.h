// A row program as the instructions that the fixed kernels interpret.
#pragma once

#include <string>

#include "engine/query/plan/row_program.h"

namespace clscope::query {

struct Assembly {
  std::vector<device::Instruction> instructions;
  int registers = 1;  // register 0 is always 0
};

Assembly assemble(const RowProgram& program);

// The macros that name the operations for row_program.cl; `effects` is Accumulate or Emit.
std::string operation_macros(OperationKind effects);

}  // namespace clscope::query
