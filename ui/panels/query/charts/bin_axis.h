// Places a histogram's bins along an axis, and translates between a brush and a range of the column.
#pragma once

#include <optional>
#include <string>

#include "engine/query/query.h"
#include "engine/query/results.h"
#include "ui/widgets/chart.h"

namespace clscope {

AxisUnit unit_of(Type type);

struct BinRun {
  std::size_t first = 0;
  std::size_t last = 0;
  std::size_t size() const { return last - first + 1; }
};

QString range_text(const Bin& bin);
std::uint64_t rows_in_bins(const Histogram& histogram);
// The bins that hold all but up to so many `rows` on either side. There must be a bin.
BinRun bins_without(const Histogram& histogram, std::uint64_t rows);
// The same, without the outermost half per cent.
BinRun bulk_of(const Histogram& histogram);

// Numbers and times stand at their values, or in logarithmic bins at their exponents. Texts, booleans and
// numbers too fine for a double stand at 0, 1, 2.
class BinAxis {
 public:
  struct Bar {
    Bin bin;
    double x = 0;
    QString name;
    std::optional<ColumnRange> range;  // that picks just its rows, if SQL has one
  };

  explicit BinAxis(Histogram histogram);

  ChartAxis axis() const;
  double x_of(std::size_t bin) const { return first_x_ + static_cast<double>(bin) * pitch_; }
  double pitch() const { return pitch_; }
  // The bins of a histogram that has this one's, then the counts that are set apart.
  std::vector<Bar> bars(const Histogram& histogram) const;
  ChartRange bulk() const;
  // False for a range of values that lies wholly beside the bins.
  bool reaches(const ColumnRange& range) const;

  // What a brush stands for, with round ends.
  std::optional<ColumnRange> range_of(ChartRange brush) const;
  std::optional<ChartRange> brush(const ColumnRange& range) const;
  // The least and the greatest value of the bins that a stretch of the axis touches.
  std::optional<ValueSpan> values_in(ChartRange range) const;

 private:
  ChartRange extent() const;
  std::size_t bin_at(double x) const;
  double place_of(const Value& value) const;
  ColumnRange values_under(ChartRange brush) const;
  std::optional<ChartRange> brush_of_texts(const ColumnRange& range) const;
  std::optional<double> position(const ColumnRange::End& end, bool upper) const;

  Histogram histogram_;
  bool named_ = false;
  bool discrete_ = false;  // a brush takes whole bins
  double first_x_ = 0;
  double pitch_ = 1;
  std::optional<double> not_positive_x_;
  std::optional<double> not_finite_x_;
  std::optional<double> null_x_;
};

}  // namespace clscope
