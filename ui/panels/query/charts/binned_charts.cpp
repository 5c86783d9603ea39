#include <QObject>
#include <algorithm>

#include "ui/models/value_text.h"
#include "ui/panels/query/charts/query_charts.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

QString rows_text(const Bin& bin) {
  if (bin.candidates == bin.sure) return count_text(bin.sure, "row");
  return QObject::tr("%1 sure, %2 more maybe")
      .arg(count_text(bin.sure, "row"), count_text(bin.candidates - bin.sure));
}

ChartAxis grid_axis(const BinAxis& placed, std::size_t bins) {
  ChartAxis axis = placed.axis();
  axis.set_apart.clear();
  axis.categories = axis.categories.mid(0, static_cast<qsizetype>(bins));
  if (axis.range) axis.range = {placed.x_of(0) - placed.pitch() / 2, placed.x_of(bins) - placed.pitch() / 2};
  return axis;
}

}  // namespace

Chart histogram_chart(const ColumnHistogram& data, const BinAxis& axis) {
  Chart chart{.x = axis.axis(), .y = {.title = QObject::tr("Rows"), .unit = AxisUnit::Integer}};
  chart.empty_text = QObject::tr("This column has no values.");
  ChartSeries matching{.name = data.exact ? QObject::tr("Matching") : QObject::tr("Sure"),
                       .style = SeriesStyle::Histogram,
                       .band_name = data.exact ? QString() : QObject::tr("Maybe"),
                       .colour = 0};
  for (const auto& [bin, x, name, range] : axis.bars(data.histogram)) {
    const auto sure = static_cast<double>(bin.sure);
    matching.points.push_back({x, sure, sure, static_cast<double>(bin.candidates),
                               chart.x.title + ": " + name + '\n' + rows_text(bin)});
  }
  if (data.background) {
    ChartSeries rest{
        .name = QObject::tr("Outside the range"), .style = SeriesStyle::Histogram, .colour = kGreySeries};
    for (const auto& [bin, x, name, range] : axis.bars(*data.background)) {
      ChartPoint& front = matching.points[rest.points.size()];
      if (static_cast<double>(bin.sure) > front.high) {
        front.tooltip += QObject::tr(", of %1 without the range").arg(count_text(bin.sure));
      }
      // Grey behind a band would make the maybe rows look like another kind.
      const bool covered = static_cast<double>(bin.sure) <= front.high;
      rest.points.push_back(
          {.x = x, .y = covered ? 0 : static_cast<double>(bin.sure), .tooltip = front.tooltip});
    }
    chart.series.push_back(std::move(rest));
  }
  chart.series.push_back(std::move(matching));
  return chart;
}

Chart density_chart(const Density& density, const BinAxis& across, const BinAxis& up) {
  Chart chart{.x = grid_axis(across, density.x.bins.size()),
              .y = grid_axis(up, density.y.bins.size()),
              .empty_text = QObject::tr("No matching row has a value in both columns.")};
  chart.title = QObject::tr("Matching rows by %1 and %2").arg(chart.x.title, chart.y.title);
  if (std::ranges::all_of(density.counts, [](std::uint64_t count) { return count == 0; })) return chart;
  HeatMap map{static_cast<int>(density.x.bins.size()), static_cast<int>(density.y.bins.size())};
  map.title = QObject::tr("Rows");
  map.log = true;
  for (const std::uint64_t count : density.counts)
    map.values.push_back(count > 0 ? static_cast<double>(count) : NAN);
  map.tooltip = [density, x = chart.x.title, y = chart.y.title](int column, int row) {
    return x + ": " + range_text(density.x.bins[column]) + '\n' + y + ": " + range_text(density.y.bins[row]) +
           '\n' + count_text(density.counts[row * density.x.bins.size() + column], "row");
  };
  chart.heat_map = std::move(map);
  return chart;
}

}  // namespace clscope
