// What a tuning has found so far: a row for each configuration that it tried.
#pragma once

#include "engine/profile/timing.h"
#include "engine/tune/tune_space.h"

namespace clscope {

enum class TrialStatus : std::uint8_t { Ok, Wrong, BuildFailed, Refused, Crashed, TimedOut };

// "ok", "build_failed" and so on.
std::string_view status_name(TrialStatus status);

struct Trial {
  Configuration configuration;
  TrialStatus status = TrialStatus::Ok;
  std::string message;         // why it is not Ok
  std::optional<Timing> time;  // also of one whose only fault is that its outputs differ
  bool finalist = false;       // its time was taken in turns with its rivals

  // Sorts the right ones by their time, and then the others by their status.
  std::pair<TrialStatus, double> rank() const { return {status, time.value_or(Timing()).median_ms}; }
};

struct TuneResult {
  std::string device;
  std::string kernel;  // of a pipeline, all of them
  TuneSpace space;
  std::size_t configurations = 0;  // that there are to choose from
  Timing reference;
  std::vector<Trial> trials;  // in the order in which they were tried
  std::vector<std::string> warnings;
  bool stopped = false;
  double seconds = 0;

  std::optional<std::size_t> best;  // among the trials, once the tuning has ended
  bool checked = false;             // Oclgrind has found no fault in the best
  std::string check_limits;         // what that left out, or why the best is not checked

  const Trial* best_trial() const { return best ? &trials.at(*best) : nullptr; }
  // "TS=16 WPT=4"
  std::string label(const Trial& trial) const;
  // What was tried, what won and by how much, in a few sentences.
  std::string summary() const;
  // A column for each tunable, and then the status and the times.
  std::string csv() const;
};

}  // namespace clscope
