// The task that writes Parquet and Arrow files; see arrow_output.h.
#pragma once

#include "engine/system/process/parent_link.h"

namespace clscope {

ChildTask writer_task();

}  // namespace clscope
