// The Chart tab: the chart chosen for the result, and the controls that change it.
#pragma once

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QToolButton;

namespace clscope {

class ChartView;
class Exploration;
class HistogramView;
struct Pictures;

class ChartPane : public QWidget {
  Q_OBJECT

 public:
  explicit ChartPane(Exploration& exploration, QWidget* parent = nullptr);
  ChartView& view() const;

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void place_hint();
  void refresh();
  void choose(bool kind_changed);
  void offer_widths(const Pictures& pictures);
  void choose_width();

  Exploration& exploration_;
  HistogramView* view_;
  QComboBox* kind_;
  QComboBox* x_;
  QComboBox* y_;
  QComboBox* width_;
  QLabel* width_label_;
  QLabel* x_label_;
  QLabel* y_label_;
  QLabel* hint_;
  QToolButton* zoom_in_;
  QToolButton* zoom_out_;
  QCheckBox* log_;
  bool wants_hint_ = false;
};

}  // namespace clscope
