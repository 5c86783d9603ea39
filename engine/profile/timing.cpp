#include "engine/profile/timing.h"

#include <algorithm>
#include <cmath>
#include <future>
#include <thread>

#include "engine/job/stopwatch.h"

namespace clscope {

Timing timing_of(std::vector<double> milliseconds) {
  for (double& time : milliseconds) time = std::round(time * 1e6) / 1e6;  // a device counts nanoseconds
  std::ranges::sort(milliseconds);
  const std::size_t count = milliseconds.size();
  return {(milliseconds.at((count - 1) / 2) + milliseconds.at(count / 2)) / 2, milliseconds.front(),
          milliseconds.back(), count};
}

std::vector<double> round_times(const RunResult& run) {
  std::vector<double> sums(run.steps.front().kernel_ms.size());
  for (const StepResult& step : run.steps)
    std::ranges::transform(sums, step.kernel_ms, sums.begin(), std::plus());
  return sums;
}

void await_quiet_device(const ProgramCache& cache, const DeviceInfo& device, const Progress& progress) {
  constexpr double kMostMilliseconds = 60'000;
  if (device.type != DeviceType::Cpu) return;
  // The cache's wait cannot be cancelled, so it gets a thread and a cache that may be left behind.
  std::packaged_task wait([folder = cache.folder()] { ProgramCache(nullptr, folder).await_stores(); });
  const std::future<void> done = wait.get_future();
  std::thread(std::move(wait)).detach();
  const Stopwatch clock;
  while (done.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready &&
         clock.milliseconds() < kMostMilliseconds) {
    progress.report("Waiting until earlier builds are stored");
  }
}

}  // namespace clscope
