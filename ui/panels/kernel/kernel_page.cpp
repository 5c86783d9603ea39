#include "ui/panels/kernel/kernel_page.h"

#include <QAction>
#include <QFileDialog>
#include <QLabel>
#include <QSettings>
#include <QSplitter>

#include "engine/console/console.h"
#include "engine/workbench/kernel_process.h"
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
namespace {

QString sentence(const QString& text) { return text.left(1).toUpper() + text.mid(1); }

QString summary_of(const RunResult& run) {
  QString text = KernelPage::tr("%1 ran in %2 on %3: %4")
                     .arg(to_qt(run.kernel), time_text(run.kernel_ms), to_qt(run.device),
                          count_text(volume(run.sizes.global), "work-item"));
  if (!run.sizes.local.empty())
    text += KernelPage::tr(" in groups of %1").arg(to_qt(extent_text(run.sizes.local, "×")));
  if (run.printed_lines > 0)
    text += KernelPage::tr(", %1 printed").arg(count_text(run.printed_lines, "line"));
  return text;
}

}  // namespace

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
  if (suffix == ".cl" || suffix == ".ocl" || suffix == ".clh" || suffix == to_qt(kLaunchExtension))
    return true;
  const bool may_be_source =
      suffix == "." || suffix == ".txt" || suffix == ".c" || suffix == ".h" || suffix == ".opencl";
  return may_be_source && head.contains("kernel void");
}

void KernelPage::open_files(const QStringList& paths) {
  try {
    const Launch opened = open_launch(paths.front().toStdString());
    if (!source_->confirm_discard()) return;
    // Answering the question may have saved this very file.
    load(opened.file == source_->file() ? open_launch(paths.front().toStdString()) : opened);
  } catch (const Error& error) {
    messages_->show_error(sentence(to_qt(error.what())));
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
}

void KernelPage::start(KernelWork work) {
  CompareRequest compare;
  if (work == KernelWork::Sweep) results_->setCurrentIndex(ResultTabs::kSweep);
  if (work == KernelWork::Compare) {
    results_->setCurrentIndex(ResultTabs::kCompare);
    try {
      compare = results_->compare().request();
    } catch (const Error& error) {
      messages_->show_message(theme::Tone::Note, to_qt(error.what()));
      return;
    }
  }
  needs_build_ = false;
  keep_draft();  // a kernel can take the display, and so this window, down with it
  messages_->clear();
  status_->setText(work == KernelWork::Build ? tr("Building…") : tr("Running…"));
  if (work == KernelWork::Sweep) results_->show_sweep({});
  if (work != KernelWork::Build && work != KernelWork::Sweep) {
    Console& console = link_.session().console();
    if (clears_console_->isChecked()) console.clear();
    console.write(LineKind::Build, "", source_->program().routine,
                  "--- run " + std::to_string(++runs_) + " ---");
  }
  jobs_->start(work, launch(), compare);
}

void KernelPage::show_findings(const std::vector<Finding>& of_the_run, const QString& verdict) {
  std::vector<Finding> findings = of_the_run;
  findings.insert(findings.end(), build_findings_.begin(), build_findings_.end());
  source_->mark(findings);
  results_->show_findings(findings, source_->name(), verdict);
}

void KernelPage::show_outcome(const KernelOutcome& outcome) {
  if (outcome.work == KernelWork::Build || outcome.work == KernelWork::Sweep) {
    status_->setText(outcome.work == KernelWork::Build ? tr("Built. Press Run (F5).")
                                                       : tr("Sweep finished."));
    if (outcome.work == KernelWork::Build && build_findings_.empty() &&
        results_->currentIndex() == ResultTabs::kProblems) {
      results_->setCurrentIndex(ResultTabs::kValues);
    }
    return;
  }
  const RunResult& run = *outcome.run;
  const bool checked = outcome.work == KernelWork::Check;
  results_->show_run(outcome.run, outcome.comparison);
  const QString verdict =
      run.simulated
          ? tr("Oclgrind saw no race, no bad access and no divergent barrier in this launch.")
          : tr("Nothing was written next to a buffer. Install Oclgrind to find races and bad reads too.");
  show_findings(run.findings, checked ? verdict : QString());
  status_->setText(summary_of(run));
  if (!checked && run.arrays.empty() && run.printed_lines > 0)
    results_->setCurrentIndex(ResultTabs::kPrinted);
  if (checked) {
    results_->setCurrentIndex(ResultTabs::kProblems);
    if (!run.findings.empty()) results_->activate_next_finding();
  } else if (outcome.work == KernelWork::Run && results_->currentIndex() > ResultTabs::kTimeline) {
    results_->setCurrentIndex(ResultTabs::kValues);
  }
  QStringList warnings;
  if (!checked && !run.findings.empty()) warnings << sentence(to_qt(run.findings.front().message));
  for (const std::string& warning : run.warnings) warnings << to_qt(warning);
  if (!warnings.isEmpty()) messages_->show_message(theme::Tone::Warning, warnings.join('\n'));
  if (!checked && !run.findings.empty())
    messages_->add_button(tr("Check"), [this] { start(KernelWork::Check); });
  if (run.printed_lines > 0) Q_EMIT console_wanted();
}

void KernelPage::show_failure(const Failure& failure) {
  status_->setText(failure.cancelled ? tr("Stopped.")
                                     : tr("Failed; any values shown are from an earlier run."));
  if (failure.cancelled) {
    messages_->show_message(theme::Tone::Note,
                            tr("The kernel was stopped. Your text and the last results are untouched."));
    return;
  }
  QString message = sentence(failure.message);
  if (const auto* error = failure.as<BuildError>()) {
    build_findings_ = findings_in_build_log(error->log(), source_->program());
    std::ranges::stable_partition(build_findings_, [](const Finding& finding) { return !finding.warning; });
    show_findings({});
    status_->setText(tr("The build failed."));
    if (!build_findings_.empty() && !build_findings_.front().warning) {
      message = to_qt(build_findings_.front().text(source_->program().routine));
      results_->setCurrentIndex(ResultTabs::kProblems);
      results_->activate_next_finding();
    }
    Q_EMIT console_wanted();
  }
  messages_->show_error(message.section('\n', 0, 3));
  if (failure.as<KernelFailure>() != nullptr && message.startsWith("The kernel") &&
      message.contains("crashed")) {
    messages_->add_button(tr("Check"), [this] { start(KernelWork::Check); });
  }
  Q_EMIT failed(failure.message);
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
