#include "engine/tune/tune.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/job/stopwatch.h"
#include "engine/tune/builder_pool.h"
#include "engine/tune/group_sizes.h"
#include "engine/tune/search.h"
#include "engine/tune/trial_runner.h"
#include "engine/tune/winner_check.h"
#include "engine/workbench/sound_group.h"

namespace clscope {
namespace {

// The fastest so many take part, as far as they are within that factor of the first.
struct Heat {
  std::size_t places;
  double margin;
};
constexpr std::array<Heat, 2> kHeats{{{24, 2}, {12, 1.5}}};
constexpr Heat kFinal{6, 1.2};
constexpr int kMostFinals = 3;
constexpr int kLeastTurns = 3;
constexpr int kMostTurns = 9;

std::uint64_t buffer_bytes(const Recording& recording) {
  std::uint64_t bytes = 0;
  for (const RecordedBuffer& buffer : recording.buffers) bytes += buffer.data.bytes.size();
  return bytes;
}

// Those whose best launch was slower than another's worst, and those that have failed.
void drop_beaten(std::vector<std::size_t>& rivals, std::map<std::size_t, std::vector<double>>& times) {
  std::erase_if(rivals, [&](std::size_t trial) { return times[trial].empty(); });
  double bar = INFINITY;
  for (const std::size_t trial : rivals) bar = std::min(bar, std::ranges::max(times[trial]));
  std::erase_if(rivals, [&](std::size_t trial) { return std::ranges::min(times[trial]) > bar; });
}

// Building and timing take turns, a batch at a time, so that no compiler runs while a kernel is timed.
class Tuner {
 public:
  Tuner(Workbench& bench, ProgramCache& cache, const Launch& launch, const DeviceInfo& device,
        const TuneRequest& request)
      : bench_(bench),
        device_(device),
        request_(request),
        plan_(request.plan),
        candidates_(bench, launch, plan_.space, device),
        search_(configurations(), plan_.seed),
        runner_(bench, candidates_, plan_, device),
        pool_(bench, cache, device, buffer_bytes(candidates_.reference().recording),
              candidates_.needs_full_outlines()) {
    result_.device = device.name;
    result_.kernel = runner_.kernel_names();
    result_.space = plan_.space;
    result_.configurations = std::max(result_.configurations, search_.size());
    result_.reference = runner_.reference_time();
    result_.warnings = candidates_.reference().warnings;
  }

  Tuned run() {
    try {
      publish();
      while (trials_left() > 0 && (result_.trials.empty() || !is_late())) try_batch(next_batch());
      for (const Heat& heat : kHeats) hold_heat(heat);
      choose_winner(bench_.progress());
    } catch (const Cancelled&) {
      result_.stopped = true;
      choose_winner_after_stop();
    }
    Tuned tuned;
    if (const Trial* best = result_.best_trial())
      tuned.best_launch = with_values(candidates_.reference().launch,
                                      values_of(plan_.space, best->configuration), plan_.space.step);
    tuned.reference = candidates_.reference().recording;
    publish();
    pool_.leave(request_.store_patience_seconds);
    tuned.result = std::move(result_);
    return tuned;
  }

 private:
  std::vector<Configuration> configurations() {
    for (Tunable& tunable : plan_.space.tunables) {
      if (tunable.name != kLocalSizeName || !tunable.values.empty()) continue;
      GroupSizes sizes = group_sizes_to_try(candidates_.reference(), plan_.space.step);
      if (sizes.values.empty()) throw Error("no work-group size fits the device's local memory");
      tunable.values = std::move(sizes.values);
      if (plan_.survey) result_.configurations = sizes.legal;
    }
    return allowed_configurations(plan_.space, candidates_.symbols(), bench_.progress());
  }

  double seconds() const { return clock_.milliseconds() / 1000; }
  bool is_late() const { return plan_.budget_seconds > 0 && seconds() >= plan_.budget_seconds; }
  std::size_t trials_left() const {
    return std::min(search_.untried(), plan_.most_trials - result_.trials.size());
  }

  void publish() {
    result_.seconds = seconds();
    if (request_.on_change) request_.on_change(result_);
  }

  void report(std::string_view doing) const {
    const auto done = static_cast<double>(result_.trials.size());
    const std::size_t all = std::min(search_.size(), plan_.most_trials);
    const double spent = plan_.budget_seconds > 0 ? seconds() / plan_.budget_seconds : 0;
    bench_.progress().report(fmt::format("{}, {} of {} tried", doing, done, all),
                             std::min(1.0, std::max(done / static_cast<double>(all), spent)));
  }

