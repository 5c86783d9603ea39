#include "ui/panels/query/query_page.h"

#include <QAction>
#include <QBoxLayout>
#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>
#include <QStackedWidget>
#include <algorithm>

#include "engine/capture/views/sheets.h"
#include "engine/workbench/files/source_file.h"
#include "ui/device_choice.h"
#include "ui/panels/query/state/exploration.h"
#include "ui/panels/query/state/row_feed.h"
#include "ui/panels/query/state/sample_table.h"
#include "ui/panels/query/state/workspace.h"
#include "ui/panels/query/views/analysis_pane.h"
#include "ui/panels/query/views/columns_pane.h"
#include "ui/panels/query/views/notices.h"
#include "ui/panels/query/views/query_bar.h"
#include "ui/panels/query/views/recovery_bar.h"
#include "ui/panels/query/views/rows_pane.h"
#include "ui/panels/query/views/start_pane.h"
#include "ui/recent_files.h"
#include "ui/widgets/chart_view.h"
#include "ui/widgets/code_editor.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr auto kWorkspaceTag = "query.workspace";

std::filesystem::path absolute_path(const QString& path) {
  return (path == "-" ? path : QFileInfo(path).absoluteFilePath()).toStdString();
}

bool have_same_columns(const TableSet& tables, const std::vector<std::string>& names) {
  return std::ranges::all_of(names, [&](const std::string& name) {
    const LoadedTable* first = tables.find(names.front());
    const LoadedTable* other = tables.find(name);
    return first != nullptr && other != nullptr && !other->source.files.empty() &&
           std::ranges::equal(first->imported.table->columns, other->imported.table->columns, {},
                              &Column::name, &Column::name);
  });
}

}  // namespace

QueryPage::QueryPage(EngineLink& link, QWidget* parent)
    : Page(parent),
      link_(link),
      tables_(new TableSet(link, this)),
      exploration_(new Exploration(link, this)),
      notices_(new Notices(link, *tables_, *exploration_)),
      analysis_(new AnalysisPane(link, *tables_, *exploration_)),
      recovery_(new RecoveryBar(link, [this] { return current_workspace(); })),
      stack_(new QStackedWidget),
      layout_(new QVBoxLayout(this)) {
  auto* start = new StartPane(link, *tables_);
  stack_->addWidget(start);
  stack_->addWidget(analysis_);
  layout_->setContentsMargins(theme::kMargin, theme::kMargin, theme::kMargin, theme::kMargin);
  layout_->addWidget(recovery_);
  layout_->addWidget(stack_, 1);
  connect(start, &StartPane::browse_wanted, this, [this] { browse(false); });
  connect(start, &StartPane::file_wanted, this,
          [this](const QString& path) { Q_EMIT open_requested({path}); });
  make_actions();
  connect_tables();
  connect_query(link);
  connect_recovery();
  show_analysis(false);
}

void QueryPage::make_actions() {
  const auto make = [this](const QString& text, const QKeySequence& keys, auto work) {
    auto* action = new QAction(text, this);
    action->setShortcut(keys);
    connect(action, &QAction::triggered, this, work);
    return action;
  };
  QAction* save = make(tr("&Save workspace…"), QKeySequence::Save, [this] { ask_where_to_save(); });
  QAction* chart = make(tr("Export c&hart…"), {}, [this] { analysis_->export_chart(); });
  QAction* close = make(tr("&Close table"), QKeySequence::Close, [this] {
    const bool queried = tables_->find(exploration_->table()) != nullptr;
    if (!tables_->tables().empty())
      close_table(queried ? exploration_->table() : tables_->tables().back().source.name);
  });
  close->setObjectName("close_table");
  QAction* next = make(tr("Next &view"), Qt::Key_F6, [this] { analysis_->next_tab(); });
  file_actions_ = {make(tr("Open files as one &table…"), {}, [this] { browse(true); }),
                   make(tr("Open the sam&ple"), {}, [this] { open_sample(); }),
                   close,
                   nullptr,
                   save,
                   nullptr};
  file_actions_ << analysis_->rows().export_actions() << chart << analysis_->rows().raw_action();
  page_actions_ << analysis_->query_bar().menu_actions() << nullptr << next
                << analysis_->rows().wide_action();
  table_actions_ << save << chart << close << page_actions_;
  table_actions_.removeAll(nullptr);
}

