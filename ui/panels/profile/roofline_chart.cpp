#include "ui/panels/profile/roofline_chart.h"

#include <QObject>
#include <algorithm>

#include "ui/widgets/units.h"

namespace clscope {

Chart roofline_chart(const Performance& performance, const QString& name) {
  const auto& [time, work, line, verdict] = performance;
  const double operations = line.by_integers ? work.integer_ops : work.flops.value_or(0);
  const double peak = line.by_integers ? line.peak_giops : line.peak_gflops;
  const double bytes = work.bytes().value_or(0);
  if (operations <= 0 || bytes <= 0 || peak <= 0 || line.peak_gb_per_s <= 0 || time.median_ms <= 0)
    return {.empty_text = QObject::tr("A roofline needs bytes, operations and the device's peaks.")};

  const char* unit = line.by_integers ? "IOPS" : "FLOPS";
  const double intensity = operations / bytes;
  const double rate = operations / time.median_ms / 1e6;
  const double ridge = peak / line.peak_gb_per_s;
  const ChartRange across{std::min(intensity, ridge) / 8, std::max(intensity, ridge) * 8};
  const double foot = across.low * line.peak_gb_per_s;
  const QString tooltip = QObject::tr("%1: %2 at %3 operations to a byte")
                              .arg(name, rate_text(rate * 1e9, unit), QString::number(intensity, 'g', 3));
  return {.x = {.title = line.by_integers ? QObject::tr("Integer operations per byte")
                                          : QObject::tr("Float operations per byte"),
                .log = true,
                .range = across},
          .y = {.title = QStringLiteral("G") + unit,
                .log = true,
                .range = ChartRange{std::min(foot, rate / 2), 2 * std::max(peak, rate)}},
          .series = {{name, SeriesStyle::Scatter, {{.x = intensity, .y = rate, .tooltip = tooltip}}},
                     {rate_text(line.peak_gb_per_s * 1e9, "B/s"),
                      SeriesStyle::Line,
                      {{across.low, foot}, {ridge, peak}}},
                     {rate_text(peak * 1e9, unit), SeriesStyle::Line, {{ridge, peak}, {across.high, peak}}}}};
}

}  // namespace clscope
