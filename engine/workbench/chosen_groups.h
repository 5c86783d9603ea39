// Runs some work-groups of a large launch by themselves, each believing that it is in the whole launch.
#pragma once

#include "engine/workbench/results/named_array.h"
#include "engine/workbench/results/oclgrind_report.h"

namespace clscope {

// `text` lists groups by their number, counting along x first: "0,5-7,last". Without one: the first two, the
// last two, the corners, and the middle with its neighbours. The sizes must have a local size.
// Throws LaunchError.
std::vector<ItemIndex> choose_groups(const WorkSizes& sizes, std::string_view text);

std::uint64_t group_count(const WorkSizes& sizes);

// One step of a fitted recording with only its own program and buffers. They start as in `before`, if
// that is not empty.
Recording only_step(const Recording& recording, std::size_t step, const std::vector<NamedArray>& before);

// Turns a recording of one step into one that launches only those groups, in a row, and whose work-item
// functions are macros that answer as in the whole launch.
PlayedGroups confine_to_groups(Recording& recording, std::vector<ItemIndex> groups);

}  // namespace clscope