  // Large batches keep the cores busy, and small ones let the search learn more often.
  std::vector<std::size_t> next_batch() {
    const auto done = static_cast<double>(result_.trials.size());
    const double each = done == 0 ? 0 : seconds() / done;
    const bool all_fit =
        plan_.most_trials >= search_.size() &&
        (plan_.budget_seconds == 0 ||
         (done > 0 && 1.5 * each * static_cast<double>(trials_left()) < plan_.budget_seconds - seconds()));
    if (all_fit) return search_.any(8 * pool_.size());
    const std::size_t count = std::clamp<std::size_t>(plan_.most_trials / 12, 2, 2 * pool_.size());
    return search_.next(std::min(count, trials_left()));
  }

  void try_batch(const std::vector<std::size_t>& batch) {
    std::vector<std::optional<std::pair<Trial, std::size_t>>> built(batch.size());
    std::atomic<std::size_t> started = 0;
    const auto build = [&](std::size_t item, std::size_t builder) {
      if (item > 0 && is_late()) return false;
      ++started;
      Trial trial{search_.configuration(batch[item])};
      const bool compiled = runner_.build(pool_.bench(builder), trial);
      built[item].emplace(std::move(trial), builder);
      return compiled;
    };
    pool_.spread(batch.size(), build, [&] {
      report(fmt::format("Building {} of {}", std::max<std::size_t>(started, 1), batch.size()));
    });
    for (std::size_t item = 0; item < batch.size(); ++item) {
      if (!built[item]) continue;
      report("Timing");
      auto& [trial, builder] = *built[item];
      times_.push_back(runner_.time(pool_.bench(builder), trial, best_ms_));
      const bool ok = trial.status == TrialStatus::Ok;
      if (ok) best_ms_ = std::min(best_ms_, trial.time.value().median_ms);
      search_.learn(batch[item], ok ? std::optional(trial.time.value().median_ms) : std::nullopt);
      result_.trials.push_back(std::move(trial));
      builders_.push_back(builder);
      publish();
    }
  }

  double median_of(std::size_t trial) const { return result_.trials[trial].time.value().median_ms; }

  std::vector<std::size_t> fastest_first() const {
    std::vector<std::size_t> ranking;
    for (std::size_t trial = 0; trial < result_.trials.size(); ++trial) {
      if (result_.trials[trial].status == TrialStatus::Ok) ranking.push_back(trial);
    }
    std::ranges::stable_sort(ranking, {}, [this](std::size_t trial) { return median_of(trial); });
    return ranking;
  }

  // Noise only adds time, so the least is what a candidate may still be capable of.
  std::vector<std::size_t> qualified(const Heat& heat, double Timing::*by = &Timing::least_ms) const {
    const auto time_of = [&](std::size_t trial) { return result_.trials[trial].time.value().*by; };
    std::vector<std::size_t> ranking = fastest_first();
    std::ranges::stable_sort(ranking, {}, time_of);
    ranking.resize(std::min(ranking.size(), heat.places));
    while (!ranking.empty() && time_of(ranking.back()) > heat.margin * time_of(ranking.front()))
      ranking.pop_back();
    return ranking;
  }

  // A machine can be slow for seconds on end, so a candidate's next launch comes well after its last.
  void hold_heat(const Heat& heat) {
    for (const std::size_t index : qualified(heat)) {
      if (plan_.budget_seconds > 0 && seconds() > 1.2 * plan_.budget_seconds) break;
      bench_.progress().report("Timing the faster ones again");
      Trial& trial = result_.trials[index];
      std::ranges::copy(runner_.take_turn(pool_.bench(builders_[index]), trial),
                        std::back_inserter(times_[index]));
      if (trial.status == TrialStatus::Ok) trial.time = timing_of(times_[index]);
    }
    publish();
  }

  // In turns, whatever slows the machine for a while slows them all alike. The fastest of many noisy times is
  // too good to be true, so those that chose the finalists no longer count.
  void hold_final(const std::vector<std::size_t>& ranking, bool with_reference) {
    const double limit = median_of(ranking.front());
    std::map<std::size_t, std::vector<double>> times;
    std::vector<double> reference;
    std::vector<std::size_t> rivals = ranking;
    for (int turn = 0; turn < kLeastTurns || (turn < kMostTurns && rivals.size() > 1 && !is_late()); ++turn) {
      for (const std::size_t trial : rivals) {
        bench_.progress().report("Timing the finalists in turns");
        std::ranges::copy(runner_.take_turn(pool_.bench(builders_[trial]), result_.trials[trial]),
                          std::back_inserter(times[trial]));
      }
      // A reference that is far behind needs no such care, and takes the longest.
      if (with_reference && (turn == 0 || result_.reference.median_ms < std::max(2 * limit, 5.0)))
        std::ranges::copy(runner_.take_reference_turn(bench_), std::back_inserter(reference));
      if (turn + 1 >= kLeastTurns) drop_beaten(rivals, times);
    }
    if (!reference.empty()) result_.reference = timing_of(reference);
    for (const std::size_t index : ranking) {
      Trial& trial = result_.trials[index];
      trial.finalist = trial.status == TrialStatus::Ok;
      if (trial.finalist) trial.time = timing_of(times[index]);
    }
    publish();
  }

