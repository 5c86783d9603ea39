#include "engine/workbench/results/run_result.h"

#include <algorithm>

#include "engine/launch/launch_error.h"

namespace clscope {

bool RunResult::passed() const {
  return findings.empty() && (!expected || expected->matches()) && (!compared || compared->matches());
}

std::string RunResult::kernel_names() const {
  std::string names;
  for (const StepResult& step : steps) names += (names.empty() ? "" : ", ") + step.kernel;
  return names;
}

double RunResult::kernel_ms() const {
  double sum = 0;
  for (const StepResult& step : steps) sum += step.kernel_ms.back();
  return sum;
}

ProgramCounts RunResult::counts() const {
  ProgramCounts all;
  for (const ProgramOutline& outline : outlines) {
    all.compiled += outline.counts.compiled;
    all.from_binary += outline.counts.from_binary;
    all.from_memory += outline.counts.from_memory;
    all.build_ms += outline.counts.build_ms;
  }
  return all;
}

const NamedArray& RunResult::array(const std::string& name) const {
  std::string names;
  const NamedArray* by_argument = nullptr;
  for (const NamedArray& candidate : arrays) {
    if (candidate.name == name) return candidate;
    if (std::ranges::count(candidate.arguments, name) > 0) by_argument = &candidate;
    names += (names.empty() ? "" : ", ") + candidate.name;
  }
  if (by_argument != nullptr) return *by_argument;
  throw LaunchError(kernel_names() + " has no buffer called " + name + "; it has " +
                    (names.empty() ? "none" : names));
}

}  // namespace clscope
