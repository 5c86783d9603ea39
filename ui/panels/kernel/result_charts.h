// The charts of the Kernel page, made from its results.
#pragma once

#include "engine/workbench/results/run_result.h"
#include "ui/widgets/chart.h"

namespace clscope {

// Value by index, a line for each lane. A long buffer keeps the least and greatest of each stretch.
Chart line_chart(const NamedArray& array);

// One lane of the elements in their rows; a large array shows the mean of each block.
Chart heat_map_chart(const NamedArray& array, std::size_t width, std::size_t lane);

Chart timeline_chart(const RunResult& result);

// What to multiply milliseconds by for an axis up to that time, and the unit then.
std::pair<double, QString> time_unit(double longest_ms);

}  // namespace clscope
