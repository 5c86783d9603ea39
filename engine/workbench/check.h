// Looks for races, bad accesses, uninitialised values and divergent barriers.
#pragma once

#include "engine/workbench/workbench.h"

namespace clscope {

struct CheckRequest {
  std::optional<DeviceInfo> simulator;  // see find_oclgrind(); without it there are only the canaries
  std::string
      groups;  // "all", or a list for choose_groups(); empty for all of a small launch and some of a large
  bool quick = false;  // optimised, and with no search for uninitialised values: several times as fast
};

// With the work-group sizes that a run on `device` has. Where only some groups are simulated, the values
// are those of a run on `device`, and the result's coverage says so.
RunResult check(Workbench& bench, const Recording& recording, const DeviceInfo& device,
                const CheckRequest& request, const RunSettings& settings = {});

}  // namespace clscope
