#include "engine/workbench/results/run_result.h"

#include <algorithm>
#include <tuple>

namespace clscope {

const NamedArray& RunResult::array(const std::string& name) const {
  std::string names;
  for (const NamedArray& candidate : arrays) {
    if (candidate.name == name) return candidate;
    names += (names.empty() ? "" : ", ") + candidate.name;
  }
  throw LaunchError(kernel + " has no buffer called " + name + "; it has " +
                    (names.empty() ? "none" : names));
}

const SweepPoint* SweepResult::fastest() const {
  const auto best = std::ranges::min_element(points, {}, [](const SweepPoint& point) {
    return std::tuple(!point.failure.empty(), point.other_outputs, point.median_ms);
  });
  return best == points.end() || !best->failure.empty() ? nullptr : &*best;
}

}  // namespace clscope
