// Draws a chart with QtCharts, for ChartView alone.
#pragma once

#include <QChartView>
#include <vector>

#include "ui/widgets/chart_shapes.h"

class QAreaSeries;
class QCategoryAxis;
class QLineSeries;
class QScatterSeries;

namespace clscope {

// QtCharts sees only the unit square and ready-made labels, so that log scales, dates, huge values and
// repeated categories need nothing of it.
class ChartCanvas : public QChartView {
 public:
  explicit ChartCanvas(QWidget* parent);

  // `data` must outlive the next call.
  void show_chart(const Chart& data, const ChartFrame& frame, bool data_changed);
  // In the unit square; null for none.
  void show_brush(QRectF brush);

  QRectF plot() const;
  QPointF pixel_of(QPointF unit) const;
  QRectF pixels_of(QRectF unit) const;
  QPointF unit_of(QPointF pixel) const;

 protected:
  void drawBackground(QPainter* painter, const QRectF& exposed) override;
  void drawForeground(QPainter* painter, const QRectF& exposed) override;
  void mousePressEvent(QMouseEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void changeEvent(QEvent* event) override;

 private:
  struct Layer {
    QAreaSeries* band = nullptr;
    QAreaSeries* solid = nullptr;
    QLineSeries* line = nullptr;
    QScatterSeries* dots = nullptr;
    QList<QLineF> whiskers;
  };
  struct Axis {
    QCategoryAxis* item = nullptr;
    std::vector<ChartTick> ticks;
  };

  void restyle();
  // Both return whether a tick has changed.
  bool relabel();
  bool relabel(Axis& axis, bool shows_x, bool along_bottom);
  void add_layer();
  void fill_layers();
  QColor colour_of(std::size_t series) const;
  QColor band_colour(std::size_t series) const;
  QRect plot_with_edges() const;
  void draw_grid(QPainter& painter) const;
  void draw_header(QPainter& painter) const;
  int draw_legend(QPainter& painter, QRect row) const;
  int draw_colour_scale(QPainter& painter, QRect row) const;
  void draw_marks(QPainter& painter) const;

  const Chart* data_ = nullptr;
  ChartFrame frame_;
  Axis bottom_;
  Axis left_;
  std::vector<Layer> layers_;
  HeatImage heat_;
  QStringList histogram_captions_;  // empty for another kind of chart
  QRectF brush_;
  QFont small_font_;
};

bool has_data(const Chart& chart);

}  // namespace clscope
