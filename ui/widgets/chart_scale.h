// An axis as a map from values to the interval from 0 to 1, with its ticks and their labels.
#pragma once

#include <vector>

#include "ui/widgets/chart.h"

namespace clscope {

struct ChartScale {
  ChartRange range{0, 1};  // low < high, and both above zero on a log scale
  bool log = false;

  bool holds(double value) const;  // false for what cannot be drawn at any zoom
  double fraction(double value) const;
  double value(double fraction) const;
};

// The scales that show all of a chart's data.
ChartScale full_x_scale(const Chart& chart);
ChartScale full_y_scale(const Chart& chart);

// Up to about `most` round values within the scale, in ascending order.
std::vector<ChartTick> ticks_of(const ChartAxis& axis, const ChartScale& scale, int most);

// A value in full, for a tooltip.
QString label_of(const ChartAxis& axis, double value);

// The distance between neighbouring points of the bar series, in units of x.
double bar_pitch(const Chart& chart);

}  // namespace clscope
