#include "ui/panels/kernel/kernel_page.h"

#include <QAction>
#include <QDateTime>
#include <QFileDialog>
#include <QLabel>
#include <QSettings>
#include <QSplitter>

#include "engine/cache/build_identity.h"
#include "engine/system/paths.h"
#include "engine/workbench/files/launch_file.h"
#include "engine/workbench/files/samples.h"
#include "engine/workbench/files/source_file.h"
#include "ui/device_choice.h"
#include "ui/panels/kernel/compare_pane.h"
#include "ui/panels/kernel/history_pane.h"
#include "ui/panels/kernel/kernel_jobs.h"
#include "ui/panels/kernel/launch_form.h"
#include "ui/panels/kernel/result_tabs.h"
#include "ui/panels/profile/profile_pane.h"
#include "ui/panels/tune/tune_pane.h"
#include "ui/widgets/message_bar.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

// Beyond this, a draft keeps the text without the launch's data, since it is written while the user types.
constexpr std::size_t kMostDraftData = 2 << 20;

bool is_launch_file(const QString& path) {
  return path.endsWith(to_qt(kLaunchExtension), Qt::CaseInsensitive);
}

}  // namespace

KernelPage::KernelPage(EngineLink& link, QWidget* parent)
    : Page(parent),
      link_(link),
      jobs_(new KernelJobs(link, this)),
      source_(new ProgramPane(link)),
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
  load({samples().front().launch, tr("sample")});
  show_route();
}

Launch KernelPage::launch() const {
  Launch launch = form_->launch();
  launch.programs = source_->programs();
  return launch;
}

QString KernelPage::memory_key() const {
  if (is_launch_file(opened_.path)) return opened_.path;
  const std::filesystem::path file = source_->programs().front().file;
  const ProgramSource& first = opened_.launch.programs.front().main;
  return file.empty() ? opened_.origin + ": " + to_qt(first.routine + " " + digest(first.source))
                      : to_qt(file.native());
}

void KernelPage::open(const std::function<Opened()>& read,
                      const std::function<void(const QString&)>& on_failure) {
  link_.run(
      this, {.tag = "kernel open", .aside = true},
      [read](Session&, const Progress&) {
        Opened opened = read();
        opened.saved = saved_sources_of(opened.launch.programs);
        return opened;
      },
      [this](Opened opened) { load(std::move(opened)); },
      [this, on_failure](const Failure& failure) {
        if (on_failure) return on_failure(failure.message);
        show_error(failure.message);
        Q_EMIT failed(messages_->text());
      });
}

void KernelPage::load(Opened opened) {
  jobs_->abandon();
  if (form_as_loaded_) remember_form(forms_);
  source_->load(opened.launch.programs, std::exchange(opened.saved, {}), opened.unsaved);
  opened_ = std::move(opened);
  show_title();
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

  // A launch says what its form holds, so there the earlier typing is only offered.
  const Launch& given = opened_.launch;
  const auto typed = opened_.as_it_is ? std::nullopt : forms_.recall(memory_key(), given);
  const bool has_own_form = is_launch_file(opened_.path) || given.origin;
  load_form(typed && !has_own_form ? *typed : given);
  if (typed && has_own_form) {
    MessageBar& notices = source_->current().notices();
    if (notices.text().isEmpty())
      notices.show_message(theme::Tone::Note, tr("You had other values in this launch's form."));
    notices.add_button(tr("Use my values"), [this, form = *typed] {
      load_form(form);
      build_if_harmless();
    });
  }
  needs_build_ = !given.programs.front().main.source.empty();
  if (needs_build_ && (isVisible() || opened_.run)) build_if_harmless(opened_.run);
  if (!opened_.path.isEmpty() && !opened_.as_it_is) Q_EMIT file_opened(opened_.path);
  if (opened_.unsaved) {
    keep_draft();
    draft_thread_.start([this] { drafts_.discard_orphan(); });
    offer_recovery();
  }
}

void KernelPage::load_form(const Launch& launch) {
  for (std::size_t index = 0; index < launch.programs.size(); ++index)
    source_->set_options(index, launch.programs[index].main.options);
  results_->compare().set_tolerance(launch.tolerance);
  form_->set_launch(launch);
  form_as_loaded_ = this->launch();
}

