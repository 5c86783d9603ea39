// The Explain tab: each operator with its rows, bytes, time and share of the device's bandwidth.
#pragma once

#include <QWidget>

class QLabel;
class QTableView;

namespace clscope {

class EmptyState;
class ExplainModel;
class Exploration;
class Studies;

class ExplainPane : public QWidget {
  Q_OBJECT

 public:
  ExplainPane(const Exploration& exploration, const Studies& studies, QWidget* parent = nullptr);

 Q_SIGNALS:
  void program_activated(const QString& routine);

 private:
  void refresh();

  const Exploration& exploration_;
  const Studies& studies_;
  ExplainModel* model_;
  QTableView* table_;
  QLabel* summary_;
  EmptyState* empty_ = nullptr;
};

}  // namespace clscope
