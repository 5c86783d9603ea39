// The SQL editor with its history, and the controls for running: Run, the bits slider, Exact and Trace.
#pragma once

#include <QWidget>

#include "ui/panels/query/state/query_history.h"

class QAction;
class QCheckBox;
class QLabel;
class QMenu;
class QPushButton;
class QSlider;

namespace clscope {

class CodeEditor;
class Exploration;
class TableSet;

class QueryBar : public QWidget {
  Q_OBJECT

 public:
  QueryBar(Exploration& exploration, const TableSet& tables, QWidget* parent = nullptr);

  CodeEditor& editor() const { return *editor_; }
  QueryHistory& history() { return history_; }
  QList<QAction*> menu_actions() const { return menu_actions_; }

  // Puts `sql` in the editor. What was typed there and never run goes to the history.
  void show_sql(const QString& sql);
  bool has_unrun_text() const;
  void show_settings();

 Q_SIGNALS:
  void trace_started();

 private:
  QLayout* make_controls();
  void make_actions();
  void run();
  void step_history(int direction);
  void fill_history_menu(QMenu& menu);
  void offer_names(const TableSet& tables);
  void fit_editor();
  void follow_stage();

  Exploration& exploration_;
  CodeEditor* editor_;
  QPushButton* run_;
  QPushButton* stop_;
  QSlider* bits_;
  QLabel* bits_text_;
  QCheckBox* exact_;
  QCheckBox* trace_;
  QList<QAction*> menu_actions_;
  QueryHistory history_;
  bool typed_ = false;
};

}  // namespace clscope
