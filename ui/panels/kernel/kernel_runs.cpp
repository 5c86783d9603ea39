#include "ui/panels/kernel/kernel_runs.h"

#include <QAction>
#include <QLabel>

#include "engine/console/console.h"
#include "engine/workbench/simulator.h"
#include "ui/panels/kernel/compare_pane.h"
#include "ui/panels/kernel/history_pane.h"
#include "ui/panels/kernel/launch_form.h"
#include "ui/panels/kernel/printed_pane.h"
#include "ui/panels/kernel/program_pane.h"
#include "ui/panels/kernel/result_tabs.h"
#include "ui/panels/kernel/values_pane.h"
#include "ui/panels/profile/profile_pane.h"
#include "ui/panels/tune/tune_pane.h"
#include "ui/widgets/message_bar.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

QString sentence(const QString& text) { return text.left(1).toUpper() + text.mid(1); }

QString summary_of(const RunResult& run, bool checked) {
  const QString subject =
      run.steps.size() > 1 ? count_text(run.steps.size(), "step") : to_qt(run.kernel_names());
  QString text =
      checked
          ? KernelRuns::tr("Checked %1 on %2").arg(subject, run.simulated ? "Oclgrind" : to_qt(run.device))
          : KernelRuns::tr("%1 ran in %2 on %3").arg(subject, time_text(run.kernel_ms()), to_qt(run.device));
  const WorkSizes& sizes = run.steps.back().sizes;
  if (run.steps.size() == 1) text += ": " + count_text(volume(sizes.global), "work-item");
  if (run.steps.size() == 1 && !sizes.local.empty())
    text += KernelRuns::tr(" in groups of %1").arg(to_qt(extent_text(sizes.local, "×")));
  if (run.printed_lines > 0)
    text += KernelRuns::tr(", %1 printed").arg(count_text(run.printed_lines, "line"));
  return text;
}

// Any program's but the first's have their file's name.
std::vector<Finding> findings_of_build(const std::string& log, const std::vector<ProgramCode>& programs,
                                       std::size_t program) {
  std::vector<Finding> findings = findings_in_build_log(log, programs.at(program).main);
  for (Finding& finding : findings) {
    if (program > 0 && finding.location.file.empty()) finding.location.file = programs[program].main.routine;
  }
  return findings;
}

}  // namespace

KernelRuns::KernelRuns(EngineLink& link, KernelJobs* jobs, const Parts& parts, QObject* parent)
    : QObject(parent),
      link_(link),
      jobs_(jobs),
      source_(parts.source),
      form_(parts.form),
      results_(parts.results),
      messages_(parts.messages),
      status_(parts.status),
      clears_console_(parts.clears_console) {
  connect_parts();
}

void KernelRuns::connect_parts() {
  const auto starts = [this](KernelWork work) { return [this, work] { start(work); }; };
  TunePane* tune = &results_->tune();
  connect(source_, &ProgramPane::submitted, this, starts(KernelWork::Run));
  connect(form_, &LaunchForm::submitted, this, starts(KernelWork::Run));
  connect(results_, &ResultTabs::check_requested, this, starts(KernelWork::Check));
  connect(&results_->profile(), &ProfilePane::profile_requested, this, starts(KernelWork::Profile));
  connect(&results_->compare(), &ComparePane::compare_requested, this, starts(KernelWork::Compare));
  connect(tune, &TunePane::tune_requested, this, starts(KernelWork::Tune));
  connect(tune, &TunePane::values_chosen, this, &KernelRuns::use_values);

  connect(jobs_, &KernelJobs::built, this, &KernelRuns::show_built);
  connect(jobs_, &KernelJobs::launched, this, [this](const std::shared_ptr<const PrintedText>& text) {
    launched_ = true;
    results_->printed().follow(text);
  });
  connect(jobs_, &KernelJobs::running_changed, &results_->printed(), &PrintedPane::stop_following);
  connect(jobs_, &KernelJobs::tuned, tune, [tune](const auto& so_far) { tune->show_result(so_far); });
  connect(jobs_, &KernelJobs::finished, this, &KernelRuns::show_outcome);
  connect(jobs_, &KernelJobs::failed, this, &KernelRuns::show_failure);
}

