// The Tune tab: what to vary, and the trials of a tuning or a sweep as they arrive.
#pragma once

#include <QWidget>

#include "engine/tune/tune.h"

class QLabel;
class QLineEdit;
class QPushButton;
class QSpinBox;
class QTableView;

namespace clscope {

class ChartView;
class EngineLink;
class TrialsModel;

class TunePane : public QWidget {
  Q_OBJECT

 public:
  explicit TunePane(EngineLink& link, QWidget* parent = nullptr);

  // As the fields say, with "local" for that step. Throws LaunchError.
  TunePlan plan(std::size_t step);
  // Null clears it.
  void show_result(const std::shared_ptr<const TuneResult>& result, bool finished = false);

 Q_SIGNALS:
  void tune_requested();
  void values_chosen(const Texts& values, std::size_t step);
  void table_saved(const QString& path);

 private:
  QLayout* make_form();
  void save_table();

  EngineLink& link_;
  QLineEdit* varied_;
  QLineEdit* required_;
  QSpinBox* budget_;
  ChartView* chart_;
  TrialsModel* model_;
  QTableView* table_;
  QLabel* summary_;
  QPushButton* open_table_;
  QPushButton* use_best_;
  std::shared_ptr<const TuneResult> result_;
};

}  // namespace clscope
