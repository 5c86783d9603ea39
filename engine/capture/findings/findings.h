// What is wrong or slow in a captured program, with the evidence and what to do.
#pragma once

#include "engine/capture/capture.h"

namespace clscope::capture {

// From how often on something counts as repeated, whatever it costs.
inline constexpr std::size_t kRepeatedBuilds = 5;
inline constexpr std::size_t kRepeated = 50;
inline constexpr Time kLeastIdleness = 100'000'000;

struct Finding {
  std::string_view kind;  // as in the JSON: "rebuilt_program"
  std::string_view title;
  bool is_fault = false;  // rather than only slow
  std::string message;
  std::string advice;
  double cost_ns = 0;
  std::vector<Index> calls;  // the first few that show it
  Index build = kNone;       // the one to look at, if any

  void add_call(Index call) {
    if (call != kNone && calls.size() < 5) calls.push_back(call);
  }
};

// The costliest first. Reads sources from the file.
std::vector<Finding> find_findings(const Capture& capture);

// Each adds those of its kinds.
void find_failed_calls(const Capture& capture, std::vector<Finding>& findings);
void find_failed_builds(const Capture& capture, std::vector<Finding>& findings);
void find_crashes(const Capture& capture, std::vector<Finding>& findings);
void find_rebuilds(const Capture& capture, std::vector<Finding>& findings);
void find_leaks(const Capture& capture, std::vector<Finding>& findings);
void find_needless_waits(const Capture& capture, std::vector<Finding>& findings);
void find_unchanged_uploads(const Capture& capture, std::vector<Finding>& findings);
void find_idle_devices(const Capture& capture, std::vector<Finding>& findings);
void find_poor_work_groups(const Capture& capture, std::vector<Finding>& findings);

// Whether each of the capture's functions passes the test on its name, by index.
std::vector<bool> functions_where(const Capture& capture, auto test) {
  std::vector<bool> passed;
  for (const Function& function : capture.functions) passed.push_back(test(std::string_view(function.name)));
  return passed;
}

}  // namespace clscope::capture
