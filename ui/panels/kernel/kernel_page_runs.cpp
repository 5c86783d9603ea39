// The Kernel page's builds and runs: starting one, and saying how it ended.
#include <QAction>
#include <QLabel>

#include "engine/console/console.h"
#include "engine/workbench/kernel_process.h"
#include "engine/workbench/workbench.h"
#include "ui/panels/kernel/kernel_jobs.h"
#include "ui/panels/kernel/kernel_page.h"
#include "ui/panels/kernel/printed_pane.h"
#include "ui/panels/kernel/result_tabs.h"
#include "ui/panels/kernel/source_pane.h"
#include "ui/widgets/message_bar.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

QString sentence(const QString& text) { return text.left(1).toUpper() + text.mid(1); }

QString summary_of(const RunResult& run, bool checked) {
  const QString what = checked
                           ? KernelPage::tr("%1 was checked on %2").arg(to_qt(run.kernel), to_qt(run.device))
                           : KernelPage::tr("%1 ran in %2 on %3")
                                 .arg(to_qt(run.kernel), time_text(run.kernel_ms), to_qt(run.device));
  QString text = what + ": " + count_text(volume(run.sizes.global), "work-item");
  if (!run.sizes.local.empty())
    text += KernelPage::tr(" in groups of %1").arg(to_qt(extent_text(run.sizes.local, "×")));
  if (run.printed_lines > 0)
    text += KernelPage::tr(", %1 printed").arg(count_text(run.printed_lines, "line"));
  return text;
}

}  // namespace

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
  work_ = work;
  needs_build_ = launched_ = false;
  keep_draft();  // a kernel can take the display, and so this window, down with it
  messages_->clear();
  const std::array doing{tr("Building…"), tr("Running…"), tr("Checking…"), tr("Sweeping…"), tr("Comparing…")};
  status_->setText(doing.at(static_cast<std::size_t>(work)));
  if (work == KernelWork::Sweep) results_->show_sweep({});
  if (work != KernelWork::Build && work != KernelWork::Sweep) {
    if (clears_console_->isChecked()) link_.session().console().clear();
    log(tr("--- run %1%2 ---").arg(++runs_).arg(work == KernelWork::Check ? tr(", a check") : QString()));
  }
  jobs_->start(work, launch(), compare);
}

void KernelPage::log(const QString& text) {
  link_.session().console().write(LineKind::Build, "", source_->name().toStdString(), text.toStdString());
}

void KernelPage::show_error(const QString& message) { messages_->show_error(sentence(message)); }

void KernelPage::offer_check() {
  messages_->add_button(tr("Check"), [this] { start(KernelWork::Check); });
}

void KernelPage::show_findings(const std::vector<Finding>& of_the_run, const QString& verdict) {
  findings_ = of_the_run;
  findings_.insert(findings_.end(), build_findings_.begin(), build_findings_.end());
  const std::string folder = source_->program().folder / "";
  for (Finding& finding : findings_) {
    if (finding.location.file.starts_with(folder)) finding.location.file.erase(0, folder.size());
  }
  source_->mark(findings_);
  results_->show_findings(findings_, source_->name(), verdict);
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
  has_values_ = !run.arrays.empty();
  results_->show_run(outcome.run, outcome.comparison);
  const QString verdict =
      run.simulated
          ? tr("Oclgrind saw no race, no bad access and no divergent barrier in this launch.")
          : tr("Nothing was written next to a buffer. Install Oclgrind to find races and bad reads too.");
  show_findings(run.findings, checked ? verdict : QString());
  status_->setText(summary_of(run, checked));
  if (!checked && run.arrays.empty() && run.printed_lines > 0)
    results_->setCurrentIndex(ResultTabs::kPrinted);
  if (checked) {
    results_->setCurrentIndex(ResultTabs::kProblems);
    if (!run.findings.empty()) results_->activate_next_finding();
  } else if (outcome.work == KernelWork::Run && results_->currentIndex() > ResultTabs::kTimeline) {
    results_->setCurrentIndex(results_->last_output_tab());
  }
  QStringList warnings;
  if (!checked && !run.findings.empty()) warnings << sentence(to_qt(run.findings.front().message));
  for (const std::string& warning : run.warnings) warnings << to_qt(warning);
  if (!warnings.isEmpty()) messages_->show_message(theme::Tone::Warning, warnings.join('\n'));
  if (!checked && !run.findings.empty()) offer_check();
  if (run.printed_lines > 0) Q_EMIT console_wanted();
}

void KernelPage::show_failure(const Failure& failure) {
  const QString ending = failure.cancelled                     ? tr("Stopped.")
                         : failure.as<BuildError>() != nullptr ? tr("The build failed.")
                                                               : tr("Failed.");
  status_->setText(has_values_ ? tr("%1 The values are from an earlier run.").arg(ending) : ending);
  if (const auto* error = failure.as<BuildError>()) {
    show_build_error(*error);
  } else if (launched_ && (failure.cancelled || failure.as<KernelFailure>() != nullptr)) {
    show_unfinished_run(failure);
  } else if (failure.cancelled) {
    messages_->show_message(theme::Tone::Note, work_ == KernelWork::Sweep ? tr("The sweep was stopped.")
                                                                          : tr("The build was stopped."));
  } else {
    show_error(failure.message.section('\n', 0, 3));
  }
  if (!failure.cancelled) Q_EMIT failed(failure.message);
}

void KernelPage::show_build_error(const BuildError& error) {
  build_findings_ = findings_in_build_log(error.log(), source_->program());
  std::ranges::stable_partition(build_findings_, [](const Finding& finding) { return !finding.warning; });
  show_findings({});
  if (findings_.empty() || findings_.front().warning) {
    show_error(to_qt(error.what()).section('\n', 0, 3));
  } else {
    messages_->show_error(to_qt(findings_.front().text(source_->name().toStdString())));
    results_->setCurrentIndex(ResultTabs::kProblems);
    results_->activate_next_finding();
  }
  Q_EMIT console_wanted();
}

// The kernel started, and then crashed, timed out or was stopped.
void KernelPage::show_unfinished_run(const Failure& failure) {
  const QString ending =
      failure.cancelled ? tr("the kernel was stopped") : failure.message.section('\n', 0, 0);
  log(ending);
  const bool check_helps = work_ == KernelWork::Run && find_oclgrind();
  QString message = sentence(ending) + '.';
  if (work_ == KernelWork::Run && source_->program().source.find("printf") != std::string::npos) {
    message += tr(" Drivers hold printf back until the work ends, so lines may be missing.");
    if (check_helps) message += tr(" Check shows each line as it comes.");
  }
  messages_->show_message(failure.cancelled ? theme::Tone::Note : theme::Tone::Error, message);
  if (check_helps) offer_check();

  const auto* crash = failure.as<KernelFailure>();
  if (crash != nullptr && !crash->findings.empty()) {
    show_findings(crash->findings);
    results_->setCurrentIndex(ResultTabs::kProblems);
    results_->activate_next_finding();
  } else if (results_->printed().lines() > 0) {
    results_->setCurrentIndex(ResultTabs::kPrinted);
  }
}

}  // namespace clscope
