// The child process that builds a recording afresh, to get the compiler's report and the generated code.
#pragma once

#include "engine/system/process/parent_link.h"

namespace clscope {

ChildTask listing_task();

}  // namespace clscope
