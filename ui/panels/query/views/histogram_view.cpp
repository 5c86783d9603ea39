#include "ui/panels/query/views/histogram_view.h"

#include "ui/panels/query/charts/query_charts.h"
#include "ui/panels/query/state/exploration.h"
#include "ui/widgets/units.h"

namespace clscope {

HistogramView::HistogramView(Exploration& exploration, QWidget* parent)
    : ChartView(parent), exploration_(exploration) {
  connect(this, &ChartView::brush_moved, this, [this] { pass_brush(true); });
  connect(this, &ChartView::brush_finished, this, [this] { pass_brush(false); });
  connect(this, &ChartView::zoom_changed, this, &HistogramView::pass_zoom);
  connect(this, &ChartView::point_activated, this, &HistogramView::filter_by);
}

void HistogramView::filter_by(int series, int point) {
  if (series >= std::ssize(chart().series) || point >= std::ssize(chart().series[series].points)) return;
  if (!exploration_.findings().estimate) return;
  if (!axis_)
    return exploration_.rewrite(
        query_for_point(exploration_.findings(), chart().series[series].points[point]));
  if (const std::optional<ColumnRange> range = bars_.at(point).range)
    exploration_.brush(column_, range, false);
}

void HistogramView::show_filtered(Chart chart) {
  const std::string condition = exploration_.findings().query.condition();
  if (!condition.empty()) chart.footnote = tr("Rows where %1").arg(to_qt(condition).simplified());
  set_chart(std::move(chart));
}

void HistogramView::show_histogram(const ColumnHistogram& data, bool small) {
  const Histogram& histogram = data.histogram;
  column_ = histogram.column;
  axis_.emplace(histogram);
  bars_ = axis_->bars(histogram);
  grid_.clear();
  spans_outliers_ = data.spans_outliers;
  Chart drawn = histogram_chart(data, *axis_);
  const bool is_text = histogram.type == Type::Text;
  const bool filters = exploration_.findings().estimate != nullptr;
  const std::uint64_t outside = data.exact ? histogram.outside.value_or(Bin{}).sure : 0;
  if (small) {
    drawn.title = std::exchange(drawn.x.title, {});
    drawn.y.title.clear();
    for (ChartSeries& series : drawn.series) {
      if (data.exact || series.colour == kGreySeries) series.name.clear();
    }
  } else {
    drawn.title = (is_text && histogram.outside ? tr("Commonest values of %1")
                   : filters                    ? tr("Matching rows by %1")
                                                : tr("The result's rows by %1"))
                      .arg(drawn.x.title);
    drawn.horizontal = is_text && drawn.x.categories.join("").size() > 70;
    if (histogram.log) drawn.x.title += tr(" (logarithmic)");
  }
  if (!small && outside > 0) {
    drawn.title += (is_text ? tr(" (%1 with others)") : tr(" (%1 out of view)"))
                       .arg(is_text ? count_text(outside, "row") : count_text(outside));
  } else if (histogram.outside && (small || !is_text)) {
    drawn.title += is_text ? tr(" (commonest)") : tr(" (zoomed)");
  }
  set_brushable(filters);
  show_filtered(std::move(drawn));
  if (dragging_) return;
  if (exploration_.question().query != exploration_.findings().query) return show_range();
  set_brush(data.range ? axis_->brush(*data.range) : std::nullopt);
}

void HistogramView::show_density(const Density& density) {
  std::vector<BinAxis> grid{BinAxis(density.x), BinAxis(density.y)};
  Chart drawn = density_chart(density, grid[0], grid[1]);
  if (density.x.outside || density.y.outside) drawn.title += tr(" (zoomed)");
  show_other(std::move(drawn));
  grid_ = std::move(grid);
}

void HistogramView::zoom_in() {
  if (!grid_.empty()) exploration_.set_density_zoom(std::nullopt);
  if (!axis_ || !has_data()) return;
  const bool past_outliers = spans_outliers_ && !brush();
  exploration_.set_bins(column_,
                        {past_outliers ? std::nullopt : axis_->values_in(brush().value_or(axis_->bulk()))});
}

void HistogramView::show_other(Chart chart) {
  axis_.reset();
  grid_.clear();
  dragging_ = false;
  set_brushable(false);
  set_brush(std::nullopt);
  show_filtered(std::move(chart));
}

void HistogramView::pass_zoom(std::optional<ChartRange> x) {
  if (axis_) exploration_.set_bins(column_, {.span = x ? axis_->values_in(*x) : std::nullopt, .whole = !x});
  if (grid_.empty()) return;
  exploration_.set_density_zoom(x ? DensityZoom{{grid_[0].values_in(*x)}, {grid_[1].values_in(y_in_view())}}
                                  : DensityZoom{{.whole = true}, {.whole = true}});
}

void HistogramView::pass_brush(bool moving) {
  if (!axis_) return;
  dragging_ = moving;
  const std::optional<ChartRange> range = brush();
  exploration_.brush(column_, range ? axis_->range_of(*range) : std::nullopt, moving);
  if (!moving) show_range();
}

void HistogramView::show_range() {
  const auto range = exploration_.question().query.range_of(column_);
  set_brush(range && axis_ ? axis_->brush(*range) : std::nullopt);
}

}  // namespace clscope
