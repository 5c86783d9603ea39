#include <QObject>
#include <algorithm>

#include "ui/models/value_text.h"
#include "ui/panels/query/charts/query_charts.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

QString range_text(const Bin& bin) {
  if (std::is_eq(compare(bin.low, bin.high))) return readable_text(bin.low);
  return QObject::tr("%1 to %2").arg(readable_text(bin.low), readable_text(bin.high));
}

QString rows_text(const Bin& bin) {
  if (bin.candidates == bin.sure) return count_text(bin.sure, "row");
  return QObject::tr("%1 sure, %2 more maybe")
      .arg(count_text(bin.sure, "row"), count_text(bin.candidates - bin.sure));
}

// Each bar's bin with its place and its name.
template <class Visit>
void for_each_bar(const Histogram& histogram, const BinAxis& axis, Visit visit) {
  for (std::size_t i = 0; i < histogram.bins.size(); ++i) {
    visit(histogram.bins[i], axis.x_of(i), range_text(histogram.bins[i]));
  }
  if (const auto x = axis.not_finite_x()) visit(histogram.not_finite, *x, QObject::tr("NaN or infinite"));
  if (const auto x = axis.null_x()) visit(histogram.nulls, *x, QStringLiteral("NULL"));
}

ChartAxis grid_axis(const BinAxis& placed, std::size_t bins) {
  ChartAxis axis = placed.axis();
  if (axis.range) axis.range = {placed.x_of(0) - placed.pitch() / 2, placed.x_of(bins) - placed.pitch() / 2};
  return axis;
}

}  // namespace

Chart histogram_chart(const ColumnHistogram& data, const BinAxis& axis, std::optional<ChartRange> picked) {
  Chart chart{.x = axis.axis(), .y = {.title = QObject::tr("Rows"), .unit = AxisUnit::Integer}};
  chart.empty_text = QObject::tr("This column has no values.");
  ChartSeries matching{.name = data.exact ? QObject::tr("Matching") : QObject::tr("Sure"),
                       .style = SeriesStyle::Histogram,
                       .band_name = data.exact ? QString() : QObject::tr("Maybe"),
                       .colour = 0};
  for_each_bar(data.histogram, axis, [&](const Bin& bin, double x, const QString& name) {
    const auto sure = static_cast<double>(bin.sure);
    matching.points.push_back({x, sure, sure, static_cast<double>(bin.candidates),
                               chart.x.title + ": " + name + '\n' + rows_text(bin)});
  });
  if (data.background && data.background->bins.size() == data.histogram.bins.size()) {
    ChartSeries rest{
        .name = QObject::tr("Outside the range"), .style = SeriesStyle::Histogram, .colour = kGreySeries};
    for_each_bar(*data.background, axis, [&](const Bin& bin, double x, const QString&) {
      ChartPoint& front = matching.points[rest.points.size()];
      if (static_cast<double>(bin.sure) > front.high) {
        front.tooltip += QObject::tr(", of %1 without the range").arg(count_text(bin.sure));
      }
      // Grey behind a band would make the maybe rows look like another kind.
      const bool covered = static_cast<double>(bin.sure) <= front.high;
      rest.points.push_back(
          {.x = x, .y = covered ? 0 : static_cast<double>(bin.sure), .tooltip = front.tooltip});
    });
    chart.series.push_back(std::move(rest));
  } else if (picked) {
    ChartSeries rest{.style = SeriesStyle::Histogram, .points = matching.points, .colour = kGreySeries};
    const double reach = 0.4 * axis.pitch();
    for (std::size_t i = 0; i < rest.points.size(); ++i) {
      const double x = rest.points[i].x;
      ChartPoint& hidden = (x + reach > picked->low && x - reach < picked->high ? rest : matching).points[i];
      hidden.y = hidden.low = hidden.high = 0;
    }
    chart.series.push_back(std::move(rest));
  }
  chart.series.push_back(std::move(matching));
  return chart;
}

BinAxis density_axis(const std::vector<Bin>& bins, const std::string& name, const ResultShape& shape) {
  const auto column = std::ranges::find(shape.table_columns, name, &ResultColumn::name);
  return {{name, column == shape.table_columns.end() ? Type::Float : column->type, bins}, false};
}

Chart density_chart(const Density& density, const BinAxis& across, const BinAxis& up) {
  Chart chart{.x = grid_axis(across, density.x.size()),
              .y = grid_axis(up, density.y.size()),
              .empty_text = QObject::tr("No matching row has a value in both columns.")};
  chart.title = QObject::tr("Matching rows by %1 and %2").arg(chart.x.title, chart.y.title);
  if (std::ranges::all_of(density.counts, [](std::uint64_t count) { return count == 0; })) return chart;
  HeatMap map{static_cast<int>(density.x.size()), static_cast<int>(density.y.size())};
  map.title = QObject::tr("Rows");
  map.log = true;
  for (const std::uint64_t count : density.counts)
    map.values.push_back(count > 0 ? static_cast<double>(count) : NAN);
  map.tooltip = [density, x = chart.x.title, y = chart.y.title](int column, int row) {
    return x + ": " + range_text(density.x[column]) + '\n' + y + ": " + range_text(density.y[row]) + '\n' +
           count_text(density.counts[row * density.x.size() + column], "row");
  };
  chart.heat_map = std::move(map);
  return chart;
}

}  // namespace clscope
