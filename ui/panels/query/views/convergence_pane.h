// The Convergence tab: how the bounds of one value close as more leading bits are read.
#pragma once

#include <QWidget>

class QComboBox;

namespace clscope {

class ChartView;
class Exploration;
class Studies;

class ConvergencePane : public QWidget {
  Q_OBJECT

 public:
  ConvergencePane(const Exploration& exploration, const Studies& studies, QWidget* parent = nullptr);

 private:
  void refresh();

  const Exploration& exploration_;
  const Studies& studies_;
  QComboBox* measure_;
  ChartView* view_;
  QStringList names_;
  QString chosen_;
};

}  // namespace clscope
