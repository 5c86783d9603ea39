// How many of the warps that an NVIDIA multiprocessor can hold a launch gives it, and what keeps out the
// rest.
#pragma once

#include "engine/devices/device_info.h"

namespace clscope {

struct GroupNeeds {
  std::uint64_t items = 0;
  std::uint64_t registers = 0;  // of each work-item
  std::uint64_t local_bytes = 0;
  std::uint64_t groups = 0;  // in the launch
};

struct Occupancy {
  double share = 0;
  std::string limit;  // "registers", "local memory", "the work-group size", "too few work-groups"; empty at 1
};

// Nothing for another maker's device, or a generation that is not known.
std::optional<Occupancy> occupancy_of(const DeviceInfo& device, const GroupNeeds& needs);

}  // namespace clscope