Launch KernelRuns::launch() const {
  Launch launch = form_->launch();
  launch.programs = source_->programs();
  return launch;
}

void KernelRuns::reset(const QString& opened_path) {
  opened_path_ = opened_path;
  results_->show_run({});
  results_->profile().reset();
  results_->tune().show_result({});
  results_->history().clear();
  results_->setCurrentIndex(ResultTabs::kValues);
  has_values_ = has_consent_ = false;
  for (auto* findings : {&build_findings_, &run_findings_, &check_findings_}) findings->clear();
  show_findings();
  messages_->clear();
  status_->clear();
}

void KernelRuns::start_if_harmless(KernelWork work) {
  for (const ProgramCode& program : source_->programs()) {
    const std::string risk = risk_of_building(program);
    if (risk.empty() || has_consent_) continue;
    status_->setText(tr("Not built."));
    messages_->show_message(theme::Tone::Warning, to_qt(risk.substr(0, 600)));
    messages_->add_button(work == KernelWork::Run ? tr("Run anyway") : tr("Build anyway"),
                          [this, work] { start(work); });
    return;
  }
  const bool had_consent = has_consent_;
  start(work);
  has_consent_ = had_consent;
}

void KernelRuns::start(KernelWork work) {
  KernelRequest request{work, launch(), results_->groups_to_check().toStdString()};
  const bool tunes = work == KernelWork::Sweep || work == KernelWork::Tune;
  if (tunes) results_->setCurrentIndex(ResultTabs::kTune);
  if (work == KernelWork::Profile) results_->setCurrentIndex(ResultTabs::kProfile);
  request.given = results_->profile().given();
  request.plan = sweep_plan(form_->current_step());
  if (work == KernelWork::Compare) results_->setCurrentIndex(ResultTabs::kCompare);
  try {
    if (work != KernelWork::Build) results_->compare().require_tolerance();
    if (work == KernelWork::Compare) request.compare = results_->compare().reference(request.launch);
    if (work == KernelWork::Tune) request.plan = results_->tune().plan(form_->current_step());
  } catch (const Error& error) {
    messages_->show_message(theme::Tone::Note, to_qt(error.what()));
    return;
  }
  work_ = work;
  started_programs_ = request.launch.programs;
  has_consent_ = true;
  launched_ = false;
  Q_EMIT starting();
  messages_->clear();
  const std::array doing{tr("Building…"),  tr("Running…"),   tr("Checking…"), tr("Sweeping…"),
                         tr("Comparing…"), tr("Profiling…"), tr("Tuning…")};
  status_->setText(doing.at(static_cast<std::size_t>(work)));
  if (tunes) {
    results_->tune().show_result({});
  } else if (work == KernelWork::Profile) {
    results_->profile().show_profile({});
  } else if (work != KernelWork::Build) {
    if (clears_console_->isChecked()) link_.session().console().clear();
    log(tr("--- run %1%2 ---").arg(++runs_).arg(work == KernelWork::Check ? tr(", a check") : QString()));
  }
  jobs_->start(request);
}

QString KernelRuns::routine() const { return to_qt(source_->programs().front().main.routine); }

void KernelRuns::log(const QString& text) {
  link_.session().console().write(LineKind::Build, "", routine().toStdString(), text.toStdString());
}

void KernelRuns::show_error(const QString& message) { messages_->show_error(sentence(message)); }

void KernelRuns::offer_check() {
  messages_->add_button(tr("Check"), [this] { start(KernelWork::Check); });
}

// Only another Check can tell that a fault is gone. After an edit its lines may have moved, so it is no
// longer marked.
void KernelRuns::show_findings(const QString& verdict) {
  std::vector<Finding> listed = build_findings_;
  const bool built = std::ranges::all_of(build_findings_, &Finding::warning);
  listed.insert(built ? listed.begin() : listed.end(), run_findings_.begin(), run_findings_.end());
  const bool current = checked_programs_ == started_programs_;
  if (current)
    listed.insert(built ? listed.begin() : listed.end(), check_findings_.begin(), check_findings_.end());
  const std::string folder = source_->programs().front().main.folder / "";
  const auto shorten = [&](Finding& finding) {
    if (finding.location.file.starts_with(folder)) finding.location.file.erase(0, folder.size());
  };
  std::ranges::for_each(listed, shorten);
  source_->mark(listed);
  for (Finding finding : current ? std::vector<Finding>() : check_findings_) {
    finding.message += tr("; found before your last edit, so check again").toStdString();
    finding.warning = true;
    shorten(listed.emplace_back(std::move(finding)));
  }
  results_->show_findings(listed, routine(), verdict);
}

