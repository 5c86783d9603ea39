// Finds the fastest configuration of a launch that gives the reference's outputs and passes Check.
#pragma once

#include "engine/tune/tune_result.h"

namespace clscope {

inline constexpr double kDefaultBudgetSeconds = 300;

struct TunePlan {
  TuneSpace space;  // where "local" has no values, it gets the step's legal work-group sizes
  double budget_seconds = kDefaultBudgetSeconds;  // after which no candidate is started; 0 for no limit
  std::size_t most_trials = SIZE_MAX;
  std::uint64_t seed = 1;
  // To show how all the candidates do in the space's step: each is timed in full, right or not, against any
  // reference. The winner is then taken on Check's word alone, so Oclgrind must be able to run it.
  bool survey = false;
};

// Sweep: a survey of one step's legal work-group sizes.
TunePlan sweep_plan(std::size_t step);

struct TuneRequest {
  TunePlan plan;
  std::optional<DeviceInfo> simulator;  // see find_oclgrind()
  // Cancelling the workbench's Progress ends the search, and keeps what it found. The best of that is then
  // checked under this one, if there is one.
  std::optional<Progress> after_stop;
  std::function<void(const TuneResult& so_far)> on_change;
  double store_patience_seconds = 0;  // see Workbench::leave()
};

struct Tuned {
  TuneResult result;
  std::optional<Launch> best_launch;  // settled, with the best values; its sizes are still expressions
  Recording reference;                // has the data of that launch's files and columns, for embedded()
};

// Throws only for the plan's or the reference's sake: what goes wrong with a candidate is in its trial.
Tuned tune(Workbench& bench, ProgramCache& cache, const Launch& launch, const DeviceInfo& device,
           const TuneRequest& request);

}  // namespace clscope
