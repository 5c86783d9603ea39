#include "ui/panels/kernel/kernel_page.h"

#include <QAction>
#include <QFileDialog>
#include <QLabel>
#include <QSettings>
#include <QSplitter>

#include "engine/workbench/launch_file.h"
#include "ui/device_choice.h"
#include "ui/panels/kernel/kernel_jobs.h"
#include "ui/panels/kernel/launch_form.h"
#include "ui/panels/kernel/result_tabs.h"
#include "ui/panels/kernel/source_pane.h"
#include "ui/widgets/code_editor.h"
#include "ui/widgets/message_bar.h"
#include "ui/widgets/units.h"

namespace clscope {

KernelPage::KernelPage(EngineLink& link, QWidget* parent)
    : Page(parent),
      link_(link),
      jobs_(new KernelJobs(link, this)),
      source_(new SourcePane),
      form_(new LaunchForm),
      results_(new ResultTabs(link)),
      messages_(new MessageBar),
      recovery_(new MessageBar),
      splitter_(new QSplitter),
      title_(theme::heading({})),
      status_(theme::plain_label()),
      route_(theme::caption()) {
  messages_->setObjectName("run messages");
  make_actions();
  make_layout();
  connect_parts();
  load(samples().front().launch);
  show_route();
}

Launch KernelPage::launch() const {
  Launch launch = form_->launch();
  launch.program = source_->program();
  launch.file = source_->file();
  return launch;
}

void KernelPage::load(const Launch& launch, bool unsaved) {
  jobs_->abandon();
  source_->load(launch.program, launch.file, unsaved);
  form_->set_launch(launch);
  results_->show_run({});
  results_->show_sweep({});
  results_->setCurrentIndex(ResultTabs::kValues);
  has_values_ = false;
  build_findings_.clear();
  show_findings({});
  messages_->clear();
  status_->clear();
  needs_build_ = !launch.program.source.empty();
  if (needs_build_ && isVisible()) start(KernelWork::Build);
}

void KernelPage::showEvent(QShowEvent* event) {
  Page::showEvent(event);
  if (needs_build_) start(KernelWork::Build);
}

void KernelPage::open_program(const ProgramSource& program) {
  if (!source_->confirm_discard()) return;
  Launch launch{.program = program};
  const std::filesystem::path file = program.folder / program.routine;
  if (!program.folder.empty() && file_holds(file, program.source)) launch.file = file;
  load(launch);
}

bool KernelPage::claims_file(const QString& path, const QByteArray& head) const {
  const QString suffix = "." + QFileInfo(path).suffix().toLower();
  if (QStringList{".cl", ".ocl", ".clh", ".opencl", ".h", ".c", to_qt(kLaunchExtension)}.contains(suffix))
    return true;
  return (suffix == "." || suffix == ".txt") && head.contains("kernel void");
}

void KernelPage::open_files(const QStringList& paths) {
  try {
    const Launch opened = open_launch(paths.front().toStdString());
    if (!source_->confirm_discard()) return;
    // Answering the question may have saved this very file.
    load(opened.file == source_->file() ? open_launch(paths.front().toStdString()) : opened);
  } catch (const Error& error) {
    show_error(to_qt(error.what()));
    Q_EMIT failed(messages_->text());
    return;
  }
  Q_EMIT file_opened(paths.front());
  if (paths.size() > 1)
    Q_EMIT status_message(tr("Opened %1; the page holds one kernel file at a time").arg(source_->name()));
}

void KernelPage::ask_to_save_launch() {
  const std::filesystem::path beside =
      source_->file().empty() ? std::filesystem::path(source_->program().routine) : source_->file();
  const QString suggestion =
      to_qt(std::filesystem::path(beside).replace_extension(kLaunchExtension).native());
  const QString extension = to_qt(kLaunchExtension);
  const QString path = QFileDialog::getSaveFileName(this, tr("Save the launch"), suggestion,
                                                    tr("Launches (*%1)").arg(extension));
  if (!path.isEmpty()) save_launch(path.endsWith(extension) ? path : path + extension);
}

void KernelPage::save_launch(const QString& path) { jobs_->save_launch(launch(), form_->outline(), path); }

bool KernelPage::show_location(const QString& file, int line, int column, const QString& routine) {
  if (routine != source_->name()) return false;
  source_->go_to(file == routine ? QString() : file, line, column);
  return true;
}

bool KernelPage::is_busy() const { return jobs_->is_running(); }

void KernelPage::save_state(QSettings& settings) const {
  settings.setValue("splitter", splitter_->saveState());
  settings.setValue("clears_console", clears_console_->isChecked());
  // Only a file is reopened, and as it then is on disk.
  const Launch last = launch();
  settings.setValue("launch",
                    file_holds(last.file, last.program.source) ? to_qt(launch_json(last, "/")) : QString());
}

void KernelPage::restore_state(QSettings& settings) {
  splitter_->restoreState(settings.value("splitter").toByteArray());
  clears_console_->setChecked(settings.value("clears_console").toBool());
  try {
    const QString last = settings.value("launch").toString();
    if (!last.isEmpty()) load(launch_from_json(last.toStdString(), "/"));
  } catch (const Error& error) {
    status_->setText(tr("The last kernel was not reopened: %1").arg(to_qt(error.what())));
  }
  offer_recovery();
}

bool KernelPage::confirm_close() {
  if (!source_->confirm_discard()) return false;
  draft_timer_.stop();
  drafts_.discard();
  jobs_->stop();
  return true;
}

void KernelPage::keep_draft() {
  try {
    if (source_->editor().is_modified()) drafts_.keep(launch());
  } catch (const Error& error) {
    Q_EMIT status_message(tr("Unsaved text cannot be kept against a crash: %1").arg(to_qt(error.what())));
  }
}

void KernelPage::offer_recovery() {
  const std::optional<Launch> draft = drafts_.claim_orphan();
  if (!draft) return;
  recovery_->show_message(theme::Tone::Warning,
                          tr("clscope ended with unsaved changes to %1.").arg(to_qt(draft->program.routine)));
  recovery_->add_button(tr("Restore"), [this, launch = *draft] {
    if (source_->confirm_discard()) {
      load(launch, true);
      keep_draft();
      drafts_.discard_orphan();
    }
    offer_recovery();
  });
  recovery_->add_button(tr("Discard"), [this] {
    drafts_.discard_orphan();
    offer_recovery();
  });
  Q_EMIT status_message(tr("Unsaved kernel text was recovered; see the Kernel page"));
  Q_EMIT attention_wanted();
}

void KernelPage::show_route() {
  const std::vector<DeviceInfo>& active = link_.devices().active();
  const bool callback = !active.empty() && active.front().has_extension("cl_arm_printf");
  route_->setText(active.empty() ? QString()
                  : callback     ? tr("printf: through the cl_arm_printf callback")
                                 : tr("printf: captured from standard output"));
  route_->setToolTip(tr("How this device's printf reaches the console"));
}

}  // namespace clscope
