// The Kernel page: edit an OpenCL kernel, give it arguments, and run, check, sweep or compare it.
#pragma once

#include <QTimer>

#include "engine/workbench/results/finding.h"
#include "ui/panels/kernel/draft_store.h"
#include "ui/panels/page.h"

class QLabel;
class QMenu;
class QSplitter;

namespace clscope {

class BuildError;
class EngineLink;
class KernelJobs;
class LaunchForm;
class MessageBar;
class ResultTabs;
class SourcePane;
struct Failure;
struct KernelOutcome;
enum class KernelWork : std::uint8_t;

class KernelPage : public Page {
  Q_OBJECT

 public:
  explicit KernelPage(EngineLink& link, QWidget* parent = nullptr);

  // Each asks first if there is unsaved text. Opening builds, and never runs.
  void open_program(const ProgramSource& program);
  void open_files(const QStringList& paths) override;
  void save_launch(const QString& path);

  // Where the console's line is about the program that is open, goes there and gives true.
  bool show_location(const QString& file, int line, int column, const QString& routine);

  bool claims_file(const QString& path, const QByteArray& head) const override;
  bool is_busy() const override;
  void save_state(QSettings& settings) const override;
  void restore_state(QSettings& settings) override;
  bool confirm_close() override;
  QList<QAction*> file_actions() const override { return file_actions_; }
  QList<QAction*> page_actions() const override { return page_actions_; }

 Q_SIGNALS:
  // The console has printf or a build log that the user should see.
  void console_wanted();
  // There is unsaved text from before a crash to restore.
  void attention_wanted();

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  // In kernel_page_layout.cpp.
  void make_actions();
  QMenu* make_samples_menu();
  QLayout* make_button_row();
  void make_layout();
  void connect_parts();

  Launch launch() const;
  void load(const Launch& launch, bool unsaved = false);
  void ask_to_save_launch();
  void keep_draft();
  void offer_recovery();
  void show_route();

  // In kernel_page_runs.cpp.
  void start(KernelWork work);
  void log(const QString& text);
  void show_error(const QString& message);
  void offer_check();
  void show_findings(const std::vector<Finding>& of_the_run, const QString& verdict = {});
  void show_outcome(const KernelOutcome& outcome);
  void show_failure(const Failure& failure);
  void show_build_error(const BuildError& error);
  void show_unfinished_run(const Failure& failure);

  EngineLink& link_;
  KernelJobs* jobs_;
  SourcePane* source_;
  LaunchForm* form_;
  ResultTabs* results_;
  MessageBar* messages_;
  MessageBar* recovery_;
  QSplitter* splitter_;
  QLabel* title_;
  QLabel* status_;
  QLabel* route_;
  QList<QAction*> file_actions_;
  QList<QAction*> page_actions_;
  QList<QAction*> button_actions_;
  QAction* clears_console_ = nullptr;
  DraftStore drafts_;
  QTimer draft_timer_;
  std::vector<Finding> build_findings_;
  std::vector<Finding> findings_;  // as listed: the run's, then the build's
  KernelWork work_{};              // the latest
  bool launched_ = false;          // it got as far as the kernel
  bool has_values_ = false;
  bool needs_build_ = false;  // once the page is shown
  int runs_ = 0;
};

}  // namespace clscope
