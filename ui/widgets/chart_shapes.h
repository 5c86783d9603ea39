// A chart's data as finite, thinned shapes in the unit square, ready to draw.
#pragma once

#include <QImage>
#include <QLineF>
#include <QList>
#include <QRectF>

#include "ui/widgets/chart.h"
#include "ui/widgets/chart_scale.h"

namespace clscope {

// What is in view. In the unit square, x runs to the right and y upward.
struct ChartFrame {
  ChartScale x;
  ChartScale y;
  bool flip_x = false;
  bool flip_y = false;
  bool horizontal = false;

  QPointF to_unit(double x_value, double y_value) const;  // clamped to a little beyond the square
  QPointF from_unit(QPointF unit) const;
};

// The region between two lines.
struct ChartArea {
  QList<QPointF> upper;
  QList<QPointF> lower;
};

struct SeriesShapes {
  ChartArea solid;
  ChartArea band;
  QList<QPointF> line;
  QList<QPointF> dots;
  QList<QLineF> whiskers;
};

// `width` is about that of the plot, in pixels.
SeriesShapes shapes_of(const Chart& chart, std::size_t series, const ChartFrame& frame, int width);

struct ChartHit {
  int series = 0;
  int point = 0;
};

// The bar under a place in the unit square, or the point nearest to it in a plot of `size` pixels.
std::optional<ChartHit> hit_at(const Chart& chart, const ChartFrame& frame, QPointF unit, QSizeF size);

// One pixel for each cell, row 0 first, and the scale of its colours.
struct HeatImage {
  QImage image;
  ChartScale scale;
};
HeatImage image_of(const HeatMap& map);
QRgb heat_colour(double fraction);

}  // namespace clscope
