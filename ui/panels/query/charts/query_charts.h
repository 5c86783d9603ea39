// Turns what a query found into charts.
#pragma once

#include "ui/panels/query/charts/bin_axis.h"
#include "ui/panels/query/state/findings.h"
#include "ui/widgets/chart.h"

namespace clscope {

// Sure rows are solid and maybe rows a lighter band. The last series is the matching rows.
Chart histogram_chart(const ColumnHistogram& data, const BinAxis& axis);

Chart density_chart(const Density& density, const BinAxis& across, const BinAxis& up);

// Bars, a line or a scatter of the result's rows, of their bounds until they arrive, or of matching rows.
Chart rows_chart(const Findings& findings);

// The query for just the group that a point of that chart shows; the same query for a point of no group.
Query query_for_point(const Findings& findings, const ChartPoint& point);

// What has bounds to plot: the count of matching rows, and each numeric aggregate of the first groups.
struct Measure {
  QString name;
  std::optional<std::size_t> column;  // none for the count of matching rows
  Row keys;
};
std::vector<Measure> measures_of(const Bounds& bounds);
Chart convergence_chart(const std::vector<Bounds>& steps, const Measure& measure);

}  // namespace clscope
