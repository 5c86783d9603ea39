// Builds, runs and times one candidate, and turns whatever goes wrong with it into its trial's status.
#pragma once

#include "engine/tune/candidates.h"
#include "engine/tune/reference_outputs.h"
#include "engine/tune/tune.h"

namespace clscope {

// Safe from many threads, each with its own workbench and trial. Its calls throw only Cancelled.
class TrialRunner {
 public:
  // Runs the reference, and throws where it fails or cannot serve as one. The arguments must outlive this.
  TrialRunner(Workbench& bench, const Candidates& candidates, const TunePlan& plan, const DeviceInfo& device);

  const Timing& reference_time() const { return reference_time_; }
  const std::string& kernel_names() const { return kernel_names_; }

  // Leaves nothing for the driver to compile while the candidate is timed. True if it had to compile.
  bool build(Workbench& bench, Trial& trial) const;

  // Its first times, which are few; only one if it is long, or far slower than `best_ms`.
  std::vector<double> time(Workbench& bench, Trial& trial, double best_ms) const;

  // A few more times of a trial that has one; none if it fails now.
  std::vector<double> take_turn(Workbench& bench, Trial& trial) const;
  std::vector<double> take_reference_turn(Workbench& bench) const;

  Recording recording(Workbench& bench, const Trial& trial) const;

 private:
  std::vector<double> times_of(const RunResult& run) const;
  std::vector<double> run(Workbench& bench, const Recording& recording, Trial& trial, int rounds) const;

  const Candidates& candidates_;
  const TunePlan& plan_;
  const DeviceInfo& device_;
  std::optional<ReferenceOutputs> outputs_;
  Timing reference_time_;
  std::string kernel_names_;
  double time_limit_seconds_ = 0;
};

}  // namespace clscope
