// A run with all that is asked of it: Check, a second device, and the recording's own expectations.
#pragma once

#include "engine/workbench/check.h"

namespace clscope {

struct RunRequest {
  std::optional<CheckRequest> check;
  std::optional<DeviceInfo> compare;  // runs there too, with the same work-group sizes where they are legal
  bool every_step = false;
};

// What `clscope-cli run`, `clscope-cli test` and the Kernel page all do. After a difference the recording is
// run again, to tell outputs that vary from run to run.
RunResult perform(Workbench& bench, const Recording& recording, const DeviceInfo& device,
                  const RunRequest& request = {});

}  // namespace clscope
