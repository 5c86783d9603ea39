#include "ui/panels/query/views/histogram_view.h"

#include "ui/panels/query/charts/query_charts.h"
#include "ui/panels/query/state/exploration.h"

namespace clscope {

HistogramView::HistogramView(Exploration& exploration, QWidget* parent)
    : ChartView(parent), exploration_(exploration) {
  connect(this, &ChartView::brush_moved, this, [this] { pass_brush(true); });
  connect(this, &ChartView::brush_finished, this, [this] { pass_brush(false); });
  connect(this, &ChartView::zoom_changed, this, [this](std::optional<ChartRange> range) {
    if (axis_) exploration_.set_zoom(column_, range ? axis_->values_in(*range) : std::nullopt);
  });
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
  const auto own = small ? range_in(exploration_.findings().sql, column_) : std::nullopt;
  Chart drawn = histogram_chart(data, *axis_, own ? axis_->brush(*own) : std::nullopt);
  if (small) {
    drawn.title = tr("Rows by %1").arg(std::exchange(drawn.x.title, {}));
    drawn.y.title.clear();
  } else {
    drawn.title = tr("Matching rows by %1").arg(drawn.x.title);
  }
  if (data.zoomed) drawn.title += tr(" (zoomed)");
  set_brushable(true);
  set_chart(std::move(drawn));
  if (!dragging_) show_range();
}

void HistogramView::zoom_in() {
  if (!axis_ || !has_data()) return;
  exploration_.set_zoom(column_, axis_->values_in(brush().value_or(axis_->bulk())));
}

void HistogramView::show_other(Chart chart) {
  axis_.reset();
  dragging_ = false;
  set_brushable(false);
  set_brush(std::nullopt);
  set_chart(std::move(chart));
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
