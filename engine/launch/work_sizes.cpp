#include "engine/launch/work_sizes.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/launch/launch_error.h"

namespace clscope {
namespace {

Extent required_group(const KernelOutline& kernel, std::size_t dimensions) {
  if (kernel.required_group[0] == 0) return {};
  Extent group(kernel.required_group.begin(), kernel.required_group.end());
  while (group.size() > dimensions && group.back() == 1) group.pop_back();
  return group;
}

void check_dimensions(const Extent& extent, std::string_view what, const Extent& global) {
  if (extent.empty() || extent.size() == global.size()) return;
  throw Error(fmt::format("the {} {} and the global size {} differ in their number of dimensions", what,
                          extent_text(extent), extent_text(global)));
}

void check_group(const WorkSizes& sizes, const KernelOutline& kernel, const DeviceLimits& limits) {
  const std::string local = extent_text(sizes.local);
  if (volume(sizes.local) == 0) throw Error("the local size " + local + " has no work-items");
  if (volume(sizes.local) > kernel.largest_group) {
    throw Error(fmt::format(
        "the local size {} exceeds the limit of {} work-items in a work-group of {} on this device", local,
        kernel.largest_group, kernel.name));
  }
  for (std::size_t axis = 0; axis < sizes.local.size(); ++axis) {
    if (sizes.local[axis] > limits.group_sizes.at(axis)) {
      throw Error(fmt::format("the local size {} exceeds the device's limit of {} in dimension {}", local,
                              limits.group_sizes.at(axis), axis));
    }
    if (const std::uint64_t rest = sizes.global[axis] % sizes.local[axis]; rest != 0) {
      throw Error(fmt::format(
          "the local size {} does not divide the global size {}; the next multiple of {} is {}", local,
          extent_text(sizes.global), sizes.local[axis], sizes.global[axis] - rest + sizes.local[axis]));
    }
  }
}

}  // namespace

WorkSizes checked_sizes(WorkSizes sizes, const KernelOutline& kernel, const DeviceLimits& limits) {
  const std::string global = extent_text(sizes.global);
  if (sizes.global.empty()) throw LaunchError("the launch has no global size; give one with --global");
  if (sizes.global.size() > 3) throw Error("the global size " + global + " has more than three dimensions");
  if (volume(sizes.global) == 0) throw Error("the global size " + global + " has no work-items");
  if (const Extent required = required_group(kernel, sizes.global.size()); !required.empty()) {
    if (!sizes.local.empty() && sizes.local != required) {
      throw Error(fmt::format("{} requires the local size {} (reqd_work_group_size), not {}", kernel.name,
                              extent_text(required), extent_text(sizes.local)));
    }
    sizes.local = required;
  }
  check_dimensions(sizes.local, "local size", sizes.global);
  check_dimensions(sizes.offset, "offset", sizes.global);
  for (std::size_t axis = 0; axis < sizes.global.size(); ++axis) {
    const std::uint64_t offset = sizes.offset.empty() ? 0 : sizes.offset[axis];
    if (volume(sizes.global) >= limits.largest_index || offset > limits.largest_index - sizes.global[axis]) {
      throw Error(fmt::format("the global size {} with its offset exceeds the device's largest index, {}",
                              global, limits.largest_index));
    }
  }
  if (!sizes.local.empty()) check_group(sizes, kernel, limits);
  return sizes;
}

std::vector<Extent> legal_groups(const Extent& global, const KernelOutline& kernel,
                                 const DeviceLimits& limits) {
  if (const Extent required = required_group(kernel, global.size()); !required.empty()) return {required};
  std::vector<Extent> groups{{}};
  for (std::size_t axis = 0; axis < global.size(); ++axis) {
    std::vector<Extent> longer;
    for (const Extent& group : groups) {
      const std::uint64_t most = std::min(limits.group_sizes.at(axis), kernel.largest_group / volume(group));
      for (std::uint64_t size = 1; size <= std::min(most, global[axis]); ++size) {
        if (global[axis] % size == 0) longer.emplace_back(group).push_back(size);
      }
    }
    groups = std::move(longer);
  }
  std::ranges::stable_sort(groups, {}, volume);
  return groups;
}

Extent ordinary_group(const Extent& global, const KernelOutline& kernel, const DeviceLimits& limits,
                      std::uint64_t most_items) {
  Extent best;
  for (const Extent& group : legal_groups(global, kernel, limits)) {
    const bool better =
        best.empty() || volume(group) > volume(best) || std::ranges::max(group) <= std::ranges::max(best);
    if (best.empty() || (better && volume(group) <= most_items)) best = group;
  }
  return best;
}

}  // namespace clscope