void QueryPage::connect_tables() {
  connect(tables_, &TableSet::loaded, this, &QueryPage::adopt);
  connect(tables_, &TableSet::grew, this, [this](const LoadedTable&, bool for_a_query) {
    if (for_a_query && exploration_->is_busy()) return;
    exploration_->forget();
    exploration_->ask_again();
  });
  connect(tables_, &TableSet::loading_changed, this, &QueryPage::finish_loading);
  connect(tables_, &TableSet::load_failed, this, [this](const TableSource&, const Failure& failure) {
    if (failure.cancelled) {
      Q_EMIT status_message(tr("Loading was cancelled"));
    } else {
      Q_EMIT failed(failure.message);
    }
  });
  connect(notices_, &Notices::import_options_wanted, this, [this](const std::string& table) {
    show_analysis(true);
    analysis_->show_import_options(table);
  });
  connect(&analysis_->columns(), &ColumnsPane::removal_wanted, this, &QueryPage::close_table);
}

void QueryPage::connect_query(EngineLink& link) {
  connect(exploration_, &Exploration::failed, this, &QueryPage::mark_fault);
  connect(exploration_, &Exploration::findings_changed, this, [this] {
    if (exploration_->stage() != Exploration::Stage::Failed) analysis_->query_bar().editor().set_markers({});
    const Findings& findings = exploration_->findings();
    if (exploration_->is_busy() || !findings.shape) return;
    tables_->measure_memory();
    if (!findings.shape->outline.table.empty() || findings.shape->stands_alone)
      own_queries_ << to_qt(findings.query.sql());
  });
  connect(&link.devices(), &DeviceChoice::active_changed, this, [this] {
    exploration_->forget();
    if (!tables_->is_loading()) exploration_->ask_again();
  });
  connect(analysis_, &AnalysisPane::program_activated, this, &QueryPage::program_activated);
  connect(&analysis_->query_bar(), &QueryBar::trace_started, this, &QueryPage::console_wanted);
  connect(&analysis_->rows().feed(), &RowFeed::finished, this, &Page::status_message);
  connect(&analysis_->rows().feed(), &RowFeed::failed, this, &QueryPage::report);
  connect(&analysis_->main_chart(), &ChartView::export_failed, this, &QueryPage::report);
  connect(&analysis_->main_chart(), &ChartView::exported, this, [this](const QString& path) {
    Q_EMIT status_message(tr("Exported the chart to %1").arg(QFileInfo(path).fileName()));
  });
}

void QueryPage::connect_recovery() {
  connect(recovery_, &RecoveryBar::attention_wanted, this, &QueryPage::attention_wanted);
  connect(recovery_, &RecoveryBar::restore_wanted, this, [this](const Workspace& workspace, bool run) {
    only_shows_sql_ = !run;
    pending_sql_.reset();
    restore(workspace);
  });
  connect(&analysis_->query_bar().editor(), &CodeEditor::text_changed, recovery_, &RecoveryBar::note_change);
}

bool QueryPage::claims_file(const QString& path, const QByteArray& head) const {
  return is_workspace(path, head) || is_sql_file(path);
}

bool QueryPage::is_sql_file(const QString& path) { return path.endsWith(".sql", Qt::CaseInsensitive); }

void QueryPage::open_sql(const QString& path) {
  link_.run(
      this, {.tag = "open sql", .aside = true},
      [file = absolute_path(path)](Session&, const Progress&) { return to_qt(read_source(file)); },
      [this, path](const QString& sql) {
        QueryBar& bar = analysis_->query_bar();
        bar.history().add(bar.editor().text());
        run_query(sql.trimmed());
        Q_EMIT file_opened(path);
      },
      [this](const Failure& failure) { report(failure.message); });
}

void QueryPage::open_files(const QStringList& paths) {
  notices_->clear();
  const auto loading = paths.size() == 1 ? TableSet::Loading::InStages : TableSet::Loading::Whole;
  for (const QString& path : paths) tables_->load({.files = {absolute_path(path)}}, loading);
}

void QueryPage::open_capture(const QString& path) {
  notices_->clear();
  for (const std::string_view name : capture::kSheetNames)
    tables_->load({std::string(name), {absolute_path(path)}, {.table = std::string(name)}});
  run_query(
      "SELECT kernel, count(*) AS launches, sum(duration_ns) / 1e6 AS device_ms\nFROM launches GROUP BY "
      "kernel ORDER BY device_ms DESC");
}

void QueryPage::open_sample() { tables_->load({}); }

void QueryPage::browse(bool as_one_table) {
  const QString data = tr("Data files (%1)").arg(to_qt(data_file_patterns()));
  const QString workspaces = tr("Workspaces (*.%1)").arg(kWorkspaceSuffix);
  const QStringList paths = QFileDialog::getOpenFileNames(
      this, as_one_table ? tr("Open files with the same columns as one table") : tr("Open a data file"),
      QFileInfo(RecentFiles::paths().value(0)).path(),
      (as_one_table ? data : data + ";;" + workspaces) + ";;" + tr("All files (*)"));
  if (paths.isEmpty()) return;
  if (!as_one_table) return Q_EMIT open_requested(paths);
  TableSource source;
  for (const QString& path : paths) source.files.push_back(absolute_path(path));
  notices_->clear();
  tables_->load(std::move(source));
}

