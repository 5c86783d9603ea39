// The Kernel page: edit a launch's sources and arguments, and run, check, profile, tune or compare it.
#pragma once

#include <QTimer>

#include "ui/panels/kernel/form_memory.h"
#include "ui/panels/kernel/program_pane.h"
#include "ui/panels/page.h"

class QLabel;
class QSplitter;

namespace clscope {

class DraftBar;
class EngineLink;
class KernelJobs;
class KernelRuns;
class KernelToolbar;
class LaunchForm;
class MessageBar;
class ResultTabs;
struct ProgramOutline;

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
  QList<QAction*> file_actions() const override;
  QList<QAction*> page_actions() const override;

 Q_SIGNALS:
  // The console has printf or a build log that the user should see.
  void console_wanted();
  // There is unsaved text from before a crash to restore.
  void attention_wanted();
  // The captured program is to run with this launch file in place of its own kernel.
  void use_wanted(const QString& launch_file);
  void fit_wanted();
  // For the Cache page to show.
  void program_activated(const QString& routine);

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;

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

  void make_layout();
  void connect_toolbar();
  void connect_drafts();
  void connect_parts();
  void show_title();

  // `read` runs off the GUI thread.
  void open(const std::function<Opened()>& read, const std::function<void(const QString&)>& on_failure = {});
  void load(Opened opened);
  void load_form(const Launch& launch);
  void build_if_harmless(bool run = false);
  void renew_form(const std::vector<ProgramOutline>& outlines, const std::vector<ProgramCode>& programs);
  QString memory_key() const;
  void remember_form(FormMemory& forms) const;
  void ask_to_save_launch();
  void use_in_program();
  void show_route();

  EngineLink& link_;
  KernelJobs* jobs_;
  ProgramPane* source_;
  LaunchForm* form_;
  ResultTabs* results_;
  MessageBar* messages_;
  DraftBar* drafts_;
  QSplitter* splitter_;
  KernelToolbar* toolbar_;
  QLabel* status_;
  QLabel* route_;
  KernelRuns* runs_;
  QTimer draft_timer_;
  FormMemory forms_;
  Opened opened_;  // without its saved sources
  std::optional<Launch> form_as_loaded_;
  bool needs_build_ = false;  // once the page is shown
};

}  // namespace clscope
