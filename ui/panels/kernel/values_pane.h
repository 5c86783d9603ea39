// A run's buffers as a table, a chart or a heat map, with export.
#pragma once

#include <QWidget>
#include <memory>

#include "engine/workbench/results/comparison.h"

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;
class QSpinBox;
class QStackedWidget;
class QTableView;

namespace clscope {

class ArrayModel;
class ChartView;
class EngineLink;

class ValuesPane : public QWidget {
  Q_OBJECT

 public:
  explicit ValuesPane(EngineLink& link, QWidget* parent = nullptr);

  // The chosen buffer, view and place stay from one run to the next. Null clears it.
  void show_result(std::shared_ptr<const RunResult> result,
                   std::shared_ptr<const Comparison> comparison = {});
  void show_number(const QString& array, std::size_t index);
  void export_to(const QString& path);

 Q_SIGNALS:
  void exported(const QString& path);
  void export_failed(const QString& message);

 private:
  QLayout* make_choices();
  QLayout* make_footer();
  void make_table();
  // The chosen array; where all are chosen, the first output.
  const NamedArray* current() const;
  void choose_array();
  void refresh();
  void describe();
  void go_to(std::size_t element, std::size_t lane);
  void copy() const;
  void ask_to_export();

  EngineLink& link_;
  std::shared_ptr<const RunResult> result_;
  std::shared_ptr<const Comparison> comparison_;
  ArrayModel* model_;
  QTableView* table_;
  ChartView* chart_;
  QStackedWidget* views_;
  QComboBox* arrays_;
  QComboBox* view_choice_;
  QComboBox* lanes_;
  QSpinBox* width_;
  QLineEdit* index_;
  QPushButton* export_;
  QLabel* summary_;
};

}  // namespace clscope
