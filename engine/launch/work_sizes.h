// The sizes of a launch: checked against the device, and listed for a sweep.
#pragma once

#include "engine/launch/extent.h"
#include "engine/launch/program_outline.h"

namespace clscope {

struct WorkSizes {
  Extent global;
  Extent local;  // empty leaves it to the driver
  Extent offset;

  bool operator==(const WorkSizes&) const = default;
};

// Throws an Error that names the limit. A kernel's required work-group size fills an empty `local`.
WorkSizes checked_sizes(WorkSizes sizes, const KernelOutline& kernel, const DeviceLimits& limits);

// Every work-group size that the launch may have, smallest first.
std::vector<Extent> legal_groups(const Extent& global, const KernelOutline& kernel,
                                 const DeviceLimits& limits);

// The largest and squarest legal work-group size of up to `most_items` work-items.
Extent ordinary_group(const Extent& global, const KernelOutline& kernel, const DeviceLimits& limits,
                      std::uint64_t most_items = 64);

}  // namespace clscope
