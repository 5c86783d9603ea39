#include "ui/widgets/overhead_chart.h"

#include "ui/widgets/units.h"

namespace clscope {
namespace {

QString nanoseconds_text(double nanoseconds) { return time_text(nanoseconds / 1e6); }

// The two calls differ a hundredfold, so the bars are ratios and the labels carry the times.
ChartSeries series_of(const Overhead& overhead, const QString& name, CallTime OverheadCase::*way) {
  ChartSeries series{.name = name};
  for (const OverheadCase& measured : overhead.cases) {
    const CallTime& time = measured.*way;
    const double base = measured.raw_c.median;
    const QString tooltip =
        QStringLiteral("%1: %2 a call, %3 times raw C\nHalf of the batches took %4 to %5")
            .arg(name, nanoseconds_text(time.median), QString::number(time.median / base, 'f', 2),
                 nanoseconds_text(time.low), nanoseconds_text(time.high));
    series.points.push_back({static_cast<double>(series.points.size()), time.median / base, time.low / base,
                             time.high / base, tooltip});
  }
  return series;
}

}  // namespace

Chart overhead_chart(const Overhead& overhead) {
  Chart chart{
      .title = "Call overhead",
      .x = {.title = "Call (and its time in raw C)"},
      .y = {.title = "Time (raw C = 1)"},
      .empty_text = "Measure to compare the host's cost of a call in raw C, OpenCL-CLHPP and clscope."};
  if (overhead.cases.empty()) return chart;
  for (const OverheadCase& measured : overhead.cases) {
    chart.x.categories << QStringLiteral("%1 (%2)").arg(to_qt(measured.title),
                                                        nanoseconds_text(measured.raw_c.median));
  }
  chart.series = {series_of(overhead, "Raw C", &OverheadCase::raw_c),
                  series_of(overhead, "OpenCL-CLHPP", &OverheadCase::clhpp),
                  series_of(overhead, "clscope", &OverheadCase::handles)};
  return chart;
}

}  // namespace clscope
