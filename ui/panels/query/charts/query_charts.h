// Turns what a query found into charts.
#pragma once

#include "ui/panels/query/charts/bin_axis.h"
#include "ui/panels/query/state/findings.h"
#include "ui/widgets/chart.h"

namespace clscope {

// Sure rows are solid and maybe rows a lighter band. The last series is the matching rows.
// Where the histogram leaves out its column's own range, the bars outside `picked` are grey.
Chart histogram_chart(const ColumnHistogram& data, const BinAxis& axis,
                      std::optional<ChartRange> picked = {});

BinAxis density_axis(const std::vector<Bin>& bins, const std::string& name, const ResultShape& shape);
Chart density_chart(const Density& density, const BinAxis& across, const BinAxis& up);

// Bars, a line or a scatter of the result's rows, of their bounds until they arrive, or of matching rows.
Chart rows_chart(const Findings& findings);

// What has bounds to plot: the count of matching rows, and each numeric aggregate of the first groups.
struct Measure {
  QString name;
  std::optional<std::size_t> column;  // none for the count of matching rows
  Row keys;
};
std::vector<Measure> measures_of(const Bounds& bounds);
Chart convergence_chart(const std::vector<Estimate>& steps, const Measure& measure);

}  // namespace clscope
