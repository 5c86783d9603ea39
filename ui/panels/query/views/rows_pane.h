// The grid beside the chart: the result's rows or the table's matching rows, to read, copy and export.
#pragma once

#include <QWidget>

#include "engine/query/query.h"
#include "ui/panels/query/state/query_steps.h"

class QAction;
class QTabBar;

namespace clscope {

class EmptyState;
class EngineLink;
class Exploration;
class ResultGrid;
class RowFeed;
class TableSet;

class RowsPane : public QWidget {
  Q_OBJECT

 public:
  RowsPane(EngineLink& link, const Exploration& exploration, const TableSet& tables,
           QWidget* parent = nullptr);

  RowFeed& feed() const { return *feed_; }
  QList<QAction*> export_actions() const { return {export_result_, export_matching_}; }
  QAction* raw_action() const { return raw_; }
  QAction* wide_action() const { return wide_; }
  bool is_busy() const;

  void export_rows(RowSource source, const QString& path);

 Q_SIGNALS:
  void query_wanted(const clscope::Query& query);

 private:
  void sort_by(int column);
  void show_order();
  void make_actions();
  void follow_result();
  void ask_where_to_export(RowSource source);

  const Exploration& exploration_;
  const TableSet& tables_;
  ResultGrid* grid_;
  RowFeed* feed_ = nullptr;
  QTabBar* tabs_;
  EmptyState* empty_ = nullptr;
  QAction* copy_ = nullptr;
  QAction* export_result_ = nullptr;
  QAction* export_matching_ = nullptr;
  QAction* raw_ = nullptr;
  QAction* wide_ = nullptr;
  QStringList column_names_;  // of the result for which the tab was last chosen
};

}  // namespace clscope
