// The child process that builds and runs a user's kernel.
#pragma once

#include "engine/system/process/parent_link.h"

namespace clscope {

ChildTask kernel_task();

}  // namespace clscope
