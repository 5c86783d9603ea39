// The list of tables and columns, with what they take of memory below it.
#pragma once

#include <QPersistentModelIndex>
#include <QWidget>
#include <string>

class QLabel;
class QSpinBox;
class QTreeView;

namespace clscope {

class ColumnsModel;
class Exploration;
class TableSet;

class ColumnsPane : public QWidget {
  Q_OBJECT

 public:
  ColumnsPane(TableSet& tables, Exploration& exploration, QWidget* parent = nullptr);

  void show_tables();
  int budget_mebibytes() const;  // 0 for automatic
  void set_budget_mebibytes(int mebibytes);

 Q_SIGNALS:
  void picked(const std::string& table, const std::string& column);  // no column for the table itself
  void name_wanted(const QString& sql);                              // in the editor
  void import_options_wanted(const std::string& table);
  void removal_wanted(const std::string& table);

 private:
  QLayout* make_memory_rows();
  void show_memory();
  void mark_charted_column();
  void show_menu(QPoint at);

  TableSet& tables_;
  Exploration& exploration_;
  ColumnsModel* model_;
  QTreeView* tree_;
  QLabel* memory_;
  QSpinBox* budget_;
  QPersistentModelIndex marked_;
};

}  // namespace clscope
