#include "ui/panels/kernel/kernel_page.h"

#include <QAction>
#include <QBoxLayout>
#include <QDateTime>
#include <QFileDialog>
#include <QLabel>
#include <QSettings>
#include <QSplitter>
#include <QToolButton>

#include "engine/cache/build_identity.h"
#include "engine/system/files/paths.h"
#include "engine/workbench/files/launch_file.h"
#include "engine/workbench/files/samples.h"
#include "engine/workbench/files/source_file.h"
#include "ui/device_choice.h"
#include "ui/panels/kernel/compare_pane.h"
#include "ui/panels/kernel/draft_bar.h"
#include "ui/panels/kernel/kernel_runs.h"
#include "ui/panels/kernel/kernel_toolbar.h"
#include "ui/panels/kernel/launch_form.h"
#include "ui/panels/kernel/result_tabs.h"
#include "ui/panels/kernel/values_pane.h"
#include "ui/panels/tune/tune_pane.h"
#include "ui/widgets/code_editor.h"
#include "ui/widgets/message_bar.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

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
      drafts_(new DraftBar),
      splitter_(new QSplitter),
      toolbar_(new KernelToolbar),
      status_(theme::plain_label()),
      route_(theme::caption()),
      runs_(new KernelRuns(link, jobs_,
                           {source_, form_, results_, messages_, status_, toolbar_->clears_console}, this)) {
  messages_->setObjectName("run messages");
  make_layout();
  connect_toolbar();
  connect_drafts();
  connect_parts();
  load({samples().front().launch, tr("sample")});
  show_route();
}

void KernelPage::make_layout() {
  splitter_->setChildrenCollapsible(false);
  splitter_->addWidget(source_);
  splitter_->addWidget(form_);
  splitter_->addWidget(results_);
  splitter_->setStretchFactor(0, 1);
  splitter_->setStretchFactor(2, 1);
  splitter_->setSizes({500, 250, 510});
  auto* footer = new QHBoxLayout;
  status_->setAccessibleName(tr("Last run"));
  status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  route_->setAccessibleName(tr("Route of printf"));
  route_->setWordWrap(false);
  footer->addWidget(status_, 1);
  footer->addWidget(route_);
  auto* show_build = new QToolButton;
  show_build->setDefaultAction(toolbar_->show_build);
  show_build->setAutoRaise(true);
  footer->addWidget(show_build);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(theme::kMargin, theme::kMargin, theme::kMargin, 2);
  layout->setSpacing(theme::kSpacing);
  layout->addWidget(toolbar_);
  layout->addWidget(drafts_);
  layout->addWidget(splitter_, 1);
  layout->addWidget(messages_);  // below, so that the line being edited does not move
  layout->addLayout(footer);
  setFocusProxy(source_);
}

void KernelPage::show_title() {
  toolbar_->use_in_program->setEnabled(opened_.launch.origin.has_value());
  const SourcePane& pane = source_->current();
  QStringList notes;
  if (!QFileInfo(pane.title()).isAbsolute() && !opened_.origin.isEmpty()) notes << opened_.origin;
  if (pane.document().file.empty() && !opened_.path.isEmpty()) notes << tr("in %1").arg(opened_.path);
  if (pane.editor().is_modified()) notes << tr("unsaved");
  const QString whole = pane.title() + (notes.isEmpty() ? "" : " (" + notes.join(", ") + ")");
  // A path says most at its ends, and "launch 1 of a capture" at its start.
  const Qt::TextElideMode cut = notes == QStringList{opened_.origin} ? Qt::ElideRight : Qt::ElideMiddle;
  toolbar_->show_title(whole, cut);
}

void KernelPage::connect_toolbar() {
  const auto on = [this](QAction* action, const std::function<void()>& work) {
    connect(action, &QAction::triggered, this, work);
  };
  on(toolbar_->save, [this] { source_->current().save(); });
  on(toolbar_->save_as, [this] { source_->current().save_as(); });
  on(toolbar_->save_launch, [this] { ask_to_save_launch(); });
  on(toolbar_->new_kernel, [this] { open_launch({.programs = {{{.routine = "untitled.cl"}}}}, tr("new")); });
  on(toolbar_->stop, [this] { jobs_->stop(); });
  on(toolbar_->use_in_program, [this] { use_in_program(); });
  on(toolbar_->fit, [this] { Q_EMIT fit_wanted(); });
  on(toolbar_->show_build, [this] { Q_EMIT program_activated(runs_->routine()); });
  on(toolbar_->find, [this] { source_->current().editor().show_find(); });
  on(toolbar_->comment, [this] { source_->current().editor().toggle_comment(); });
  on(toolbar_->next_problem, [this] { results_->activate_next_finding(); });
  addAction(toolbar_->find);
  connect(toolbar_, &KernelToolbar::work_wanted, runs_, &KernelRuns::start);
  connect(toolbar_, &KernelToolbar::sample_chosen, this,
          [this](const Launch& sample) { open_launch(sample, tr("sample")); });
  connect(jobs_, &KernelJobs::running_changed, toolbar_->stop, &QAction::setEnabled);
}

