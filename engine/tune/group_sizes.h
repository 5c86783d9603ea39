// The work-group sizes that are worth trying for one step of a launch.
#pragma once

#include "engine/workbench/workbench.h"

namespace clscope {

struct GroupSizes {
  std::vector<std::string> values;  // "16x8"; the smallest first, and 48 at most
  std::size_t legal = 0;            // of which those may be a selection
};

GroupSizes group_sizes_to_try(const Workbench::Prepared& prepared, std::size_t step);

}  // namespace clscope
