#include "engine/profile/profile.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/devices/measure/measure_device.h"
#include "engine/job/stopwatch.h"
#include "engine/profile/profile_text.h"
#include "engine/session.h"
#include "engine/text/ascii.h"
#include "engine/text/units.h"
#include "engine/workbench/arguments/recording_of.h"
#include "engine/workbench/chosen_groups.h"

namespace clscope {
namespace {

constexpr double kTimingMilliseconds = 700;
constexpr double kLeastLaunches = 5;
constexpr double kMostLaunches = 31;

std::optional<double> given_figure(const std::string& text, std::string_view what, const Symbols& symbols) {
  if (text.empty()) return std::nullopt;
  try {
    const std::int64_t figure = evaluate_integer(text, symbols);
    if (figure < 0) throw LaunchError("it is negative");
    return static_cast<double>(figure);
  } catch (const LaunchError& error) {
    throw LaunchError(fmt::format("'{}' is no count of {}: {}", text, what, error.what()));
  }
}

Workload given_work(const GivenWork& given, const Workbench::Prepared& prepared) {
  Symbols symbols;
  for (const LaunchStep& step : prepared.launch.steps)
    symbols.merge(symbols_of(prepared.launch, step, prepared.outlines.at(step.program)));
  return {given_figure(given.bytes_read, "bytes", symbols),
          given_figure(given.bytes_written, "bytes", symbols),
          given_figure(given.flops, "operations", symbols)};
}

std::uint64_t whole_buffer_bytes(const Recording& recording) {
  std::uint64_t bytes = 0;
  for (const RecordedBuffer& buffer : recording.buffers) bytes += buffer.part ? 0 : buffer.data.bytes.size();
  return bytes;
}

Workload workload_of(const std::optional<WorkCounts>& counts, const Recording& recording) {
  Workload work{.buffer_bytes = whole_buffer_bytes(recording), .launches = recording.steps.size()};
  if (!counts) return work;
  return {counts->bytes_read,  counts->bytes_written, counts->flops, counts->double_flops,
          counts->integer_ops, work.buffer_bytes,     work.launches};
}

// The first run lets the driver compile, the second tells how many launches there is time for, and the first
// launch of the third warms the new buffers.
RunResult timed_run(Workbench& bench, const Recording& recording, const DeviceInfo& device) {
  bench.run(recording, device, {.quiet = true});
  const Stopwatch clock;
  bench.run(recording, device, {.quiet = true});
  const double launches =
      std::clamp(kTimingMilliseconds / clock.milliseconds(), kLeastLaunches, kMostLaunches);
  RunResult run = bench.run(
      recording, device,
      {.rounds = 1 + static_cast<int>(launches), .every_step = recording.steps.size() > 1, .quiet = true});
  for (StepResult& step : run.steps) step.kernel_ms.erase(step.kernel_ms.begin());
  return run;
}

// What cannot be found out becomes a note, and the rest of the profile stands.
void attempt(LaunchProfile& result, const std::string& loss, const std::function<void()>& work) {
  try {
    work();
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    const std::string why = error.what();
    result.notes.push_back(loss + ": " + why.substr(0, why.find('\n')) + ".");
  }
}

void count_steps(LaunchProfile& result, WorkCounter& counter, const Recording& recording,
                 const RunResult& run) {
  for (std::size_t index = 0; index < result.steps.size(); ++index) {
    StepProfile& step = result.steps[index];
    attempt(result, "The work of " + step.kernel + " was not counted", [&] {
      if (recording.programs[step.program].form != ProgramForm::Source) throw Error("it has no source");
      const std::vector<NamedArray> before =
          index == 0 ? std::vector<NamedArray>() : run.steps[index - 1].arrays;
      if (index > 0 && before.size() != recording.buffers.size())
        throw Error("its inputs do not fit in memory");
      Recording alone = only_step(recording, index, before);
      WorkSizes& sizes = alone.steps[0].sizes;
      const ProgramOutline& outline = run.outlines.at(step.program);
      if (sizes.local.empty())
        sizes.local = ordinary_group(sizes.global, outline.kernel(step.kernel), outline.limits);
      const StepCounts& counts = step.counts.emplace(counter.count(alone));
      if (!counts.is_estimate()) return;
      result.estimated = true;
      result.notes.push_back(fmt::format("The work of {} is an estimate from {} of its {}.", step.kernel,
                                         counts.counted_groups, format_count(counts.groups, "work-group")));
    });
  }
}

void judge(LaunchProfile& result, const Recording& recording, const Workload& given,
           const Measurements& peaks, const DeviceInfo& device) {
  std::optional<WorkCounts> all = WorkCounts();
  for (std::size_t index = 0; index < result.steps.size(); ++index) {
    StepProfile& step = result.steps[index];
    const auto counts = step.counts ? std::optional(step.counts->total) : std::nullopt;
    Performance& own = step.performance;
    own.work = workload_of(counts, only_step(recording, index, {}));
    own.roofline = roofline_of(own.work, own.time.median_ms, peaks);
    own.verdict = verdict_on(own, step, device);
    if (!counts) all.reset();
    if (all) all->add(counts.value());
  }
  Performance& whole = result.whole;
  whole.work = workload_of(all, recording);
  for (const auto figure : {&Workload::bytes_read, &Workload::bytes_written, &Workload::flops}) {
    if (given.*figure) whole.work.*figure = given.*figure;
  }
  if (given.flops) whole.work.integer_ops = 0;
  whole.roofline = roofline_of(whole.work, whole.time.median_ms, peaks);
  const StepProfile& slowest = result.slowest();
  whole.verdict = verdict_on(whole, slowest, device);
  if (result.steps.size() == 1) result.steps[0].performance = whole;
  if (given.bytes() || given.flops) {
    result.notes.emplace_back("The figures that you gave stand in place of the counted ones.");
  } else if (result.steps.size() > 1) {
    std::string verdict = slowest.performance.verdict;
    verdict[0] = lower_case(verdict[0]);
    whole.verdict =
        fmt::format("{} takes {} of the time: {}", slowest.kernel,
                    format_share(slowest.performance.time.median_ms / whole.time.median_ms), verdict);
  }
}

}  // namespace

const StepProfile& LaunchProfile::slowest() const {
  return *std::ranges::max_element(steps, {},
                                   [](const StepProfile& step) { return step.performance.time.median_ms; });
}

LaunchProfile profile(Session& session, Workbench& bench, const Workbench::Prepared& prepared,
                      const DeviceInfo& device, const ProfileRequest& request) {
  const Workload given = given_work(request.given, prepared);
  const Recording recording = bench.fitted(prepared.recording, device);
  await_quiet_device(session.cache(), device, bench.progress());
  const RunResult run = timed_run(bench, recording, device);
  LaunchProfile result{device.name, recording.programs, {timing_of(round_times(run))}};
  if (!run.findings.empty())
    result.notes.push_back("The launch has a fault: " + run.findings.front().message + ".");
  if (run.host_clock)
    result.notes.emplace_back("The driver's timestamps are unusable, so the times are the host's.");

  Measurements peaks = remembered_measurements(device);
  attempt(result, "The device's peaks were not measured", [&] {
    if (peaks.empty())
      peaks = measure_device(session.cache(), *session.context_of(device), device, bench.progress());
  });
  std::vector<KernelResources> resources;
  for (const RecordedStep& step : recording.steps) {
    const KernelOutline& kernel = run.outlines.at(step.program).kernel(step.kernel);
    resources.push_back({local_bytes_needed(kernel, step, step.sizes.local)});
  }
  attempt(result, "There is no report from the compiler",
          [&] { ask_driver(resources, recording, device, request.wants_code, bench.progress()); });
  for (std::size_t index = 0; index < run.steps.size(); ++index) {
    result.steps.push_back({run.steps[index].kernel,
                            recording.steps[index].program,
                            {timing_of(run.steps[index].kernel_ms)},
                            std::nullopt,
                            std::move(resources[index])});
  }
  if (!given.bytes_read || !given.bytes_written || !given.flops) {
    attempt(result, "Bytes and operations were not counted", [&] {
      if (!request.simulator) throw Error("Oclgrind is not installed");
      WorkCounter counter(bench, session.cache(), *request.simulator, device);
      count_steps(result, counter, recording, run);
    });
  }
  judge(result, recording, given, peaks, device);
  return result;
}

}  // namespace clscope
