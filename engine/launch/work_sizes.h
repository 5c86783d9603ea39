// The sizes of a launch: read from text, checked against the device, and listed for a sweep.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/launch/launch.h"
#include "engine/launch/program_outline.h"

namespace clscope {

// One number for each of up to three dimensions.
using Extent = std::vector<std::uint64_t>;

struct WorkSizes {
  Extent global;
  Extent local;  // empty leaves it to the driver
  Extent offset;
};

// "64,64" or "64x64"; nothing for an empty text. Throws a LaunchError that names `what`.
Extent parse_extent(std::string_view text, std::string_view what);
std::string extent_text(const Extent& extent, std::string_view separator = ",");
// The product, or the largest uint64 where that overflows.
std::uint64_t volume(const Extent& extent);

// Throws an Error that names the limit. A kernel's required work-group size fills an empty `local`.
WorkSizes checked_sizes(const Launch& launch, const KernelOutline& kernel, const DeviceLimits& limits);

// Every work-group size that the launch may have, smallest first.
std::vector<Extent> legal_groups(const Extent& global, const KernelOutline& kernel,
                                 const DeviceLimits& limits);

// A legal work-group size of up to 64 work-items, for where the driver's choice cannot be used.
Extent ordinary_group(const Extent& global, const KernelOutline& kernel, const DeviceLimits& limits);

}  // namespace clscope