void QueryPage::run_query(const QString& sql) {
  pending_sql_ = sql;
  if (tables_->is_loading() || link_.is_running(kWorkspaceTag)) return;
  show_analysis(true);
  finish_loading();
}

void QueryPage::adopt(const LoadedTable& table, bool replaced) {
  const std::string& name = table.source.name;
  exploration_->forget();
  exploration_->keep_linked(name, *table.imported.table, kLinkedColumns);
  analysis_->columns().show_tables();
  if (replaced) {
    reloaded_ = true;
  } else {
    new_tables_.push_back(name);
  }
  show_analysis(true);
  if (table.source.files.size() == 1 && !keeps_chart_)
    Q_EMIT file_opened(to_qt(table.source.files.front().string()));
  Q_EMIT status_message(
      tr("Loaded %1: %2 and %3 in %4")
          .arg(to_qt(name), count_text(table.imported.table->rows, "row"),
               count_text(table.imported.table->columns.size(), table.reader ? "first column" : "column"),
               time_text(table.load_milliseconds)));
}

void QueryPage::finish_loading() {
  if (tables_->is_loading()) return;
  QueryBar& bar = analysis_->query_bar();
  const std::vector<std::string> added = std::exchange(new_tables_, {});
  const bool reloaded = std::exchange(reloaded_, false);
  const bool restored = std::exchange(keeps_chart_, false);
  std::optional<QString> sql = std::exchange(pending_sql_, std::nullopt);
  const bool only_shows = std::exchange(only_shows_sql_, false);
  if (restored) QTimer::singleShot(0, recovery_, &RecoveryBar::end_restoring);
  if (stack_->currentWidget() != analysis_) {
    if (sql) bar.history().add(*sql);
    return;
  }
  if (added.size() > 1 && !restored && have_same_columns(*tables_, added)) notices_->offer_to_combine(added);

  const LoadedTable* first = added.empty() ? nullptr : tables_->find(added.front());
  const bool table_gone = !exploration_->table().empty() && tables_->find(exploration_->table()) == nullptr;
  if (first == nullptr && table_gone && !tables_->tables().empty()) first = &tables_->tables().back();
  // A query that failed for want of this table gets another try.
  const bool awaited = first != nullptr && exploration_->stage() == Exploration::Stage::Failed &&
                       bar.editor().text().contains(to_qt(first->source.name), Qt::CaseInsensitive);
  if (sql) {
    bar.history().add(*sql);
  } else if (first != nullptr && !bar.has_unrun_text() && !awaited) {
    bar.history().add(bar.editor().text());
    sql = to_qt(first->source.files.empty() ? sample_query(first->source.name)
                                            : counting_query(first->source.name));
  }
  if (sql) {
    bar.show_sql(*sql);
    if (!only_shows)
      exploration_->ask(sql->toStdString(), restored ? exploration_->question().chart : ChartChoice{});
    if (isVisible() && !added.empty()) bar.editor().text_area()->setFocus();
  } else if (reloaded || first != nullptr) {
    exploration_->ask_again();
  }
}

void QueryPage::close_table(const std::string& name) {
  const bool queried = name == exploration_->table();
  tables_->remove(std::string(name));
  own_queries_.clear();
  exploration_->forget();
  notices_->clear();
  if (!queried && !tables_->tables().empty()) return exploration_->ask_again();
  QueryBar& bar = analysis_->query_bar();
  bar.history().add(bar.editor().text());
  bar.show_sql({});
  exploration_->clear();
  if (tables_->tables().empty()) return show_analysis(false);
  new_tables_ = {tables_->tables().front().source.name};
  finish_loading();
}

void QueryPage::open_workspace(const QString& path, const QStringList& later_files) {
  notices_->clear();
  pending_sql_.reset();
  link_.run(
      this, {kWorkspaceTag, tr("Opening %1").arg(QFileInfo(path).fileName()), true},
      [file = absolute_path(path)](Session&, const Progress& progress) {
        return read_workspace(file, progress);
      },
      [this, path, later_files](Workspace workspace) {
        restore(std::move(workspace));
        workspace_path_ = path;
        Q_EMIT file_opened(path);
        open_files(later_files);
      },
      [this, later_files](const Failure& failure) {
        if (failure.cancelled) return;
        open_files(later_files);
        report(failure.message);
      });
}