// Only what was edited, so that a launch's own values are not offered back to it.
void KernelPage::remember_form(FormMemory& forms) const {
  const Launch& loaded = form_as_loaded_.value();
  if (!FormMemory::same_form(launch(), loaded)) forms.remember(memory_key(), launch());
}

void KernelPage::build_if_harmless(bool run) {
  needs_build_ = false;
  const KernelWork work = run ? KernelWork::Run : KernelWork::Build;
  for (const ProgramCode& program : source_->programs()) {
    const std::string risk = risk_of_building(program);
    if (risk.empty() || has_consent_) continue;
    status_->setText(tr("Not built."));
    messages_->show_message(theme::Tone::Warning, to_qt(risk.substr(0, 600)));
    messages_->add_button(run ? tr("Run anyway") : tr("Build anyway"), [this, work] { start(work); });
    return;
  }
  const bool had_consent = has_consent_;
  start(work);
  has_consent_ = had_consent;
}

void KernelPage::showEvent(QShowEvent* event) {
  Page::showEvent(event);
  if (needs_build_) build_if_harmless();
}

void KernelPage::hideEvent(QHideEvent* event) {
  Page::hideEvent(event);
  if (window()->isVisible()) jobs_->store_binaries();  // for the Cache page to show
}

void KernelPage::open_program(const ProgramSource& program) {
  if (!source_->confirm_discard()) return;
  needs_build_ = false;
  open([program] {
    Opened opened{.launch = {.programs = {{program}}}, .as_it_is = true};
    const std::filesystem::path file = program.folder / std::filesystem::path(program.routine).filename();
    if (!program.folder.empty() && file_holds(file, program.source)) {
      opened.launch.programs[0].file = file;
      opened.as_it_is = !program.options.empty();
    } else {
      opened.origin = tr("copy from the cache");
    }
    return opened;
  });
}

void KernelPage::open_launch(const Launch& launch, const QString& origin, bool run) {
  if (!source_->confirm_discard()) return;
  needs_build_ = false;
  open([opened = Opened{.launch = launch, .origin = origin, .run = run}] { return opened; });
}

bool KernelPage::claims_file(const QString& path, const QByteArray& head) const {
  const QString suffix = "." + QFileInfo(path).suffix().toLower();
  if (is_launch_file(path) ||
      QStringList{".cl", ".ocl", ".clh", ".opencl", ".h", ".c", ".spv", ".clbin", ".ptx"}.contains(suffix))
    return true;
  return head.startsWith("poclbin") || ((suffix == "." || suffix == ".txt") && head.contains("kernel void"));
}

// Several sources are one program, joined in their order.
void KernelPage::open_files(const QStringList& paths) {
  if (!source_->confirm_discard()) return;
  const auto launch_file = std::ranges::find_if(paths, is_launch_file);
  const QStringList files = launch_file == paths.end() ? paths : QStringList{*launch_file};
  needs_build_ = false;
  open([files] {
    Opened opened{
        clscope::open_launch(files.back().toStdString()), {}, QFileInfo(files.back()).absoluteFilePath()};
    for (const QString& other : files.first(files.size() - 1))
      opened.launch.programs[0].others.push_back(open_source_unit(other.toStdString()));
    return opened;
  });
  if (files.size() < paths.size()) Q_EMIT status_message(tr("The page holds one launch at a time"));
}

void KernelPage::ask_to_save_launch() {
  const ProgramCode first = source_->programs().front();
  std::filesystem::path beside =
      first.file.empty() ? std::filesystem::path(first.main.routine).filename() : first.file;
  const QString suggestion = is_launch_file(opened_.path)
                                 ? opened_.path
                                 : to_qt(beside.replace_extension(kLaunchExtension).native());
  const QString extension = to_qt(kLaunchExtension);
  const QString whole = tr("Launch with its sources and data inside (*%1)").arg(extension);
  QFileDialog dialog(this, tr("Save the launch"), suggestion,
                     tr("Launch that refers to its files (*%1);;").arg(extension) + whole);
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix(extension.mid(1));
  if (dialog.exec() == QDialog::Accepted)
    save_launch(dialog.selectedFiles().front(), dialog.selectedNameFilter() == whole);
}

void KernelPage::save_launch(const QString& path, bool self_contained) {
  jobs_->save_launch(launch(), form_->outlines(), path, self_contained);
}

