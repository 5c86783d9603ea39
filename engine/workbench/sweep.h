// Times the legal work-group sizes of one step.
#pragma once

#include "engine/workbench/check.h"

namespace clscope {

struct SweepRequest {
  std::size_t step = 0;
  std::optional<DeviceInfo> simulator;  // with it, the fastest size has passed Check
  std::function<void(const SweepResult&)> on_point;
};

// Each size's outputs are compared with those of the launch's own, within the recording's tolerance.
SweepResult sweep(Workbench& bench, const Recording& recording, const DeviceInfo& device,
                  const SweepRequest& request);

}  // namespace clscope
