// The child's side of store_messages.h.
#pragma once

#include "engine/system/process/parent_link.h"

namespace clscope {

ChildTask store_task();

}  // namespace clscope