void KernelPage::use_in_program() {
  const QString name =
      QStringLiteral("kernel-%1.cllaunch").arg(QDateTime::currentDateTime().toString("yyyyMMdd-HHmmss"));
  link_.run(
      this, {.aside = true},
      [name](Session&, const Progress&) {
        create_private_folder(state_folder() / "captures");
        return to_qt((state_folder() / "captures").string()) + '/' + name;
      },
      [this](const QString& path) {
        connect(
            jobs_, &KernelJobs::launch_saved, this,
            [this, path](const QString& saved) {
              if (saved == path) Q_EMIT use_wanted(path);
            },
            Qt::SingleShotConnection);
        save_launch(path, true);
      });
}

bool KernelPage::show_location(const QString& file, int line, int column, const QString& routine_name) {
  const std::vector<ProgramCode> programs = source_->programs();
  if (std::ranges::none_of(programs,
                           [&](const auto& code) { return to_qt(code.main.routine) == routine_name; }))
    return false;
  source_->go_to(file.isEmpty() ? routine_name : to_qt(header_name_of(file.toStdString())), line, column);
  return true;
}

bool KernelPage::is_busy() const { return jobs_->is_running(); }

void KernelPage::save_state(QSettings& settings) const {
  settings.setValue("splitter", splitter_->saveState());
  settings.setValue("clears_console", clears_console_->isChecked());
  const Launch last = launch();
  FormMemory forms = forms_;
  remember_form(forms);
  forms.save(settings);
  // Only a file is reopened, and as it then is on disk.
  const bool has_file = !last.programs.front().file.empty() && !source_->is_modified() && last.data.empty();
  settings.setValue("launch", has_file ? to_qt(launch_json(last, "/")) : QString());
  settings.setValue("file", is_launch_file(opened_.path) ? opened_.path : QString());
}

void KernelPage::restore_state(QSettings& settings) {
  splitter_->restoreState(settings.value("splitter").toByteArray());
  clears_console_->setChecked(settings.value("clears_console").toBool());
  forms_.restore(settings);
  const std::string last = settings.value("launch").toString().toStdString();
  const QString file = settings.value("file").toString();
  if (!last.empty() || !file.isEmpty()) {
    needs_build_ = false;
    open(
        [last, file] {
          return Opened{
              .launch = last.empty() ? clscope::open_launch(file.toStdString()) : launch_from_json(last, "/"),
              .path = file,
              .as_it_is = !last.empty()};
        },
        [this](const QString& message) {
          status_->setText(tr("The last kernel was not reopened: %1").arg(message));
        });
  } else if (const auto typed = forms_.recall(memory_key(), opened_.launch)) {
    load_form(*typed);
  }
  offer_recovery();
}

bool KernelPage::confirm_close() {
  if (!source_->confirm_discard()) return false;
  draft_timer_.stop();
  draft_thread_.start([this] { drafts_.discard(); });
  jobs_->stop();
  return true;
}

void KernelPage::keep_draft() {
  if (!source_->is_modified()) return;
  Launch draft = launch();
  std::size_t bytes = 0;
  std::erase_if(draft.data,
                [&](const auto& entry) { return (bytes += entry.second.size()) > kMostDraftData; });
  draft_thread_.start([this, draft = std::move(draft)] {
    try {
      drafts_.keep(draft);
    } catch (const Error& error) {
      const QString message = tr("Unsaved text cannot be kept against a crash: %1").arg(to_qt(error.what()));
      QMetaObject::invokeMethod(this, [this, message] { Q_EMIT status_message(message); });
    }
  });
}

void KernelPage::offer_recovery() {
  draft_thread_.start([this] {
    if (std::optional<Launch> draft = drafts_.claim_orphan())
      QMetaObject::invokeMethod(this, [this, draft = std::move(*draft)] { offer_draft(draft); });
  });
}

void KernelPage::offer_draft(const Launch& draft) {
  const ProgramCode& first = draft.programs.front();
  recovery_->show_message(theme::Tone::Warning,
                          tr("clscope ended with unsaved changes to %1.")
                              .arg(to_qt(first.file.empty() ? first.main.routine : first.file.native())));
  recovery_->add_button(tr("Restore"), [this, launch = draft] {
    if (!source_->confirm_discard()) return offer_recovery();
    open([launch] { return Opened{.launch = launch, .unsaved = true, .as_it_is = true}; });
  });
  recovery_->add_button(tr("Discard"), [this] {
    draft_thread_.start([this] { drafts_.discard_orphan(); });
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
