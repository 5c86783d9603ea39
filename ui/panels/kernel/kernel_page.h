// The Kernel page: edit a launch's sources and arguments, and run, check, profile, tune or compare it.
#pragma once

#include <QThreadPool>
#include <QTimer>

#include "engine/workbench/results/finding.h"
#include "ui/panels/kernel/draft_store.h"
#include "ui/panels/kernel/form_memory.h"
#include "ui/panels/kernel/program_pane.h"
#include "ui/panels/page.h"

class QLabel;
class QMenu;
class QSplitter;

namespace clscope {

class EngineLink;
class KernelJobs;
class LaunchForm;
class MessageBar;
class ProgramBuildError;
class ResultTabs;
struct Failure;
struct KernelOutcome;
struct RunResult;
enum class KernelWork : std::uint8_t;

class KernelPage : public Page {
  Q_OBJECT

 public:
  explicit KernelPage(EngineLink& link, QWidget* parent = nullptr);

  // Each asks first if there is unsaved text. Opening builds, and runs only where `run` says so; a launch
  // whose build could do harm waits for the user instead.
  void open_program(const ProgramSource& program);  // of the cache
  void open_launch(const Launch& launch, const QString& origin, bool run = false);
  void open_files(const QStringList& paths) override;
  void save_launch(const QString& path, bool self_contained = false);

  // As the editor and the form hold it now.
  Launch launch() const;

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
  // The captured program is to run with this launch file in place of its own kernel.
  void use_wanted(const QString& launch_file);
  void fit_wanted();

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  struct Opened {
    Launch launch;
    QString origin;  // of a source without a file: "sample", "copy from the cache"
    QString path;    // that was opened
    bool unsaved = false;
    bool run = false;
    bool as_it_is = false;  // rather than with the form that was last typed for it
    SavedSources saved;
  };

  // In kernel_page_layout.cpp.
  void make_actions();
  QMenu* make_samples_menu();
  QLayout* make_button_row();
  void make_layout();
  void connect_parts();
  void show_title();

  // `read` runs off the GUI thread.
  void open(const std::function<Opened()>& read, const std::function<void(const QString&)>& on_failure = {});
  void load(Opened opened);
  void load_form(const Launch& launch);
  void build_if_harmless(bool run = false);
  QString memory_key() const;
  void remember_form(FormMemory& forms) const;
  void ask_to_save_launch();
  void use_in_program();
  void keep_draft();
  void offer_draft(const Launch& draft);
  void offer_recovery();
  void show_route();

  // In kernel_page_runs.cpp.
  void start(KernelWork work);
  QString routine() const;
  void log(const QString& text);
  void show_error(const QString& message);
  void offer_check();
  void show_findings(const QString& verdict = {});
  void show_built(const std::vector<ProgramOutline>& outlines, const std::vector<ProgramCode>& programs);
  void show_outcome(const KernelOutcome& outcome);
  void use_values(const Texts& values, std::size_t step);
  void show_verdicts(const RunResult& run, bool checked);
  void show_failure(const Failure& failure);
  void show_build_error(const ProgramBuildError& error);
  void show_unfinished_run(const Failure& failure);

  EngineLink& link_;
  KernelJobs* jobs_;
  ProgramPane* source_;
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
  QAction* use_ = nullptr;
  QAction* clears_console_ = nullptr;
  DraftStore drafts_;
  QThreadPool draft_thread_;  // alone uses `drafts_`, in the order of asking
  QTimer draft_timer_;
  FormMemory forms_;
  Opened opened_;  // without its saved sources
  std::optional<Launch> form_as_loaded_;

  std::vector<Finding> build_findings_;
  std::vector<Finding> run_findings_;
  std::vector<Finding> check_findings_;        // they stay until the next Check
  std::vector<ProgramCode> checked_programs_;  // as they were then
  std::vector<ProgramCode> started_programs_;  // of the latest work
  KernelWork work_{};
  bool launched_ = false;  // the latest work got as far as the kernel
  bool has_values_ = false;
  bool needs_build_ = false;  // once the page is shown
  bool has_consent_ = false;  // the user has started a build of what is open
  int runs_ = 0;
};

}  // namespace clscope
