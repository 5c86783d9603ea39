// The one widget that draws charts; QtCharts stays behind it.
#pragma once

#include <QWidget>
#include <memory>
#include <optional>

#include "ui/widgets/chart.h"

namespace clscope {

// Follows the palette, shows tooltips, zooms (drag, Ctrl+wheel, + and -; a double click or 0 resets),
// and offers a log scale, another title, copying and export in its context menu. Long series are thinned for
// drawing.
class ChartView : public QWidget {
  Q_OBJECT

 public:
  explicit ChartView(QWidget* parent = nullptr);
  ~ChartView() override;

  // Quick enough to call on every frame. The zoom stays while the axes' titles and ranges do.
  void set_chart(Chart chart);
  const Chart& chart() const;
  bool has_data() const;

  // In place of the chart's own, until a chart of other axes is set; empty for its own.
  void choose_title(const QString& title);
  QString chosen_title() const;

  // Of the y axis or the heat map's colours, each for itself. Once set, here or by the user, it overrides the
  // chart's own.
  void set_log_scale(bool log);
  bool log_scale() const;
  void reset_zoom();
  bool zoomed() const;
  ChartRange y_in_view() const;

  // Dragging, or Shift with the arrow keys, then selects a range of x. Shift with a drag still zooms.
  void set_brushable(bool brushable);
  void set_brush(std::optional<ChartRange> range);  // emits nothing
  std::optional<ChartRange> brush() const;

  // Where a point of the data lies in this widget.
  QPoint position_of(double x, double y) const;
  // The widget that receives the mouse; it has this widget's coordinates.
  QWidget* surface() const;

  // PNG, or SVG for a name that ends in .svg. Replaces the file only once it is complete. Throws Error.
  void save(const QString& path);
  // Asks for a name, then saves.
  void export_image();

  QSize sizeHint() const override;
  QSize minimumSizeHint() const override;

 Q_SIGNALS:
  void brush_moved();                                       // the button is still down
  void brush_finished();                                    // released, or cleared by a click or Delete
  void point_activated(int series, int point);              // by a click or Enter
  void zoom_changed(std::optional<clscope::ChartRange> x);  // nothing once the user asks for all of it
  void log_scale_changed(bool log);
  void exported(const QString& path);
  void export_failed(const QString& message);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void focusInEvent(QFocusEvent* event) override;
  void focusOutEvent(QFocusEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clscope
