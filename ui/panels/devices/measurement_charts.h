// The measurements of one device or several, as charts.
#pragma once

#include <vector>

#include "engine/devices/report/report.h"
#include "ui/widgets/chart.h"

namespace clscope {

Chart bandwidth_chart(const std::vector<ReportedDevice>& devices);
Chart transfer_chart(const std::vector<ReportedDevice>& devices);
Chart arithmetic_chart(const std::vector<ReportedDevice>& devices);
Chart latency_chart(const std::vector<ReportedDevice>& devices);

}  // namespace clscope
