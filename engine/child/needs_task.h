// Reads what sources ask of a device, for devices that are not there to build them.
#pragma once

#include "engine/system/process/parent_link.h"

namespace clscope {

ChildTask needs_task();

}  // namespace clscope
