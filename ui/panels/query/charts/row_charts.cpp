#include <QObject>
#include <algorithm>
#include <cmath>
#include <span>

#include "engine/text/units.h"
#include "ui/models/value_text.h"
#include "ui/panels/query/charts/query_charts.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr std::size_t kMostBars = 200;
constexpr std::size_t kMostTooltips = 400;              // further points show their coordinates
constexpr std::size_t kMostGroupComparisons = 160'000;  // to find each exact row's whisker
constexpr std::size_t kMostSeries = 8;

Row keys_of(const Row& row, const std::vector<ResultColumn>& columns) {
  Row keys;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    if (!columns[c].aggregate) keys.push_back(row[c]);
  }
  return keys;
}

QString keys_text(const Row& keys) {
  QStringList texts;
  for (const Value& key : keys) texts << readable_text(key);
  return texts.join(", ");
}

// The place of the one group with these keys. Keys that the query does not show can leave several.
std::optional<std::size_t> group_in(const Bounds& bounds, const Row& keys) {
  std::optional<std::size_t> found;
  for (std::size_t g = 0; g < bounds.low.size(); ++g) {
    bool same = true;
    for (std::size_t c = 0, k = 0; same && c < bounds.columns.size(); ++c) {
      if (!bounds.columns[c].aggregate) same = std::is_eq(compare(bounds.low[g][c], keys[k++]));
    }
    if (same && found) return std::nullopt;
    if (same) found = g;
  }
  return found;
}

// The rows to plot, each with its bounds where they are known.
class Plotted {
 public:
  explicit Plotted(const Findings& findings) {
    const Pictures& pictures = *findings.pictures;
    if (pictures.chart.of_table) {
      exact_ = pictures.matching ? &*pictures.matching : nullptr;
    } else {
      exact_ = findings.result.get();
      estimate_ = findings.estimate.get();
    }
    columns_ = pictures.chart.of_table ? &findings.shape->table_columns : &findings.shape->columns;
  }

  const std::vector<ResultColumn>& columns() const { return *columns_; }
  bool is_exact() const { return exact_ != nullptr; }
  int bits() const { return estimate_ != nullptr ? estimate_->bits : 0; }
  std::span<const Row> rows() const {
    if (exact_ != nullptr) return exact_->rows;
    return estimate_ != nullptr ? std::span<const Row>(estimate_->low) : std::span<const Row>();
  }
  std::uint64_t total() const {
    if (exact_ != nullptr) return exact_->answer.row_count;
    return estimate_ != nullptr ? estimate_->groups : 0;
  }
  std::optional<std::size_t> place_of(const std::string& name) const {
    const auto found = std::ranges::find(columns(), name, &ResultColumn::name);
    return found == columns().end() ? std::nullopt : std::optional<std::size_t>(found - columns().begin());
  }

  // Without the exact value, the point stands midway between its bounds.
  ChartPoint point(std::size_t row, std::size_t column, double x, const QString& label) const {
    ChartPoint point{.x = x, .y = to_double(rows()[row][column]), .source = row};
    const bool detailed = !label.isNull();
    if (detailed) point.tooltip = label + cell_text(columns()[column].name) + ": ";
    if (detailed && is_exact()) point.tooltip += readable_text(rows()[row][column]);
    if (estimate_ == nullptr || !columns()[column].aggregate || (is_exact() && !detailed)) return point;
    const Bounds& bounds = *estimate_;
    if (is_exact() && rows().size() * bounds.low.size() > kMostGroupComparisons) return point;
    const auto group = is_exact() ? group_in(bounds, keys_of(rows()[row], columns())) : row;
    if (!group) return point;
    const Value& low = bounds.low[*group][column];
    const Value& high = bounds.high[*group][column];
    point.low = to_double(low);
    point.high = to_double(high);
    if (!is_exact()) point.y = point.low / 2 + point.high / 2;
    if (detailed && !is_exact()) point.tooltip += interval_text(low, high);
    if (detailed && is_exact() && point.low < point.high) {
      point.tooltip += QObject::tr("\nFrom %1 bits: %2").arg(bounds.bits).arg(interval_text(low, high));
    }
    return point;
  }

  // Without the exact value, a bar reaches only as far as it surely does.
  ChartPoint as_bar(ChartPoint point) const {
    if (!is_exact() && point.low < point.high) point.y = std::clamp(0.0, point.low, point.high);
    return point;
  }

 private:
  const std::vector<ResultColumn>* columns_ = nullptr;
  const Excerpt* exact_ = nullptr;
  const Bounds* estimate_ = nullptr;
};

// With exactly two keys, the one that is not on the axis names the series, if it has few values.
std::optional<std::size_t> series_key(const Plotted& plotted, std::size_t x, std::size_t rows) {
  std::vector<std::size_t> others;
  for (std::size_t c = 0; c < plotted.columns().size(); ++c) {
    if (c != x && !plotted.columns()[c].aggregate) others.push_back(c);
  }
  if (others.size() != 1 || plotted.columns().size() < 3) return std::nullopt;
  Row seen;
  for (const Row& row : plotted.rows().first(rows)) {
    if (std::ranges::count(seen, row[others[0]]) == 0) seen.push_back(row[others[0]]);
    if (seen.size() > kMostSeries) return std::nullopt;
  }
  return others[0];
}

