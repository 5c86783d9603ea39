// What a run or a check of a recording gives.
#pragma once

#include <string>
#include <vector>

#include "engine/launch/timed_command.h"
#include "engine/workbench/results/comparison.h"
#include "engine/workbench/results/finding.h"

namespace clscope {

struct StepResult {
  std::string kernel;
  WorkSizes sizes;                 // without a local size only where none could change the result
  std::vector<double> kernel_ms;   // of each round
  std::vector<NamedArray> arrays;  // after this step, if the run was asked to keep them
};

struct RunResult {
  std::string device;
  std::vector<ProgramOutline> outlines;
  std::vector<StepResult> steps;
  std::vector<NamedArray> arrays;  // the recording's buffers, after the last step
  std::vector<TimedCommand> timeline;
  bool host_clock = false;  // the driver's timestamps were unusable
  std::uint64_t printed_lines = 0;
  bool simulated = false;         // Oclgrind gave the findings; otherwise canaries did
  std::string coverage;           // what Oclgrind left out: "8 of 4,096 work-groups"; empty for nothing
  std::vector<Finding> findings;  // faults of the run, not of the build
  std::vector<std::string> warnings;

  std::optional<Comparison> expected;  // with the recording's expected outputs
  std::optional<Comparison> compared;  // with another device
  std::optional<Comparison> captured;
  std::vector<std::string> varying;  // outputs that differ from run to run; sought only after a difference

  // No fault, and no difference from the expected outputs or the other device.
  bool passed() const;
  std::string kernel_names() const;  // "blur_rows, blur_columns"
  double kernel_ms() const;          // of all the steps, in the last round
  ProgramCounts counts() const;
  // By its own name or an argument's. Throws a LaunchError that lists the arrays.
  const NamedArray& array(const std::string& name) const;
};

}  // namespace clscope
