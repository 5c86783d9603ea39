// What a run, a check or a sweep of a user's kernel gives.
#pragma once

#include <string>
#include <vector>

#include "engine/launch/data_array.h"
#include "engine/launch/program_outline.h"
#include "engine/launch/timed_command.h"
#include "engine/launch/work_sizes.h"
#include "engine/workbench/results/finding.h"

namespace clscope {

struct NamedArray {
  std::string name;
  DataArray data;
  bool output = false;     // the kernel may write it
  bool unchanged = false;  // an output that holds just what it held before
};

struct RunResult {
  std::string device;
  std::string kernel;
  ProgramOutline outline;
  WorkSizes sizes;
  std::vector<NamedArray> arrays;  // every buffer and image, after the run
  std::vector<TimedCommand> timeline;
  bool host_clock = false;  // the driver's timestamps were unusable
  double kernel_ms = 0;
  std::uint64_t printed_lines = 0;
  bool simulated = false;         // by Oclgrind; otherwise canaries gave the findings
  std::vector<Finding> findings;  // faults of the run, not of the build
  std::vector<std::string> warnings;

  // Throws a LaunchError that lists the arrays.
  const NamedArray& array(const std::string& name) const;
};

struct SweepPoint {
  Extent group;
  double median_ms = 0, least_ms = 0, most_ms = 0;
  bool other_outputs = false;  // than the launch's own work-group size gives
  std::string failure;         // why it has no time
};

struct SweepResult {
  std::string device;
  std::string kernel;
  std::vector<SweepPoint> points;
  std::size_t legal_sizes = 0;  // of which `points` may be a selection

  // The fastest size that ran, among those with the launch's own outputs if there are any.
  const SweepPoint* fastest() const;
};

}  // namespace clscope
