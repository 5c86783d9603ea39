#include "engine/capture/views/kernel_totals.h"

#include <algorithm>
#include <map>

namespace clscope::capture {

std::vector<KernelTotal> kernel_totals(const Capture& capture, Span within) {
  std::map<std::string_view, KernelTotal> by_name;
  std::vector<KernelTotal*> by_kernel(capture.kernels.size() + 1);
  for (const Launch& launch : capture.launches) {
    if (!capture.span(launch).overlaps(within)) continue;
    KernelTotal*& total = by_kernel[std::min<std::size_t>(launch.kernel, capture.kernels.size())];
    if (total == nullptr) total = &by_name[capture.kernel(launch).name];
    if (total->launches++ == 0 || (capture.snapshot(launch) != nullptr &&
                                   capture.snapshot(capture.launches[total->first_launch]) == nullptr))
      total->first_launch = static_cast<Index>(&launch - capture.launches.data());
    if (!launch.timed()) continue;
    const Time time = launch.end - launch.start;
    total->shortest = total->timed++ == 0 ? time : std::min(total->shortest, time);
    total->longest = std::max(total->longest, time);
    total->device_ns += static_cast<double>(time);
  }
  std::vector<KernelTotal> totals;
  for (auto& [name, total] : by_name) {
    total.name = name;
    totals.push_back(std::move(total));
  }
  std::ranges::stable_sort(totals, std::greater(), [](const KernelTotal& total) {
    return std::pair(total.device_ns, total.launches);
  });
  return totals;
}

}  // namespace clscope::capture
