// The Query page: drop a file, see the bounds, then the exact answer, as a chart.
#pragma once

#include <QSet>
#include <optional>
#include <string>
#include <vector>

#include "ui/panels/page.h"

class QStackedWidget;
class QVBoxLayout;

namespace clscope {

class AnalysisPane;
class EngineLink;
class Exploration;
class Notices;
class RecoveryBar;
class TableSet;
struct Failure;
struct LoadedTable;
struct Workspace;

class QueryPage : public Page {
  Q_OBJECT

 public:
  explicit QueryPage(EngineLink& link, QWidget* parent = nullptr);

  bool claims_file(const QString& path, const QByteArray& head) const override;
  // Each file becomes a table.
  void open_files(const QStringList& paths) override;
  // It replaces all tables, and then `later_files` are opened.
  void open_workspace(const QString& path, const QStringList& later_files);
  // Its tables replace those of an earlier capture.
  void open_capture(const QString& path);
  void open_sample();
  void browse(bool as_one_table);
  // Runs the file's query, once the tables that are being loaded are there.
  void open_sql(const QString& path);
  static bool is_sql_file(const QString& path);
  // Once the files that are loading have loaded.
  void run_query(const QString& sql);
  void save_workspace(const QString& path);

  const TableSet& tables() const { return *tables_; }

  bool is_busy() const override;
  bool confirm_close() override;
  void save_state(QSettings& settings) const override;
  void restore_state(QSettings& settings) override;
  QList<QAction*> file_actions() const override { return file_actions_; }
  QList<QAction*> page_actions() const override { return page_actions_; }

 Q_SIGNALS:
  void program_activated(const QString& routine);  // in the Explain view
  void console_wanted();
  void attention_wanted();  // there is work from before a crash

 private:
  void make_actions();
  void connect_tables();
  void connect_query(EngineLink& link);
  void ask_where_to_save();
  void restore(Workspace workspace);
  Workspace current_workspace() const;
  void connect_recovery();
  void adopt(const LoadedTable& table, bool replaced);
  void finish_loading();
  void close_table(const std::string& name);
  void show_analysis(bool analysis);
  void report(const QString& message);
  bool open_files_of_query();
  void mark_fault(const Failure& failure);

  EngineLink& link_;
  TableSet* tables_;
  Exploration* exploration_;
  Notices* notices_;
  AnalysisPane* analysis_;
  RecoveryBar* recovery_;
  QStackedWidget* stack_;
  QVBoxLayout* layout_;
  QList<QAction*> file_actions_;
  QList<QAction*> page_actions_;
  QList<QAction*> table_actions_;  // enabled once there is a table

  // What to do once nothing is loading any more.
  std::optional<QString> pending_sql_;
  bool keeps_chart_ = false;
  bool only_shows_sql_ = false;
  std::vector<std::string> new_tables_;
  bool reloaded_ = false;
  QString workspace_path_;
  bool has_had_workspace_ = false;
  std::string sought_files_for_;  // the last query whose FROM had files opened
  // The history has queries of all earlier work. Only those on the tables that are open go into a workspace.
  QSet<QString> own_queries_;
};

}  // namespace clscope
