// The Query page with a table: columns on the left, the editor above, charts in the middle, the answer
// beside.
#pragma once

#include <QWidget>
#include <cstdint>
#include <string>

class QSettings;
class QSplitter;
class QTabWidget;

namespace clscope {

class ChartPane;
class ChartView;
class ColumnsPane;
class EngineLink;
class Exploration;
class ImportPane;
class QueryBar;
class RowsPane;
class TableSet;
enum class QueryView : std::uint8_t;

class AnalysisPane : public QWidget {
  Q_OBJECT

 public:
  AnalysisPane(EngineLink& link, TableSet& tables, Exploration& exploration, QWidget* parent = nullptr);

  QueryBar& query_bar() const { return *query_bar_; }
  ColumnsPane& columns() const { return *columns_; }
  RowsPane& rows() const { return *rows_; }
  ChartView& main_chart() const;
  // Puts the messages between the editor and the charts.
  void place_notices(QWidget* notices);

  // Sets every control from the exploration's question.
  void show_question();
  void show_import_options(const std::string& table);
  void next_tab();
  void export_chart();

  void save_state(QSettings& settings) const;
  void restore_state(QSettings& settings);

 Q_SIGNALS:
  void program_activated(const QString& routine);

 private:
  void show_view(QueryView view);
  void follow_tab();
  void pick(const std::string& table, const std::string& column);

  Exploration& exploration_;
  ColumnsPane* columns_;
  QueryBar* query_bar_;
  ChartPane* chart_;
  ImportPane* import_;
  RowsPane* rows_;
  QTabWidget* tabs_;
  QWidget* answer_side_ = nullptr;
  QWidget* work_side_;
  QSplitter* outer_;
  QSplitter* inner_;
};

}  // namespace clscope
