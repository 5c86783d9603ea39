// The Query page: drop a file, see the bounds, then the exact answer, as a chart.
#pragma once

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
class TableSet;
struct Failure;
struct LoadedTable;

class QueryPage : public Page {
  Q_OBJECT

 public:
  explicit QueryPage(EngineLink& link, QWidget* parent = nullptr);

  bool claims_file(const QString& path, const QByteArray& head) const override;
  // Each file becomes a table; a workspace replaces them all.
  void open_files(const QStringList& paths) override;
  void open_sample();
  // Once the files that are loading have loaded.
  void run_query(const QString& sql);
  void save_workspace(const QString& path);

  const TableSet& tables() const { return *tables_; }

  bool is_busy() const override;
  void save_state(QSettings& settings) const override;
  void restore_state(QSettings& settings) override;
  QList<QAction*> file_actions() const override { return file_actions_; }
  QList<QAction*> page_actions() const override { return page_actions_; }

 Q_SIGNALS:
  void program_activated(const QString& routine);  // in the Explain view
  void console_wanted();

 private:
  void make_actions();
  void connect_tables();
  void connect_query(EngineLink& link);
  void browse(bool as_one_table);
  void ask_where_to_save();
  void open_workspace(const QString& path);
  void adopt(const LoadedTable& table, bool replaced);
  void finish_loading();
  void close_table(const std::string& name);
  void show_analysis(bool analysis);
  void report(const QString& message);
  void mark_fault(const Failure& failure);

  TableSet* tables_;
  Exploration* exploration_;
  Notices* notices_;
  AnalysisPane* analysis_;
  QStackedWidget* stack_;
  QVBoxLayout* layout_;
  QList<QAction*> file_actions_;
  QList<QAction*> page_actions_;
  QList<QAction*> table_actions_;  // enabled once there is a table

  // What to do once nothing is loading any more.
  std::optional<QString> pending_sql_;
  bool keeps_chart_ = false;
  std::vector<std::string> new_tables_;
  bool reloaded_ = false;
  QString workspace_path_;
};

}  // namespace clscope