  void choose_winner(const Progress& progress) {
    int finals = 0;
    int checks = 0;
    for (auto ranking = fastest_first(); !ranking.empty() && !result_.best; ranking = fastest_first()) {
      Trial& first = result_.trials[ranking.front()];
      if ((finals == 0 || !first.finalist) && !result_.stopped && finals < kMostFinals) {
        hold_final(finals == 0 ? qualified(kFinal) : qualified(kFinal, &Timing::median_ms), finals == 0);
        ++finals;
        continue;
      }
      // Where the fault is the reference's own, every candidate would be checked in vain.
      if (++checks > 8 && plan_.budget_seconds > 0 && seconds() > 2 * plan_.budget_seconds) {
        result_.warnings.emplace_back("the budget ran out before a candidate passed Check");
        return;
      }
      progress.report("Checking " + result_.label(first));
      if (passes_check(first, pool_.bench(builders_[ranking.front()]))) result_.best = ranking.front();
      publish();
    }
  }

  bool passes_check(Trial& trial, Workbench& bench) {
    using enum CheckVerdict::Kind;
    const Recording recording = runner_.recording(bench, trial);
    const bool has_source = std::ranges::all_of(
        recording.programs, [](const ProgramCode& program) { return program.form == ProgramForm::Source; });
    const bool can_check = request_.simulator && has_source;
    const CheckVerdict verdict =
        can_check ? check_winner(bench, recording, device_, *request_.simulator)
                  : CheckVerdict{Impossible, has_source ? "Oclgrind is not installed" : "it has no source"};
    if (verdict.kind == Fault || (verdict.kind == Impossible && can_check && plan_.survey)) {
      // Where no size can change what the program does, all have the fault.
      const auto& outlines = candidates_.reference().outlines;
      const bool is_shared = plan_.survey && std::ranges::none_of(outlines, &ProgramOutline::sees_groups);
      for (Trial& each : result_.trials) {
        if (&each == &trial || (is_shared && each.status == TrialStatus::Ok))
          each = {each.configuration, TrialStatus::Wrong, "Check: " + verdict.text};
      }
      return false;
    }
    result_.checked = verdict.kind == Passed;
    result_.check_limits = verdict.text;
    return true;
  }

  void choose_winner_after_stop() {
    try {
      const Progress progress = request_.after_stop.value_or(bench_.progress());
      progress.throw_if_cancelled();
      pool_.follow(progress);
      choose_winner(progress);
    } catch (const Cancelled&) {
      if (const std::vector<std::size_t> ranking = fastest_first(); !ranking.empty())
        result_.best = ranking.front();
      result_.check_limits = "the tuning was stopped";
    }
  }

  Workbench& bench_;
  const DeviceInfo& device_;
  const TuneRequest& request_;
  const Stopwatch clock_;
  TunePlan plan_;
  TuneResult result_;
  Candidates candidates_;
  Search search_;
  TrialRunner runner_;
  BuilderPool pool_;
  std::vector<std::size_t> builders_;       // for each trial, the one that holds its programs
  std::vector<std::vector<double>> times_;  // of each trial, before any final
  double best_ms_ = INFINITY;
};

}  // namespace

TunePlan sweep_plan(std::size_t step) {
  return {.space = {.tunables = {{std::string(kLocalSizeName)}}, .step = step},
          .budget_seconds = 0,
          .survey = true};
}

Tuned tune(Workbench& bench, ProgramCache& cache, const Launch& launch, const DeviceInfo& device,
           const TuneRequest& request) {
  await_quiet_device(cache, device, bench.progress());
  // Where the launch's own size has a fault, its outputs would make every sound size of a survey look wrong.
  const std::size_t step = request.plan.space.step;
  std::optional<Extent> group;
  const auto find_sound_group = [&] {
    if (request.plan.survey && request.simulator)
      group = smaller_sound_group(bench, bench.prepare(launch, device).recording, step, device,
                                  *request.simulator);
    return group.has_value();
  };
  try {
    Tuned tuned = Tuner(bench, cache, launch, device, request).run();
    if (tuned.result.best || tuned.result.stopped || !find_sound_group()) return tuned;
  } catch (const KernelFailure& failure) {
    if (failure.timed_out || !find_sound_group()) throw;
  }
  Launch sound = launch;
  sound.steps.at(step).local = extent_text(group.value());
  Tuned tuned = Tuner(bench, cache, sound, device, request).run();
  tuned.result.warnings.push_back(
      "the launch's own work-group size fails Check, so outputs are compared with those of " +
      extent_text(*group, " x "));
  return tuned;
}

}  // namespace clscope
