// One column's histogram, on which a drag or a click sets that column's range in the query.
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
  // Any other chart, which cannot be brushed.
  void show_other(Chart chart);
  // The next step of a zoom without a gesture: into the picked range, else into the bars that hold most rows.
  void zoom_in();

 private:
  void pass_brush(bool moving);
  void show_range();

  Exploration& exploration_;
  std::string column_;
  std::optional<BinAxis> axis_;
  bool dragging_ = false;
};

}  // namespace clscope
