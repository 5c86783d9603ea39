// The arithmetic that one execution of an LLVM instruction stands for.
#pragma once

#include <llvm-c/Types.h>

#include "engine/profile/site_counts.h"

namespace clscope {

WorkCounts cost_of(LLVMValueRef instruction);

// Oclgrind keeps constant memory, string literals and arrays' initialisers in its global memory.
bool reads_constant_memory(LLVMValueRef instruction);

}  // namespace clscope
