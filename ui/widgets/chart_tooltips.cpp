#include "ui/widgets/chart_tooltips.h"

#include <QObject>
#include <algorithm>

namespace clscope {

QString tooltip_of(const Chart& chart, ChartHit hit) {
  const ChartSeries& series = chart.series[hit.series];
  const ChartPoint& point = series.points[hit.point];
  if (!point.tooltip.isEmpty()) return point.tooltip;
  const auto line = [](const QString& name, const QString& value) {
    return name.isEmpty() ? value : name + ": " + value;
  };
  QString text = line(chart.x.title, label_of(chart.x, point.x));
  if (chart.series.size() > 1) text = series.name + '\n' + text;
  const QString span =
      QObject::tr("%1 to %2").arg(label_of(chart.y, point.low), label_of(chart.y, point.high));
  if (series.style == SeriesStyle::Spans) return text + '\n' + line(chart.y.title, span);
  text += '\n' + line(chart.y.title, label_of(chart.y, point.y));
  return point.low < point.high ? text + " (" + span + ')' : text;
}

QString tooltip_of(const HeatMap& map, QPointF place) {
  const int column = std::min(static_cast<int>(place.x() * map.columns), map.columns - 1);
  const int row = std::min(static_cast<int>(place.y() * map.rows), map.rows - 1);
  const std::size_t cell = static_cast<std::size_t>(row) * map.columns + column;
  if (column < 0 || row < 0 || cell >= map.values.size()) return {};
  if (map.tooltip) return map.tooltip(column, row);
  return QObject::tr("column %1, row %2: %3").arg(column).arg(row).arg(label_of({}, map.values[cell]));
}

}  // namespace clscope
