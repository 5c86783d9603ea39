// Places a histogram's bins along an axis, and translates between a brushed range and its SQL.
#pragma once

#include <optional>
#include <string>

#include "engine/query/results.h"
#include "ui/panels/query/sql/column_range.h"
#include "ui/widgets/chart.h"

namespace clscope {

AxisUnit unit_of(Type type);

struct BinRun {
  std::size_t first = 0;
  std::size_t last = 0;
  std::size_t size() const { return last - first + 1; }
};

std::uint64_t rows_in_bins(const Histogram& histogram);
// The bins that hold all but up to so many `rows` on either side. There must be a bin.
BinRun bins_without(const Histogram& histogram, std::uint64_t rows);
// The same, without the outermost half per cent.
BinRun bulk_of(const Histogram& histogram);

// Numbers and times stand at their values; texts, booleans and numbers too fine for a double at 0, 1, 2.
class BinAxis {
 public:
  // `has_nulls` is about the whole column, so that the axis does not move as the filter does.
  BinAxis(Histogram histogram, bool has_nulls);

  ChartAxis axis() const;
  double x_of(std::size_t bin) const { return first_x_ + static_cast<double>(bin) * pitch_; }
  double pitch() const { return pitch_; }
  std::optional<double> not_finite_x() const { return not_finite_x_; }
  std::optional<double> null_x() const { return null_x_; }
  ChartRange bulk() const;
  // False for a range of values that lies wholly beside the bins.
  bool reaches(const ColumnRange& range) const;

  // The condition on the column spelled `reference` that a brush stands for, with round literals.
  std::string condition(ChartRange brush, const std::string& reference) const;
  // The condition that picks exactly the bar at `x`; empty where SQL has none.
  std::string condition_of_bar(double x, const std::string& reference) const;
  std::optional<ChartRange> brush(const ColumnRange& range) const;
  // The least and the greatest value of the bins that a stretch of the axis touches.
  std::optional<ValueSpan> values_in(ChartRange range) const;

 private:
  ChartRange extent() const;
  std::size_t bin_at(double x) const;
  std::pair<std::string, std::string> literals(ChartRange brush) const;
  std::optional<double> position(const ColumnRange::End& end, bool upper) const;

  Histogram histogram_;
  bool named_ = false;
  bool discrete_ = false;  // a brush takes whole bins
  double first_x_ = 0;
  double pitch_ = 1;
  std::optional<double> not_finite_x_;
  std::optional<double> null_x_;
};

}  // namespace clscope
