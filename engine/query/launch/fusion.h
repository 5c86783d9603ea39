// A row program written out as OpenCL C, for the kernel that is fused for its shape.
#pragma once

#include <string>

#include "engine/query/plan/row_program.h"

namespace clscope::query {

// The macros that make row_program.cl that kernel. They do not depend on the program's constants.
std::string fused_macros(const RowProgram& program, bool cpu_form);

}  // namespace clscope::query
