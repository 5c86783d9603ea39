// Work-groups that leave most of the device's lanes empty.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "engine/capture/findings/findings.h"
#include "engine/capture/views/wording.h"
#include "engine/text/units.h"

namespace clscope::capture {
namespace {

// A small launch cannot fill a device, whatever its groups.
constexpr std::uint64_t kLeastItems = 1024;
constexpr std::uint64_t kLargestGroup = 8192;

std::uint64_t volume(const Sizes& sizes) {
  return sizes[0] * std::max<std::uint64_t>(sizes[1], 1) * std::max<std::uint64_t>(sizes[2], 1);
}

// Before OpenCL C 2.0, a driver that is left to choose must take a divisor of the global size.
std::uint64_t largest_possible_group(const Capture& capture, const Kernel& kernel,
                                     const record::Launch& facts) {
  const std::string_view options =
      kernel.build == kNone ? "" : std::string_view(capture.builds[kernel.build].facts.options);
  const std::uint64_t largest = std::min(kernel.largest_group, kLargestGroup);
  if (facts.dimensions != 1 || options.find("-cl-std=CL2") != options.npos ||
      options.find("-cl-std=CL3") != options.npos)
    return 0;
  for (std::uint64_t size = kernel.group_multiple; size <= largest; ++size) {
    if (facts.global[0] % size == 0) return 0;
  }
  std::uint64_t size = std::min(kernel.group_multiple, largest);
  while (size > 1 && facts.global[0] % size != 0) --size;
  return size;
}

struct Waste {
  std::size_t launches = 0;
  Finding finding{"poor_work_group", "Work-groups waste the device"};
};

}  // namespace

void find_poor_work_groups(const Capture& capture, std::vector<Finding>& findings) {
  std::map<std::pair<std::string_view, std::uint64_t>, Waste> wastes;
  std::map<std::pair<Index, std::uint64_t>, std::uint64_t> automatic;  // by kernel and global size
  for (const Launch& launch : capture.launches) {
    const Kernel& kernel = capture.kernel(launch);
    const std::uint64_t multiple = kernel.group_multiple;
    const record::Launch facts = Capture::details(launch);
    if (multiple < 2 || multiple > kLargestGroup || volume(facts.global) < kLeastItems) continue;
    std::uint64_t group = volume(facts.local);
    if (group == 0) {
      const auto [place, is_new] =
          automatic.try_emplace({launch.kernel, facts.dimensions == 1 ? facts.global[0] : 0});
      group = place->second = is_new ? largest_possible_group(capture, kernel, facts) : place->second;
    }
    if (group == 0 || group > multiple / 2) continue;
    const double used = static_cast<double>(group) / static_cast<double>(multiple);
    Waste& waste = wastes[{kernel.name, group}];
    waste.finding.add_call(launch.call);
    if (launch.timed()) waste.finding.cost_ns += (1 - used) * static_cast<double>(launch.end - launch.start);
    if (waste.launches++ > 0) continue;
    waste.finding.message = fmt::format(
        "{} runs in work-groups of {}{}, but the device runs {} work-items at a time, so {} of its lanes "
        "stay empty.",
        kernel.name,
        facts.local[0] != 0 ? sizes_text(facts.local, facts.dimensions) : fmt::format("at most {}", group),
        facts.local[0] != 0 ? "" : fmt::format(", as no larger size divides {}", facts.global[0]), multiple,
        format_share(1 - used));
    waste.finding.advice = fmt::format(
        "Use a local size that is a multiple of {}, rounding the global size up to fit. Replay the launch "
        "and tune it to find the best.",
        multiple);
  }
  for (auto& entry : wastes) findings.push_back(std::move(entry.second.finding));
}

}  // namespace clscope::capture