void QueryPage::restore(Workspace workspace) {
  tables_->cancel();
  has_had_workspace_ = true;
  QueryBar& bar = analysis_->query_bar();
  bar.history().add(bar.editor().text());
  bar.history().add_all(workspace.history);
  own_queries_ = {workspace.history.begin(), workspace.history.end()};
  exploration_->restore(workspace.question);
  while (!tables_->tables().empty()) tables_->remove(std::string(tables_->tables().back().source.name));
  exploration_->forget();
  analysis_->show_question();
  analysis_->main_chart().set_log_scale(workspace.log_scale);
  analysis_->main_chart().choose_title(workspace.chart_title);
  show_analysis(workspace.tables.empty());
  if (!pending_sql_) pending_sql_ = to_qt(workspace.question.query.sql());
  keeps_chart_ = true;
  for (TableSource& table : workspace.tables) tables_->load(std::move(table));
  finish_loading();
}

Workspace QueryPage::current_workspace() const {
  QueryBar& bar = analysis_->query_bar();
  Workspace workspace{
      .question = exploration_->question(),
      .log_scale = !analysis_->main_chart().chart().heat_map && analysis_->main_chart().log_scale(),
      .chart_title = analysis_->main_chart().chosen_title(),
      .history = bar.history().queries()};
  workspace.history.removeIf([this](const QString& sql) { return !own_queries_.contains(sql); });
  if (const std::string sql = pending_sql_.value_or(bar.editor().text()).toStdString();
      sql != workspace.question.query.sql())
    workspace.question.query = sql;
  for (const LoadedTable& table : tables_->tables()) workspace.tables.push_back(table.source);
  for (const TableSource& table : tables_->waiting()) {
    if (!table.name.empty() && tables_->find(table.name) == nullptr) workspace.tables.push_back(table);
  }
  return workspace;
}

void QueryPage::save_workspace(const QString& path) {
  try {
    clscope::save_workspace(current_workspace(), absolute_path(path));
  } catch (const Error& error) {
    return report(QString::fromUtf8(error.what()));
  }
  workspace_path_ = path;
  Q_EMIT file_opened(path);
  Q_EMIT status_message(tr("Saved %1").arg(QFileInfo(path).fileName()));
}

void QueryPage::ask_where_to_save() {
  QFileDialog dialog(
      this, tr("Save the workspace"),
      workspace_path_.isEmpty() ? QStringLiteral("workspace.") + kWorkspaceSuffix : workspace_path_,
      tr("Workspaces (*.%1)").arg(kWorkspaceSuffix));
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix(kWorkspaceSuffix);
  if (dialog.exec() == QDialog::Accepted) save_workspace(dialog.selectedFiles().value(0));
}

void QueryPage::show_analysis(bool analysis) {
  stack_->setCurrentIndex(analysis ? 1 : 0);
  if (analysis) {
    analysis_->place_notices(notices_);
  } else {
    layout_->insertWidget(0, notices_);
  }
  for (QAction* action : table_actions_) action->setEnabled(analysis);
}

void QueryPage::report(const QString& message) {
  notices_->show_error(message);
  Q_EMIT failed(message);
}

// A workspace's SQL may be someone else's, so it gets no file that the workspace does not list.
bool QueryPage::open_files_of_query() {
  const Query& query = exploration_->question().query;
  if (has_had_workspace_ || std::exchange(sought_files_for_, query.sql()) == query.sql()) return false;
  for (const std::string& name : query.file_names()) {
    const std::filesystem::path file = absolute_path(to_qt(name));
    if (name == "-" || tables_->find(name) != nullptr || std::ranges::count(tables_->files(), file) > 0)
      continue;
    tables_->load({.name = name.starts_with("..") ? name : "", .files = {file}});
    pending_sql_ = to_qt(query.sql());
  }
  return pending_sql_.has_value();
}

void QueryPage::mark_fault(const Failure& failure) {
  if (failure.as<MissingTable>() != nullptr && open_files_of_query()) return;
  CodeEditor& editor = analysis_->query_bar().editor();
  const auto* fault = failure.as<SqlError>();
  if (fault != nullptr && fault->offset() != SqlError::kNowhere &&
      editor.text().toStdString() == exploration_->question().query.sql()) {
    editor.mark_error(static_cast<int>(fault->offset()), 0);
  }
  Q_EMIT failed(failure.message);
}

bool QueryPage::is_busy() const {
  return tables_->is_loading() || exploration_->is_busy() || analysis_->rows().is_busy();
}

bool QueryPage::confirm_close() {
  if (!analysis_->rows().feed().is_exporting()) return true;
  QMessageBox question(QMessageBox::Warning, tr("An export is running"),
                       tr("An export has not finished. If you quit now, its file is not written."), {}, this);
  const QPushButton* quit = question.addButton(tr("Quit anyway"), QMessageBox::DestructiveRole);
  question.setDefaultButton(question.addButton(tr("Keep exporting"), QMessageBox::RejectRole));
  question.exec();
  return question.clickedButton() == quit;
}

void QueryPage::save_state(QSettings& settings) const { analysis_->save_state(settings); }
void QueryPage::restore_state(QSettings& settings) {
  analysis_->restore_state(settings);
  recovery_->start();
}

}  // namespace clscope
