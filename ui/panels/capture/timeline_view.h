// The timeline as a control: zooming, panning, picking an item and selecting a stretch of time.
#pragma once

#include <QAbstractScrollArea>

#include "ui/panels/capture/timeline_layout.h"

namespace clscope {

class TimelineView : public QAbstractScrollArea {
  Q_OBJECT

 public:
  explicit TimelineView(QWidget* parent = nullptr);

  // With `same_capture`, as when it has grown, the view and the stretch stay.
  void show_study(CaptureStudyPtr study, bool same_capture);
  // Outlines it, and brings it into view.
  void set_picked(capture::Item item);

  void show_all();
  void zoom_to(capture::Span span);
  void zoom(double factor, double around_x);
  void pan(double pixels);
  capture::Span in_view() const;

  std::optional<capture::Span> stretch() const { return stretch_; }
  void set_stretch(std::optional<capture::Span> stretch);

  TimelineLayout timeline_layout() const;
  QSize sizeHint() const override;

 Q_SIGNALS:
  void picked(clscope::Pick pick);
  void activated(clscope::Pick pick);
  void stretch_changed();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  bool viewportEvent(QEvent* event) override;

 private:
  double whole_length() const;
  void set_view(double from, double length);
  void update_scroll_range();

  CaptureStudyPtr study_;
  double from_ = 0, length_ = 1;
  std::optional<capture::Span> stretch_;
  capture::Item picked_;

  struct Drag {
    QPointF start, last;
    bool selects = false;
    bool moved = false;
  };
  std::optional<Drag> drag_;
};

}  // namespace clscope