void KernelPage::connect_drafts() {
  const auto keep = [this] {
    if (source_->is_modified()) drafts_->keep(launch());
  };
  draft_timer_.setSingleShot(true);
  draft_timer_.setInterval(500);
  connect(&draft_timer_, &QTimer::timeout, this, keep);
  // A kernel can take the display, and so this window, down with it.
  connect(runs_, &KernelRuns::starting, this, keep);
  connect(source_, &ProgramPane::text_changed, this, [this] {
    if (!draft_timer_.isActive()) draft_timer_.start();
  });
  connect(source_, &ProgramPane::title_changed, this, [this] {
    if (!source_->is_modified()) drafts_->discard();
  });
  connect(drafts_, &DraftBar::keeping_failed, this, &Page::status_message);
  connect(drafts_, &DraftBar::offered, this, [this] {
    Q_EMIT status_message(tr("Unsaved kernel text was recovered; see the Kernel page"));
    Q_EMIT attention_wanted();
  });
  connect(drafts_, &DraftBar::restore_wanted, this, [this](const Launch& draft) {
    if (!source_->confirm_discard()) return drafts_->offer_orphan();
    open([draft] { return Opened{.launch = draft, .unsaved = true, .as_it_is = true}; });
  });
}

void KernelPage::connect_parts() {
  const auto note_saved = [this](const QString& path) { Q_EMIT status_message(tr("Saved %1").arg(path)); };
  const auto query = [this](const QString& path) { Q_EMIT open_requested({path}); };
  connect(source_, &ProgramPane::saved, this, note_saved);
  connect(source_, &ProgramPane::saved, this, &Page::file_opened);
  connect(source_, &ProgramPane::reloaded, this, [this](const QString& title) {
    Q_EMIT status_message(tr("Reloaded %1, which changed on disk").arg(title));
    if (!jobs_->is_running()) build_if_harmless();
  });
  connect(source_, &ProgramPane::build_wanted, this, [this] { build_if_harmless(); });
  connect(source_, &ProgramPane::title_changed, this, &KernelPage::show_title);

  ComparePane* compare = &results_->compare();
  connect(form_, &LaunchForm::kernel_changed, this,
          [this, compare] { compare->set_outputs(form_->outputs(), form_->launch().expected); });
  connect(form_, &LaunchForm::kernel_chosen, source_, &ProgramPane::show_kernel);
  connect(form_, &LaunchForm::columns_wanted, jobs_, &KernelJobs::list_columns);
  connect(results_, &ResultTabs::location_activated, source_, &ProgramPane::go_to);
  connect(&results_->tune(), &TunePane::table_saved, this, query);
  connect(compare, &ComparePane::expected_changed, form_, &LaunchForm::set_expected);
  connect(compare, &ComparePane::tolerance_changed, form_, &LaunchForm::set_tolerance);
  connect(&results_->values(), &ValuesPane::table_saved, this, query);
  connect(&results_->values(), &ValuesPane::exported, this, note_saved);
  connect(&results_->values(), &ValuesPane::export_failed, messages_, &MessageBar::show_error);

  connect(runs_, &KernelRuns::starting, this, [this] { needs_build_ = false; });
  connect(runs_, &KernelRuns::console_wanted, this, &KernelPage::console_wanted);
  connect(runs_, &KernelRuns::failed, this, &Page::failed);
  connect(jobs_, &KernelJobs::built, this, &KernelPage::renew_form);
  connect(jobs_, &KernelJobs::columns_listed, form_, &LaunchForm::set_loaded_columns);
  connect(jobs_, &KernelJobs::launch_saved, this,
          [this](const QString&, const Launch& saved) { source_->mark_saved_in_launch(saved.programs); });
  connect(jobs_, &KernelJobs::launch_saved, this, note_saved);
  connect(jobs_, &KernelJobs::launch_saved, this, &Page::file_opened);
  connect(jobs_, &KernelJobs::save_failed, messages_, &MessageBar::show_error);
  connect(&link_.devices(), &DeviceChoice::active_changed, this, &KernelPage::show_route);
}

Launch KernelPage::launch() const { return runs_->launch(); }
QList<QAction*> KernelPage::file_actions() const { return toolbar_->file_actions(); }
QList<QAction*> KernelPage::page_actions() const { return toolbar_->page_actions(); }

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
        runs_->show_error(failure.message);
        Q_EMIT failed(messages_->text());
      });
}

void KernelPage::load(Opened opened) {
  jobs_->abandon();
  if (form_as_loaded_) remember_form(forms_);
  source_->load(opened.launch.programs, std::exchange(opened.saved, {}), opened.unsaved);
  opened_ = std::move(opened);
  show_title();
  runs_->reset(opened_.path);
  toolbar_->show_build->setEnabled(false);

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
    drafts_->keep(launch());
    drafts_->drop_orphan();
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
  runs_->start_if_harmless(run ? KernelWork::Run : KernelWork::Build);
}

void KernelPage::renew_form(const std::vector<ProgramOutline>& outlines,
                            const std::vector<ProgramCode>& programs) {
  const bool is_first = form_->outlines().empty();
  const bool is_unedited = FormMemory::same_form(launch(), form_as_loaded_.value());
  form_->set_outlines(outlines, programs);
  if (is_unedited) form_as_loaded_ = launch();  // which now has its kernels' and arguments' names
  const LaunchStep step = form_->launch().steps.at(form_->current_step());
  if (is_first && !opened_.launch.steps.front().kernel.empty() && !source_->is_modified() &&
      outlines.at(step.program).kernels.size() > 1)
    source_->show_kernel(step.program, to_qt(step.kernel));
  // The cache keeps no other kind.
  toolbar_->show_build->setEnabled(programs.front().form == ProgramForm::Source &&
                                   !programs.front().link_options);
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
  settings.setValue("clears_console", toolbar_->clears_console->isChecked());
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
  toolbar_->clears_console->setChecked(settings.value("clears_console").toBool());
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
  drafts_->offer_orphan();
}

bool KernelPage::confirm_close() {
  if (!source_->confirm_discard()) return false;
  draft_timer_.stop();
  drafts_->discard();
  jobs_->stop();
  return true;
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