ChartSeries& series_named(Chart& chart, const QString& name, SeriesStyle style) {
  const auto found = std::ranges::find(chart.series, name, &ChartSeries::name);
  return found != chart.series.end() ? *found : chart.series.emplace_back(ChartSeries{name, style});
}

Chart aggregates_chart(const Plotted& plotted, Chart chart) {
  chart.title = plotted.bits() > 0 ? QObject::tr("The answer within its bounds") : QObject::tr("The answer");
  chart.x.title.clear();
  chart.y = {.title = QObject::tr("Value")};
  chart.series.emplace_back();
  for (std::size_t c = 0; c < plotted.columns().size(); ++c) {
    if (!is_number(plotted.columns()[c].type)) continue;
    chart.series[0].points.push_back(
        plotted.as_bar(plotted.point(0, c, static_cast<double>(chart.x.categories.size()), "")));
    chart.x.categories << cell_text(plotted.columns()[c].name);
  }
  return chart;
}

// Whiskers far longer than the exact bars would leave those too short to compare. The tooltips keep them.
void drop_crushing_whiskers(Chart& chart) {
  constexpr double kLongest = 3;  // times the longest bar
  double bar = 0;
  double whisker = 0;
  for (const ChartSeries& series : chart.series) {
    for (const ChartPoint& point : series.points) {
      bar = std::fmax(bar, std::fabs(point.y));
      whisker = std::fmax(whisker, std::fmax(point.high, -point.low));
    }
  }
  if (whisker <= kLongest * bar) return;
  for (ChartSeries& series : chart.series) {
    for (ChartPoint& point : series.points) point.low = point.high = NAN;
  }
}

void add_bars(Chart& chart, const Plotted& plotted, std::optional<std::size_t> x, std::size_t y,
              std::size_t rows) {
  const auto key = x ? series_key(plotted, *x, rows) : std::nullopt;
  const bool grouped = plotted.columns()[y].aggregate;
  const bool split = key && key != y && grouped;
  qsizetype longest = 0;
  for (std::size_t r = 0; r < rows; ++r) {
    const Row& row = plotted.rows()[r];
    QString label = x ? readable_text(row[*x]) : QString::number(r + 1);
    if (x && grouped && !split) label = keys_text(keys_of(row, plotted.columns()));
    qsizetype place = split ? chart.x.categories.indexOf(label) : -1;
    if (place < 0) {
      place = chart.x.categories.size();
      chart.x.categories << label;
    }
    longest = std::max(longest, label.size());
    const QString name = split ? readable_text(row[*key]) : QString();
    const QString heading = split ? label + ", " + name : label;
    ChartPoint point = plotted.point(r, y, static_cast<double>(place), heading + '\n');
    series_named(chart, name, SeriesStyle::Bars).points.push_back(plotted.as_bar(std::move(point)));
  }
  if (plotted.is_exact()) drop_crushing_whiskers(chart);
  const bool whiskers = std::ranges::any_of(chart.series, [](const ChartSeries& series) {
    return std::ranges::any_of(series.points, [](const ChartPoint& point) { return point.low < point.high; });
  });
  if (whiskers)
    chart.title += QObject::tr(", with the bounds from %1").arg(count_text(plotted.bits(), "bit"));
  chart.horizontal = longest * chart.x.categories.size() > 70 && chart.x.categories.size() <= 20;
}

void add_points(Chart& chart, const Plotted& plotted, std::size_t x, std::size_t y, SeriesStyle style) {
  const std::span<const Row> rows = plotted.rows();
  const auto key = series_key(plotted, x, rows.size());
  chart.x.unit = unit_of(plotted.columns()[x].type);
  std::uint64_t missing = 0;
  for (std::size_t r = 0; r < rows.size(); ++r) {
    const QString label =
        rows.size() > kMostTooltips ? QString() : chart.x.title + ": " + readable_text(rows[r][x]) + '\n';
    ChartPoint point = plotted.point(r, y, to_double(rows[r][x]), label);
    if (plotted.is_exact()) point.low = point.high = NAN;  // the band closes
    if (!std::isfinite(point.x) || !std::isfinite(point.y)) {
      ++missing;
      continue;
    }
    series_named(chart, key && key != y ? readable_text(rows[r][*key]) : QString(), style)
        .points.push_back(std::move(point));
  }
  for (ChartSeries& series : chart.series) {
    series.only_bounds = !plotted.is_exact();
    if (!std::ranges::is_sorted(series.points, {}, &ChartPoint::x))
      std::ranges::sort(series.points, {}, &ChartPoint::x);
  }
  if (!plotted.is_exact())
    chart.title += QObject::tr(": the bounds from %1").arg(count_text(plotted.bits(), "bit"));
  if (missing > 0 && plotted.is_exact()) {
    chart.title += QObject::tr(" (%1 left out as NULL or not finite)").arg(count_text(missing, "row"));
  }
}

}  // namespace

