// The overhead measurement as a chart: each way of calling OpenCL, relative to raw C.
#pragma once

#include "engine/devices/overhead.h"
#include "ui/widgets/chart.h"

namespace clscope {

// For a ChartView. Without any case, the chart says what the measurement is.
Chart overhead_chart(const Overhead& overhead);

}  // namespace clscope
