// A run's buffers as a table, a chart, a heat map or a picture, with export.
#pragma once

#include <QWidget>
#include <memory>

#include "engine/workbench/results/run_result.h"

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
class PictureView;

class ValuesPane : public QWidget {
  Q_OBJECT

 public:
  explicit ValuesPane(EngineLink& link, QWidget* parent = nullptr);

  // The chosen buffer, view and place stay from one run to the next. Null clears it.
  void show_result(std::shared_ptr<const RunResult> result,
                   std::shared_ptr<const Comparison> comparison = {});
  void show_number(const QString& array, std::size_t index);
  void export_to(const QString& path);
  // The files that no export may replace.
  void protect(std::vector<std::filesystem::path> inputs) { inputs_ = std::move(inputs); }

 Q_SIGNALS:
  void table_saved(const QString& path);  // for the Query page
  void exported(const QString& path);
  void export_failed(const QString& message);

 private:
  QLayout* make_choices();
  QLayout* make_footer();
  void make_table();
  // The chosen array; where all are chosen, the last that changed.
  const NamedArray* current() const;
  void choose_step();
  void choose_array();
  void draw_picture(bool difference);
  void show_pixel(QPoint pixel);
  void show_summary();
  void refresh();
  void describe();
  void go_to(std::size_t element, std::size_t lane);
  void copy() const;
  void ask_to_export();
  void save_table();

  EngineLink& link_;
  std::shared_ptr<const RunResult> result_;
  std::shared_ptr<const Comparison> comparison_;
  std::shared_ptr<const std::vector<NamedArray>> shown_;  // after the chosen step
  std::shared_ptr<const Comparison> shown_comparison_;    // which is of the last step alone
  std::vector<std::filesystem::path> inputs_;
  QString description_, picture_note_;
  bool view_was_chosen_ = false;
  ArrayModel* model_;
  QTableView* table_;
  ChartView* chart_;
  PictureView* picture_;
  QStackedWidget* views_;
  QComboBox* steps_;
  QComboBox* arrays_;
  QComboBox* view_choice_;
  QComboBox* lanes_;
  QSpinBox* width_;
  QLineEdit* index_;
  QPushButton* query_;
  QPushButton* export_;
  QLabel* summary_;
};

}  // namespace clscope
