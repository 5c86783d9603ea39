#include "engine/workbench/sweep.h"

#include <algorithm>
#include <bit>

namespace clscope {
namespace {

constexpr std::size_t kMostSweptSizes = 48;
constexpr int kTimedLaunches = 7;  // after one that is not timed

// All of them if they are few; otherwise those made of powers of two and whole rows, evenly thinned.
std::vector<Extent> sizes_to_sweep(std::vector<Extent> groups, const Extent& global) {
  if (groups.size() <= kMostSweptSizes) return groups;
  std::vector<Extent> round = groups;
  std::erase_if(round, [&](const Extent& group) {
    return !std::ranges::equal(group, global, [](std::uint64_t size, std::uint64_t all) {
      return std::has_single_bit(size) || size == all;
    });
  });
  if (round.size() >= kMostSweptSizes / 2) groups = std::move(round);
  if (groups.size() <= kMostSweptSizes) return groups;
  std::vector<Extent> chosen;
  for (std::size_t step = 0; step < kMostSweptSizes; ++step) {
    chosen.push_back(groups[step * (groups.size() - 1) / (kMostSweptSizes - 1)]);
  }
  return chosen;
}

void take_times(SweepPoint& point, std::vector<double> times) {
  times.erase(times.begin());
  std::ranges::sort(times);
  point.least_ms = times.front();
  point.median_ms = times[times.size() / 2];
  point.most_ms = times.back();
}

std::string fault_under_check(Workbench& bench, const Recording& recording, const DeviceInfo& device,
                              const DeviceInfo& simulator) {
  const std::string& routine = recording.programs.front().main.routine;
  try {
    const RunResult checked = check(bench, recording, device, {simulator}, {.quiet = true});
    return checked.findings.empty() ? "" : checked.findings.front().text(routine);
  } catch (const KernelFailure& failure) {
    return failure.findings.empty() ? failure.first_line() : failure.findings.front().text(routine);
  } catch (const BuildError&) {
    return "Oclgrind cannot build the program";
  }
}

}  // namespace

SweepResult sweep(Workbench& bench, const Recording& given, const DeviceInfo& device,
                  const SweepRequest& request) {
  Recording recording = bench.fitted(given, device);
  const RunResult own = bench.run(recording, device, {.quiet = true});
  RecordedStep& step = recording.steps.at(request.step);
  const ProgramOutline& outline = own.outlines.at(step.program);
  const KernelOutline& kernel = outline.kernel(step.kernel);

  std::vector<Extent> groups = legal_groups(step.sizes.global, kernel, outline.limits);
  std::erase_if(groups, [&](const Extent& group) {
    return local_bytes_needed(kernel, step, group) > outline.limits.local_bytes;
  });
  SweepResult result{device.name, kernel.name, {}, groups.size()};
  groups = sizes_to_sweep(std::move(groups), step.sizes.global);
  for (const Extent& group : groups) {
    bench.progress().report("Timing " + extent_text(group, " x "),
                            static_cast<double>(result.points.size()) / static_cast<double>(groups.size()));
    SweepPoint& point = result.points.emplace_back(SweepPoint{step.sizes.local = group});
    try {
      const RunResult run = bench.run(recording, device, {.rounds = 1 + kTimedLaunches, .quiet = true});
      take_times(point, run.steps[request.step].kernel_ms);
      point.other_outputs = !compare_outputs(run.arrays, own.arrays, recording.tolerance, {}).matches();
      if (!run.findings.empty()) point.failure = run.findings.front().message;
    } catch (const KernelFailure& failure) {
      point.failure = failure.first_line();
    }
    if (request.on_point) request.on_point(result);
  }

  result.finished = true;
  for (const SweepPoint* best = result.fastest(); best != nullptr && request.simulator;
       best = result.fastest()) {
    bench.progress().report("Checking " + extent_text(step.sizes.local = best->group, " x "));
    const std::string fault = fault_under_check(bench, recording, device, *request.simulator);
    if (fault.empty()) break;
    for (SweepPoint& point : result.points) {
      if (&point == best || (!outline.sees_groups && point.failure.empty()))
        point.failure = "Check: " + fault;
    }
  }
  if (request.on_point) request.on_point(result);
  return result;
}

}  // namespace clscope
