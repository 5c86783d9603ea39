// One column's histogram, on which a drag or a click sets that column's range in the query.
// A zoom has it, or a density map, binned anew.
#pragma once

#include <optional>

#include "ui/panels/query/charts/bin_axis.h"
#include "ui/panels/query/state/findings.h"
#include "ui/widgets/chart_view.h"

namespace clscope {

class Exploration;

class HistogramView : public ChartView {
  Q_OBJECT

 public:
  explicit HistogramView(Exploration& exploration, QWidget* parent = nullptr);

  // A `small` one is titled by its column and has no axis titles.
  void show_histogram(const ColumnHistogram& data, bool small);
  void show_density(const Density& density);
  // Any other chart, which cannot be brushed. A click on a group filters by it.
  void show_other(Chart chart);
  // The next step of a zoom without a gesture: into the picked range, else into the bars that hold most rows.
  void zoom_in();

 private:
  void show_filtered(Chart chart);
  void filter_by(int series, int point);
  void pass_zoom(std::optional<ChartRange> x);
  void pass_brush(bool moving);
  void show_range();

  Exploration& exploration_;
  std::string column_;
  std::optional<BinAxis> axis_;
  std::vector<BinAxis::Bar> bars_;
  bool spans_outliers_ = false;
  std::vector<BinAxis> grid_;  // of a density map: x, then y
  bool dragging_ = false;
};

}  // namespace clscope