void KernelRuns::show_built(const std::vector<ProgramOutline>& outlines,
                            const std::vector<ProgramCode>& programs) {
  build_findings_.clear();
  run_findings_.clear();
  for (std::size_t index = 0; index < outlines.size(); ++index)
    std::ranges::move(findings_of_build(outlines[index].build_log, programs, index),
                      std::back_inserter(build_findings_));
  show_findings();
}

void KernelRuns::show_outcome(const KernelOutcome& outcome) {
  if (outcome.tuning) {
    results_->tune().show_result(outcome.tuning, true);
    status_->setText(tr("%1 %2 on %3")
                         .arg(outcome.work == KernelWork::Sweep ? tr("Swept") : tr("Tuned"),
                              to_qt(outcome.tuning->kernel), to_qt(outcome.tuning->device)));
    return;
  }
  if (outcome.profile) {
    results_->profile().show_profile(outcome.profile);
    run_findings_ = access_findings(*outcome.profile);
    show_findings();
    status_->setText(tr("Profiled on %1").arg(to_qt(outcome.profile->device)));
    return;
  }
  if (outcome.work == KernelWork::Build) {
    status_->setText(tr("Built. Press Run (F5)."));
    if (build_findings_.empty() && check_findings_.empty() &&
        results_->currentIndex() == ResultTabs::kProblems) {
      results_->setCurrentIndex(ResultTabs::kValues);
    }
    return;
  }
  const RunResult& run = *outcome.run;
  const bool checked = outcome.work == KernelWork::Check;
  has_values_ = !run.arrays.empty();
  std::vector<std::filesystem::path> inputs = outcome.inputs;
  inputs.emplace_back(opened_path_.toStdString());
  results_->values().protect(std::move(inputs));
  results_->show_run(outcome.run);
  if (!checked) results_->history().add(outcome.launch, outcome.run);
  (checked ? check_findings_ : run_findings_) = run.findings;
  if (checked) checked_programs_ = started_programs_;
  QString verdict = run.simulated
                        ? tr("Oclgrind saw no race, bad access, uninitialised value or divergent barrier")
                        : tr("Nothing was written next to a buffer");
  verdict += run.coverage.empty() ? tr(" in this launch.") : tr(", but %1.").arg(to_qt(run.coverage));
  show_findings(checked ? verdict : QString());
  status_->setText(summary_of(run, checked));
  if (!checked && run.arrays.empty() && run.printed_lines > 0)
    results_->setCurrentIndex(ResultTabs::kPrinted);
  const int tab = results_->currentIndex();
  if (checked) {
    results_->setCurrentIndex(ResultTabs::kProblems);
    if (!run.findings.empty()) results_->activate_next_finding();
  } else if (outcome.work == KernelWork::Run && tab >= ResultTabs::kProblems && tab <= ResultTabs::kTune) {
    results_->setCurrentIndex(results_->last_output_tab());
  }
  show_verdicts(run, checked);
  if (run.printed_lines > 0) Q_EMIT console_wanted();
}

void KernelRuns::use_values(const Texts& values, std::size_t step) {
  if (step >= launch().steps.size()) return;
  const Launch tuned = with_values(launch(), values, step);
  for (std::size_t index = 0; index < tuned.programs.size(); ++index)
    source_->set_options(index, tuned.programs[index].main.options);
  form_->set_local_size(step, to_qt(tuned.steps[step].local));
  if (!jobs_->is_running()) start(KernelWork::Build);
}