Chart rows_chart(const Findings& findings) {
  const ChartChoice& choice = findings.pictures->chart.choice;
  const Plotted plotted(findings);
  const auto x = plotted.place_of(choice.x);
  const auto y = plotted.place_of(choice.y);
  const bool bars = choice.kind == ChartKind::Bars;
  if (!y || (!x && !bars)) {
    return {.empty_text =
                bars ? QObject::tr("Bars need a column of numbers in the result.")
                     : QObject::tr("This chart needs a column of numbers, and one of numbers or times.")};
  }
  const auto title_of = [&](std::size_t place) {
    return cell_text(with_unit(plotted.columns()[place].name, plotted.columns()[place].unit));
  };
  Chart chart{.x = {.title = x ? title_of(*x) : QObject::tr("Row")},
              .y = {.title = title_of(*y), .unit = unit_of(plotted.columns()[*y].type)}};
  chart.empty_text = plotted.is_exact() ? QObject::tr("The result has nothing to plot.")
                                        : QObject::tr("This chart comes with the exact answer.");
  if (plotted.rows().empty()) return chart;
  if (bars && findings.shape->one_row) return aggregates_chart(plotted, chart);

  const std::size_t rows = std::min(plotted.rows().size(), bars ? kMostBars : SIZE_MAX);
  chart.title = QObject::tr("%1 by %2").arg(chart.y.title, chart.x.title);
  if (rows < plotted.total())
    chart.title +=
        QObject::tr(": the first %1 of %2").arg(count_text(rows), count_text(plotted.total(), "row"));
  if (bars) {
    add_bars(chart, plotted, x, *y, rows);
  } else {
    add_points(chart, plotted, *x, *y,
               choice.kind == ChartKind::Line ? SeriesStyle::Line : SeriesStyle::Scatter);
  }
  return chart;
}

Query query_for_point(const Findings& findings, const ChartPoint& point) {
  Query query = findings.query;
  if (!findings.pictures || !findings.estimate || findings.pictures->chart.of_table || !query.has_groups())
    return query;
  const Plotted plotted(findings);
  for (std::size_t c = 0; c < plotted.columns().size() && point.source < plotted.rows().size(); ++c) {
    const ResultColumn& column = plotted.columns()[c];
    if (!column.aggregate) query = query.with_value(c, column.name, plotted.rows()[point.source][c]);
  }
  return query;
}

std::vector<Measure> measures_of(const Bounds& bounds) {
  constexpr std::size_t kMostMeasures = 100;
  std::vector<Measure> measures;
  for (const Row& group : bounds.low) {
    const Row keys = keys_of(group, bounds.columns);
    for (std::size_t c = 0; c < bounds.columns.size() && measures.size() < kMostMeasures; ++c) {
      if (!bounds.columns[c].aggregate || !is_number(bounds.columns[c].type) || !group_in(bounds, keys))
        continue;
      const QString name = cell_text(with_unit(bounds.columns[c].name, bounds.columns[c].unit));
      measures.push_back({keys.empty() ? name : QObject::tr("%1 of %2").arg(name, keys_text(keys)), c, keys});
    }
  }
  measures.push_back({QObject::tr("Matching rows")});
  return measures;
}

Chart convergence_chart(const std::vector<Bounds>& steps, const Measure& measure) {
  Chart chart{
      .title = QObject::tr("Bounds of %1").arg(measure.name),
      .x = {.title = QObject::tr("Leading bits read"), .unit = AxisUnit::Integer},
      .y = {.title = measure.name},
      .empty_text = QObject::tr("This value has no bounds: it is known only once every bit is read.")};
  ChartSeries upper{.name = QObject::tr("At most"), .style = SeriesStyle::Line, .colour = 0};
  ChartSeries lower{.name = QObject::tr("At least"), .style = SeriesStyle::Line, .colour = 1};
  for (const Bounds& bounds : steps) {
    Value low = Decimal{bounds.sure_rows};
    Value high = Decimal{bounds.candidate_rows};
    if (measure.column) {
      const auto group = group_in(bounds, measure.keys);
      if (!group) continue;
      low = bounds.low[*group][*measure.column];
      high = bounds.high[*group][*measure.column];
    }
    const QString tooltip =
        count_text(bounds.bits, "bit") + ": " + interval_text(low, high) + '\n' +
        QObject::tr("%1 undecided").arg(count_text(bounds.candidate_rows - bounds.sure_rows, "row"));
    const double x = bounds.bits;
    if (!is_null(high))
      upper.points.push_back({x, to_double(high), to_double(low), to_double(high), tooltip});
    if (!is_null(low)) lower.points.push_back({.x = x, .y = to_double(low), .tooltip = tooltip});
    chart.x.range = {0.5, std::max(bounds.full_bits, bounds.bits) + 0.5};
  }
  chart.series = {std::move(upper), std::move(lower)};
  return chart;
}

}  // namespace clscope
