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
  connect(this, &ChartView::point_activated, this, [this](int series, int point) {
    if (!axis_ || series >= std::ssize(chart().series) || point >= std::ssize(chart().series[series].points))
      return;
    const std::string condition = axis_->condition_of_bar(chart().series[series].points[point].x,
                                                          reference_in(exploration_.question().sql, column_));
    if (!condition.empty()) exploration_.brush(column_, condition, false);
  });
}

void HistogramView::show_histogram(const ColumnHistogram& data, bool small) {
  column_ = data.histogram.column;
  axis_.emplace(data.histogram, data.has_nulls);
  grid_.clear();
  bulk_ = data.zoomed ? std::nullopt : data.bulk;
  const std::optional<ChartRange> picked = data.range ? axis_->brush(*data.range) : std::nullopt;
  Chart drawn = histogram_chart(data, *axis_, small ? picked : std::nullopt);
  if (small) {
    drawn.title = std::exchange(drawn.x.title, {});
    drawn.y.title.clear();
  } else {
    drawn.title = tr("Matching rows by %1").arg(drawn.x.title);
  }
  if (data.zoomed) {
    drawn.title +=
        small || data.outside == 0 ? tr(" (zoomed)") : tr(" (%1 out of view)").arg(count_text(data.outside));
  }
  set_brushable(true);
  set_chart(std::move(drawn));
  if (dragging_) return;
  exploration_.question().sql == exploration_.findings().sql ? set_brush(picked) : show_range();
}

void HistogramView::show_density(const Pictures& pictures, const Density& density, const ResultShape& shape) {
  const ChartChoice& choice = pictures.chart.choice;
  std::vector<BinAxis> grid{density_axis(density.x, choice.x, shape),
                            density_axis(density.y, choice.y, shape)};
  Chart drawn = density_chart(density, grid[0], grid[1]);
  if (pictures.density_zoomed) drawn.title += tr(" (zoomed)");
  show_other(std::move(drawn));
  grid_ = std::move(grid);
}

void HistogramView::zoom_in() {
  if (!grid_.empty()) exploration_.set_density_zoom(std::nullopt);
  if (!axis_ || !has_data()) return;
  const bool past_outliers = bulk_ && !brush();
  exploration_.set_zoom(column_, past_outliers ? bulk_ : axis_->values_in(brush().value_or(axis_->bulk())));
}

void HistogramView::show_other(Chart chart) {
  axis_.reset();
  grid_.clear();
  dragging_ = false;
  set_brushable(false);
  set_brush(std::nullopt);
  set_chart(std::move(chart));
}

void HistogramView::pass_zoom(std::optional<ChartRange> x) {
  if (axis_) exploration_.set_zoom(column_, x ? axis_->values_in(*x) : std::nullopt);
  if (grid_.empty()) return;
  exploration_.set_density_zoom(x ? DensityZoom{grid_[0].values_in(*x), grid_[1].values_in(y_in_view())}
                                  : DensityZoom{});
}

void HistogramView::pass_brush(bool moving) {
  if (!axis_) return;
  dragging_ = moving;
  const std::optional<ChartRange> range = brush();
  exploration_.brush(
      column_, range ? axis_->condition(*range, reference_in(exploration_.question().sql, column_)) : "",
      moving);
  if (!moving) show_range();
}

void HistogramView::show_range() {
  const auto range = range_in(exploration_.question().sql, column_);
  set_brush(range && axis_ ? axis_->brush(*range) : std::nullopt);
}

}  // namespace clscope
