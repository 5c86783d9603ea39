// The child's side of a driver's probe; see probe_messages.h.
#pragma once

#include "engine/system/process/parent_link.h"

namespace clscope {

ChildTask probe_task();

}  // namespace clscope