void KernelRuns::show_verdicts(const RunResult& run, bool checked) {
  QStringList lines;
  theme::Tone tone = theme::Tone::Success;
  const auto say = [&](theme::Tone its_tone, const QString& text) {
    tone = std::max(tone, its_tone);
    lines << text;
  };
  if (!checked && !run.findings.empty())
    say(theme::Tone::Error, sentence(to_qt(run.findings.front().message)));
  for (const auto* comparison : {&run.captured, &run.expected, &run.compared}) {
    if (!*comparison) continue;
    const bool matches = (*comparison)->matches();
    say(matches                       ? theme::Tone::Success
        : comparison == &run.captured ? theme::Tone::Warning
                                      : theme::Tone::Error,
        (matches ? tr("The outputs match %1.") : tr("The outputs differ from %1; see Compare."))
            .arg(to_qt((*comparison)->reference)));
    for (const std::string& caveat : (*comparison)->caveats)
      say(theme::Tone::Warning, tr("But %1.").arg(to_qt(caveat)));
  }
  for (const std::string& name : run.varying)
    say(theme::Tone::Warning, tr("%1 varies from run to run.").arg(to_qt(name)));
  if (!run.coverage.empty()) say(theme::Tone::Warning, sentence(to_qt(run.coverage)) + '.');
  for (const std::string& warning : run.warnings) say(theme::Tone::Warning, to_qt(warning));
  if (!lines.isEmpty()) messages_->show_message(tone, lines.mid(0, 6).join('\n'));
  if (!checked && (!run.findings.empty() || !run.varying.empty())) offer_check();
}

void KernelRuns::show_failure(const Failure& failure) {
  const QString ending = failure.cancelled                     ? tr("Stopped.")
                         : failure.as<BuildError>() != nullptr ? tr("The build failed.")
                                                               : tr("Failed.");
  status_->setText(has_values_ ? tr("%1 The values are from an earlier run.").arg(ending) : ending);
  if (const auto* error = failure.as<ProgramBuildError>()) {
    show_build_error(*error);
  } else if (launched_ && (failure.cancelled || failure.as<KernelFailure>() != nullptr)) {
    show_unfinished_run(failure);
  } else if (failure.cancelled) {
    messages_->show_message(theme::Tone::Note, work_ > KernelWork::Check ? tr("The work was stopped.")
                                                                         : tr("The build was stopped."));
  } else {
    show_error(failure.message.section('\n', 0, 3));
  }
  if (!failure.cancelled) Q_EMIT failed(failure.message);
}

void KernelRuns::show_build_error(const ProgramBuildError& error) {
  build_findings_ = findings_of_build(error.log(), started_programs_, error.program);
  run_findings_.clear();
  std::ranges::stable_partition(build_findings_, [](const Finding& finding) { return !finding.warning; });
  show_findings();
  if (build_findings_.empty() || build_findings_.front().warning) {
    show_error(to_qt(error.what()).section('\n', 0, 3));
  } else {
    messages_->show_error(results_->first_finding());
    results_->setCurrentIndex(ResultTabs::kProblems);
    results_->activate_next_finding();
  }
  Q_EMIT console_wanted();
}

// The kernel started, and then crashed, timed out or was stopped.
void KernelRuns::show_unfinished_run(const Failure& failure) {
  const QString ending =
      failure.cancelled ? tr("the kernel was stopped") : failure.message.section('\n', 0, 0);
  log(ending);
  const bool check_helps = work_ == KernelWork::Run && find_oclgrind();
  QString message = sentence(ending) + '.';
  if (work_ == KernelWork::Run && started_programs_.front().main.source.find("printf") != std::string::npos) {
    message += tr(" Drivers hold printf back until the work ends, so lines may be missing.");
    if (check_helps) message += tr(" Check shows each line as it comes.");
  }
  messages_->show_message(failure.cancelled ? theme::Tone::Note : theme::Tone::Error, message);
  if (check_helps) offer_check();

  const auto* crash = failure.as<KernelFailure>();
  if (crash != nullptr && !crash->findings.empty()) {
    check_findings_ = crash->findings;
    checked_programs_ = started_programs_;
    show_findings();
    results_->setCurrentIndex(ResultTabs::kProblems);
    results_->activate_next_finding();
  } else if (results_->printed().lines() > 0) {
    results_->setCurrentIndex(ResultTabs::kPrinted);
  }
}

}  // namespace clscope
