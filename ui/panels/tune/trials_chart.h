// The times of a tuning's trials as a chart.
#pragma once

#include "engine/tune/tune_result.h"
#include "ui/widgets/chart.h"

namespace clscope {

// Bars by value where one name is varied, and otherwise the trials in their order under the best so far.
Chart trials_chart(const TuneResult& result);

}  // namespace clscope
