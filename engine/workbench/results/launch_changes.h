// What was edited between two launches, for a history of runs.
#pragma once

#include "engine/launch/launch.h"

namespace clscope {

struct LaunchChanges {
  std::vector<std::string> subjects;  // "blur.cl line 12", "options", "n"
  std::vector<std::string> lines;     // "- old", "+ new", and "n: 4 → 8"
};

LaunchChanges changes_between(const Launch& before, const Launch& after);

}  // namespace clscope
