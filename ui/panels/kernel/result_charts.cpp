#include "ui/panels/kernel/result_charts.h"

#include <QObject>
#include <algorithm>
#include <cmath>

#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr std::size_t kMostStretches = 4096;
constexpr std::size_t kMostLines = 16;
constexpr std::size_t kMostCellsPerSide = 512;

std::size_t divided_up(std::size_t count, std::size_t by) { return (count + by - 1) / by; }

std::vector<ChartPoint> lane_points(const DataArray& data, std::size_t lane) {
  const std::size_t elements = data.elements();
  const std::size_t stretch = divided_up(elements, kMostStretches);
  std::vector<ChartPoint> points;
  for (std::size_t first = 0; first < elements; first += stretch) {
    std::pair<double, std::size_t> least{INFINITY, first};
    std::pair<double, std::size_t> most{-INFINITY, first};
    for (std::size_t element = first; element < std::min(elements, first + stretch); ++element) {
      const auto value = static_cast<double>(data.number(element * data.type.lanes + lane));
      if (std::isfinite(value) && value < least.first) least = {value, element};
      if (std::isfinite(value) && value > most.first) most = {value, element};
    }
    if (least.second > most.second) std::swap(least, most);
    points.push_back({static_cast<double>(least.second), least.first});
    if (most.second != least.second) points.push_back({static_cast<double>(most.second), most.first});
  }
  return points;
}

// Scales milliseconds so that the axis has small numbers.
}  // namespace

std::pair<double, QString> time_unit(double longest_ms) {
  if (longest_ms < 1) return {1000, QStringLiteral("µs")};
  return longest_ms < 5000 ? std::pair(1.0, QStringLiteral("ms")) : std::pair(0.001, QStringLiteral("s"));
}

Chart line_chart(const NamedArray& array) {
  const DataArray& data = array.data;
  Chart chart{.x = {.title = QObject::tr("Index"), .unit = AxisUnit::Integer},
              .y = {.title = to_qt(array.name)},
              .empty_text = QObject::tr("No value is finite.")};
  for (std::size_t lane = 0; lane < std::min<std::size_t>(data.type.lanes, kMostLines); ++lane) {
    chart.series.push_back({to_qt(array.name + data.type.lane_name(lane)),
                            data.elements() > 1 ? SeriesStyle::Line : SeriesStyle::Scatter,
                            lane_points(data, lane)});
  }
  return chart;
}

Chart heat_map_chart(const NamedArray& array, std::size_t width, std::size_t lane) {
  const DataArray& data = array.data;
  const std::size_t elements = data.elements();
  const std::size_t height = divided_up(elements, width);
  const std::size_t across = divided_up(width, kMostCellsPerSide);
  const std::size_t down = divided_up(height, kMostCellsPerSide);
  HeatMap map{.columns = static_cast<int>(divided_up(width, across)),
              .rows = static_cast<int>(divided_up(height, down)),
              .title = to_qt(array.name + data.type.lane_name(lane))};
  map.values.resize(static_cast<std::size_t>(map.columns) * map.rows);
  std::vector<double> counts(map.values.size());
  for (std::size_t element = 0; element < elements; ++element) {
    const std::size_t cell = element / width / down * map.columns + element % width / across;
    map.values[cell] += static_cast<double>(data.number(element * data.type.lanes + lane));
    ++counts[cell];
  }
  for (std::size_t cell = 0; cell < counts.size(); ++cell)
    map.values[cell] /= counts[cell];  // NaN stays blank
  if (across * down > 1) map.title = QObject::tr("%1 (mean of %2 × %3)").arg(map.title).arg(across).arg(down);
  const auto axis = [](const QString& title, std::size_t count, bool reversed) {
    return ChartAxis{.title = title,
                     .unit = AxisUnit::Integer,
                     .range = ChartRange{-0.5, static_cast<double>(count) - 0.5},
                     .reversed = reversed};
  };
  Chart chart{.x = axis(QObject::tr("Column"), map.columns * across, false),
              .y = axis(QObject::tr("Row"), map.rows * down, true),
              .empty_text = QObject::tr("No value is finite.")};
  chart.heat_map = std::move(map);
  return chart;
}

Chart timeline_chart(const RunResult& result) {
  const auto [scale, unit] = time_unit(result.timeline.back().ended);
  const QString title =
      result.host_clock ? QObject::tr("Time by the host's clock (%1)") : QObject::tr("Time (%1)");
  Chart chart{.y = {.title = title.arg(unit)}, .horizontal = true};
  for (const QString& stage : {QObject::tr("Queued"), QObject::tr("Submitted"), QObject::tr("Running")}) {
    chart.series.push_back(
        {.name = stage, .style = SeriesStyle::Spans, .colour = 2 - static_cast<int>(chart.series.size())});
  }
  for (const TimedCommand& command : result.timeline) {
    const std::array times{command.queued, command.submitted, command.started, command.ended};
    const QString tooltip = QObject::tr("%1\nqueued %2\nsubmitted %3\nrunning %4")
                                .arg(to_qt(command.name), time_text(times[1] - times[0]),
                                     time_text(times[2] - times[1]), time_text(times[3] - times[2]));
    for (std::size_t stage = 0; stage < chart.series.size(); ++stage) {
      const double end = times.at(stage + 1) * scale;
      chart.series[stage].points.push_back(
          {static_cast<double>(chart.x.categories.size()), end, times.at(stage) * scale, end, tooltip});
    }
    chart.x.categories << to_qt(command.name);
  }
  return chart;
}

}  // namespace clscope
