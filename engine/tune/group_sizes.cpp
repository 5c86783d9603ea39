#include "engine/tune/group_sizes.h"

#include <algorithm>
#include <bit>

namespace clscope {
namespace {

constexpr std::size_t kMostSizes = 48;

// All of them if they are few; otherwise those made of powers of two and whole rows, evenly thinned.
std::vector<Extent> thinned(std::vector<Extent> groups, const Extent& global) {
  if (groups.size() <= kMostSizes) return groups;
  std::vector<Extent> round = groups;
  std::erase_if(round, [&](const Extent& group) {
    return !std::ranges::equal(group, global, [](std::uint64_t size, std::uint64_t all) {
      return std::has_single_bit(size) || size == all;
    });
  });
  if (round.size() >= kMostSizes / 2) groups = std::move(round);
  if (groups.size() <= kMostSizes) return groups;
  std::vector<Extent> chosen;
  for (std::size_t step = 0; step < kMostSizes; ++step) {
    chosen.push_back(groups[step * (groups.size() - 1) / (kMostSizes - 1)]);
  }
  return chosen;
}

}  // namespace

GroupSizes group_sizes_to_try(const Workbench::Prepared& prepared, std::size_t step) {
  const RecordedStep& recorded = prepared.recording.steps.at(step);
  const ProgramOutline& outline = prepared.outlines.at(recorded.program);
  const KernelOutline& kernel = outline.kernel(recorded.kernel);
  std::vector<Extent> groups = legal_groups(recorded.sizes.global, kernel, outline.limits);
  std::erase_if(groups, [&](const Extent& group) {
    return local_bytes_needed(kernel, recorded, group) > outline.limits.local_bytes;
  });
  GroupSizes sizes{.legal = groups.size()};
  for (const Extent& group : thinned(std::move(groups), recorded.sizes.global))
    sizes.values.push_back(extent_text(group, "x"));
  return sizes;
}

}  // namespace clscope
