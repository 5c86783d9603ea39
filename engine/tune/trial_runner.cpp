#include "engine/tune/trial_runner.h"

#include <algorithm>

#include "engine/job/stopwatch.h"

namespace clscope {
namespace {

constexpr int kSurveyLaunches = 7;
// A launch that is shorter than this feels cold caches, so the first of a run does not count.
constexpr double kShortMilliseconds = 5;
constexpr int kShortRounds = 4;
constexpr double kSlightMilliseconds = 0.5;

// Whether a candidate needs its outputs compared and its time taken.
bool is_running(const Trial& trial, bool survey) {
  return trial.status == TrialStatus::Ok || (survey && trial.time);
}

void guard(Trial& trial, const std::function<void()>& work) {
  const auto fail = [&](TrialStatus status, std::string_view message) {
    trial = {trial.configuration, status, std::string(message.substr(0, message.find('\n')))};
  };
  try {
    work();
  } catch (const Cancelled&) {
    throw;
  } catch (const BuildError& error) {
    const std::vector<Finding> findings = findings_in_build_log(error.log(), {});
    const auto first = std::ranges::find(findings, false, &Finding::warning);
    fail(TrialStatus::BuildFailed, first == findings.end() ? error.what() : first->text("source"));
  } catch (const KernelFailure& failure) {
    const std::string line = failure.first_line();
    const bool crashed = line.find("crashed") != std::string::npos;
    fail(failure.timed_out                  ? TrialStatus::TimedOut
         : line.starts_with("the compiler") ? TrialStatus::BuildFailed
         : crashed                          ? TrialStatus::Crashed
                                            : TrialStatus::Refused,
         line);
  } catch (const Error& error) {
    fail(TrialStatus::Refused, error.what());
  }
}

int rounds_of_turn(const Timing& time) { return time.median_ms < kShortMilliseconds ? kShortRounds : 1; }

std::vector<double> warmed(std::vector<double> times) {
  if (times.size() > 1 && times.front() < kShortMilliseconds) times.erase(times.begin());
  return times;
}

}  // namespace

TrialRunner::TrialRunner(Workbench& bench, const Candidates& candidates, const TunePlan& plan,
                         const DeviceInfo& device)
    : candidates_(candidates), plan_(plan), device_(device) {
  const Recording& recording = candidates.reference().recording;
  const Stopwatch clock;
  const RunResult first = bench.run(recording, device, {.quiet = true});
  // An endless loop holds up its whole batch, and whatever takes this long cannot win.
  time_limit_seconds_ = std::min(recording.time_limit_seconds, 10 + 20 * clock.milliseconds() / 1000);
  kernel_names_ = plan.survey ? first.steps.at(plan.space.step).kernel : first.kernel_names();
  reference_time_ = timing_of(times_of(first));
  outputs_.emplace(recording, first.arrays);
  if (plan.survey) return;
  if (!first.findings.empty()) throw Error("the reference has a fault: " + first.findings.front().message);
  outputs_->require_telling();
  const RunResult second =
      bench.run(recording, device, {.rounds = rounds_of_turn(reference_time_), .quiet = true});
  reference_time_ = timing_of(warmed(times_of(second)));
  if (const std::string difference = outputs_->difference(second.arrays); !difference.empty()) {
    throw Error("the reference's outputs vary from run to run (" + difference +
                "); look for a race with Check, or raise the tolerance");
  }
}

std::vector<double> TrialRunner::times_of(const RunResult& run) const {
  return plan_.survey ? run.steps.at(plan_.space.step).kernel_ms : round_times(run);
}

Recording TrialRunner::recording(Workbench& bench, const Trial& trial) const {
  return candidates_.recording(bench, values_of(plan_.space, trial.configuration), device_);
}

std::vector<double> TrialRunner::run(Workbench& bench, const Recording& recording, Trial& trial,
                                     int rounds) const {
  Recording limited = recording;
  limited.time_limit_seconds = time_limit_seconds_;
  const RunResult result = bench.run(limited, device_, {.rounds = rounds, .quiet = true});
  if (!result.findings.empty()) {
    trial = {trial.configuration, TrialStatus::Wrong, result.findings.front().message};
  } else if (std::string difference = outputs_->difference(result.arrays); !difference.empty()) {
    trial = {trial.configuration, TrialStatus::Wrong, std::move(difference), timing_of(times_of(result))};
  }
  return is_running(trial, plan_.survey) ? warmed(times_of(result)) : std::vector<double>();
}

bool TrialRunner::build(Workbench& bench, Trial& trial) const {
  bool compiled = true;
  guard(trial, [&] {
    bench.on_built = [&](const std::vector<ProgramOutline>& outlines) {
      // A CPU's driver compiles again at the first launch of each size, and a stored binary has that code.
      compiled = std::ranges::any_of(outlines, [&](const ProgramOutline& outline) {
        return device_.type == DeviceType::Cpu ? outline.counts.from_binary == 0
                                               : outline.counts.compiled > 0;
      });
    };
    const Recording made = recording(bench, trial);
    if (compiled && device_.type == DeviceType::Cpu) run(bench, made, trial, 1);
  });
  bench.on_built = {};
  return compiled;
}

std::vector<double> TrialRunner::time(Workbench& bench, Trial& trial, double best_ms) const {
  std::vector<double> times;
  if (!is_running(trial, plan_.survey)) return times;
  guard(trial, [&] {
    const Recording made = recording(bench, trial);
    // Where placing the buffers costs more than the launches, they are placed once.
    const bool at_once = std::min(best_ms, reference_time_.median_ms) < kSlightMilliseconds;
    times = run(bench, made, trial, plan_.survey ? 1 + kSurveyLaunches : at_once ? kShortRounds : 1);
    // The first launch of a short kernel says little, unless it is far behind.
    if (!plan_.survey && !at_once && !times.empty() &&
        times.front() < std::min(kShortMilliseconds, 2 * best_ms + 1))
      times = run(bench, made, trial, kShortRounds);
    if (!times.empty()) trial.time = timing_of(times);
  });
  return times;
}

std::vector<double> TrialRunner::take_turn(Workbench& bench, Trial& trial) const {
  std::vector<double> times;
  if (trial.status == TrialStatus::Ok)
    guard(trial,
          [&] { times = run(bench, recording(bench, trial), trial, rounds_of_turn(trial.time.value())); });
  return times;
}

std::vector<double> TrialRunner::take_reference_turn(Workbench& bench) const {
  return warmed(times_of(bench.run(candidates_.reference().recording, device_,
                                   {.rounds = rounds_of_turn(reference_time_), .quiet = true})));
}

}  // namespace clscope
