// A row program as the instructions that the fixed kernels interpret.
#pragma once

#include <string>

#include "engine/query/plan/row_program.h"

namespace clscope::query {

// Instruction in row_program.cl.
struct DeviceInstruction {
  std::uint16_t operation = 0;
  std::uint16_t result = 0;
  std::array<std::uint16_t, 4> operands{};
  std::uint32_t detail = 0;
};

struct Assembly {
  std::vector<DeviceInstruction> instructions;
  int registers = 1;  // register 0 is always 0
};

Assembly assemble(const RowProgram& program);

// The macros that name the operations for row_program.cl; `effects` is Accumulate or Emit.
std::string operation_macros(OperationKind effects);

}  // namespace clscope::query
