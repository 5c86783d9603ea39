// The Kernel page's actions and widgets, and the connections between its parts.
#include <QAction>
#include <QBoxLayout>
#include <QEvent>
#include <QFileInfo>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QSplitter>

#include "engine/workbench/files/samples.h"
#include "ui/device_choice.h"
#include "ui/panels/kernel/compare_pane.h"
#include "ui/panels/kernel/kernel_jobs.h"
#include "ui/panels/kernel/kernel_page.h"
#include "ui/panels/kernel/launch_form.h"
#include "ui/panels/kernel/printed_pane.h"
#include "ui/panels/kernel/result_tabs.h"
#include "ui/panels/kernel/values_pane.h"
#include "ui/panels/profile/profile_pane.h"
#include "ui/panels/tune/tune_pane.h"
#include "ui/widgets/action_button.h"
#include "ui/widgets/code_editor.h"
#include "ui/widgets/message_bar.h"
#include "ui/widgets/units.h"

namespace clscope {

void KernelPage::make_actions() {
  const auto action = [this](const QString& text, const QKeySequence& keys, const QString& tip,
                             const std::function<void()>& work) {
    auto* made = new QAction(text, this);
    made->setShortcut(keys);
    made->setToolTip(keys.isEmpty() ? tip : tip + " (" + keys.toString(QKeySequence::NativeText) + ")");
    connect(made, &QAction::triggered, this, work);
    return made;
  };
  const auto starts = [this](KernelWork work) { return [this, work] { start(work); }; };
  file_actions_ = {action(tr("&Save kernel"), QKeySequence::Save, tr("Save the source"),
                          [this] { source_->current().save(); }),
                   action(tr("Save kernel &as…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S,
                          tr("Save the source under a new name"), [this] { source_->current().save_as(); }),
                   action(tr("Save &launch…"), {},
                          tr("Save the sizes and arguments, to open here or to give to clscope-cli run"),
                          [this] { ask_to_save_launch(); }),
                   action(tr("&New kernel"), QKeySequence::New, tr("Start an empty source"),
                          [this] { open_launch({.programs = {{{.routine = "untitled.cl"}}}}, tr("new")); })};
  file_actions_[0]->setIconText(tr("Save"));
  file_actions_[2]->setIconText(tr("Save launch…"));

  QAction* run = action(tr("&Run"), Qt::Key_F5, tr("Build and run the kernel in a child process"),
                        starts(KernelWork::Run));
  run->setShortcuts({Qt::Key_F5, Qt::CTRL | Qt::Key_Return});
  QAction* stop =
      action(tr("S&top"), Qt::SHIFT | Qt::Key_F5, tr("End the child process"), [this] { jobs_->stop(); });
  stop->setEnabled(false);
  connect(jobs_, &KernelJobs::running_changed, stop, &QAction::setEnabled);
  button_actions_ = {
      run,
      stop,
      action(tr("&Check"), Qt::Key_F6,
             tr("Look for races, bad accesses and uninitialised values with Oclgrind"),
             starts(KernelWork::Check)),
      action(tr("&Profile"), Qt::Key_F4, tr("Count its bytes and operations, and see what bounds it"),
             starts(KernelWork::Profile)),
      action(tr("T&une"), Qt::SHIFT | Qt::Key_F7, tr("Find the fastest macros and work-group size"),
             starts(KernelWork::Tune)),
      action(tr("S&weep"), Qt::Key_F7, tr("Time the legal work-group sizes"), starts(KernelWork::Sweep)),
      action(tr("Co&mpare"), Qt::Key_F9,
             tr("Compare the outputs with another device's or with expected values"),
             starts(KernelWork::Compare))};
  QAction* find = action(tr("&Find…"), QKeySequence::Find, tr("Find in the source"),
                         [this] { source_->current().editor().show_find(); });
  find->setShortcutContext(Qt::WidgetWithChildrenShortcut);  // the console has a search of its own
  addAction(find);
  use_ = action(tr("&Use in the program…"), {},
                tr("Record the captured program again, with this kernel in place of its own"),
                [this] { use_in_program(); });
  use_->setIconText(tr("Use in the program…"));
  use_->setEnabled(false);
  clears_console_ = action(tr("C&lear console before each run"), {}, {}, [] {});
  clears_console_->setCheckable(true);
  page_actions_ =
      button_actions_ +
      QList<QAction*>{action(tr("&Build"), Qt::CTRL | Qt::Key_B,
                             tr("Build without running, and renew the form"), starts(KernelWork::Build)),
                      use_,
                      action(tr("Will it run on other &devices?"), {},
                             tr("Hold this launch against each device of the Devices page"),
                             [this] { Q_EMIT fit_wanted(); }),
                      nullptr,
                      find,
                      action(tr("C&omment lines out or in"), Qt::CTRL | Qt::Key_Slash,
                             tr("Put // before the selected lines, or take it away"),
                             [this] { source_->current().editor().toggle_comment(); }),
                      action(tr("&Next problem"), Qt::Key_F8, tr("Go to the next problem's line"),
                             [this] { results_->activate_next_finding(); }),
                      nullptr,
                      clears_console_};
}

QMenu* KernelPage::make_samples_menu() {
  auto* menu = new QMenu(tr("Samples"), this);
  for (const KernelSample& sample : samples()) {
    menu->addAction(to_qt(sample.title), this,
                    [this, launch = sample.launch] { open_launch(launch, tr("sample")); });
  }
  return menu;
}

QLayout* KernelPage::make_button_row() {
  auto* row = new QHBoxLayout;
  auto* sample_button = new QPushButton(tr("Samples"));
  sample_button->setToolTip(tr("Open a kernel that runs as it is"));
  sample_button->setMenu(make_samples_menu());
  row->addWidget(sample_button);
  row->addWidget(button_for(file_actions_[0]));
  row->addWidget(button_for(file_actions_[2]));
  QPushButton* use_button = button_for(use_);
  use_button->hide();
  connect(use_, &QAction::enabledChanged, use_button, &QWidget::setVisible);
  row->addWidget(use_button);
  row->addSpacing(theme::kSpacing);
  title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  title_->setAccessibleName(tr("Open source"));
  title_->installEventFilter(this);
  row->addWidget(title_, 1);
  for (QAction* action : button_actions_) {
    QPushButton* button = button_for(action);
    button->setDefault(action == button_actions_.front());
    row->addWidget(button);
  }
  return row;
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
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(theme::kMargin, theme::kMargin, theme::kMargin, 2);
  layout->setSpacing(theme::kSpacing);
  layout->addLayout(make_button_row());
  layout->addWidget(recovery_);
  layout->addWidget(splitter_, 1);
  layout->addWidget(messages_);  // below, so that the line being edited does not move
  layout->addLayout(footer);
  setFocusProxy(source_);
}

void KernelPage::show_title() {
  use_->setEnabled(opened_.launch.origin.has_value());
  const SourcePane& pane = source_->current();
  QStringList notes;
  if (!QFileInfo(pane.title()).isAbsolute() && !opened_.origin.isEmpty()) notes << opened_.origin;
  if (pane.document().file.empty() && !opened_.path.isEmpty()) notes << tr("in %1").arg(opened_.path);
  if (pane.editor().is_modified()) notes << tr("unsaved");
  const QString whole = pane.title() + (notes.isEmpty() ? "" : " (" + notes.join(", ") + ")");
  // A path says most at its ends, and "launch 1 of a capture" at its start.
  const Qt::TextElideMode cut = notes == QStringList{opened_.origin} ? Qt::ElideRight : Qt::ElideMiddle;
  title_->setText(title_->fontMetrics().elidedText(whole, cut, title_->width() - 2));
  title_->setToolTip(theme::plain_tooltip(whole));
}

bool KernelPage::eventFilter(QObject* watched, QEvent* event) {
  if (watched == title_ && event->type() == QEvent::Resize) show_title();
  return Page::eventFilter(watched, event);
}

void KernelPage::connect_parts() {
  const auto run = [this] { start(KernelWork::Run); };
  const auto note_saved = [this](const QString& path) { Q_EMIT status_message(tr("Saved %1").arg(path)); };
  connect(source_, &ProgramPane::submitted, this, run);
  connect(source_, &ProgramPane::saved, this, note_saved);
  connect(source_, &ProgramPane::saved, this, &Page::file_opened);
  connect(source_, &ProgramPane::reloaded, this, [this](const QString& title) {
    Q_EMIT status_message(tr("Reloaded %1, which changed on disk").arg(title));
    if (!jobs_->is_running()) build_if_harmless();
  });
  connect(source_, &ProgramPane::build_wanted, this, [this] { build_if_harmless(); });
  connect(source_, &ProgramPane::title_changed, this, [this] {
    show_title();
    if (!source_->is_modified()) draft_thread_.start([this] { drafts_.discard(); });
  });
  draft_thread_.setMaxThreadCount(1);
  draft_timer_.setSingleShot(true);
  draft_timer_.setInterval(500);
  connect(&draft_timer_, &QTimer::timeout, this, &KernelPage::keep_draft);
  connect(source_, &ProgramPane::text_changed, this, [this] {
    if (!draft_timer_.isActive()) draft_timer_.start();
  });

  ComparePane* compare = &results_->compare();
  connect(form_, &LaunchForm::submitted, this, run);
  connect(form_, &LaunchForm::kernel_changed, this,
          [this, compare] { compare->set_outputs(form_->outputs(), form_->launch().expected); });
  connect(form_, &LaunchForm::kernel_chosen, source_, &ProgramPane::show_kernel);
  connect(form_, &LaunchForm::columns_wanted, jobs_, &KernelJobs::list_columns);
  connect(results_, &ResultTabs::location_activated, source_, &ProgramPane::go_to);
  connect(&results_->profile(), &ProfilePane::profile_requested, this,
          [this] { start(KernelWork::Profile); });
  TunePane* tune = &results_->tune();
  connect(tune, &TunePane::tune_requested, this, [this] { start(KernelWork::Tune); });
  connect(tune, &TunePane::values_chosen, this, &KernelPage::use_values);
  connect(tune, &TunePane::table_saved, this, [this](const QString& path) { Q_EMIT open_requested({path}); });
  connect(results_, &ResultTabs::check_requested, this, [this] { start(KernelWork::Check); });
  connect(compare, &ComparePane::compare_requested, this, [this] { start(KernelWork::Compare); });
  connect(compare, &ComparePane::expected_changed, form_, &LaunchForm::set_expected);
  connect(compare, &ComparePane::tolerance_changed, form_, &LaunchForm::set_tolerance);
  connect(&results_->values(), &ValuesPane::exported, this, note_saved);
  connect(&results_->values(), &ValuesPane::export_failed, messages_, &MessageBar::show_error);

  connect(jobs_, &KernelJobs::built, this, &KernelPage::show_built);
  connect(jobs_, &KernelJobs::launch_saved, this,
          [this](const QString&, const Launch& saved) { source_->mark_saved_in_launch(saved.programs); });
  connect(jobs_, &KernelJobs::launched, this, [this](const std::shared_ptr<const PrintedText>& text) {
    launched_ = true;
    results_->printed().follow(text);
  });
  connect(jobs_, &KernelJobs::running_changed, &results_->printed(), &PrintedPane::stop_following);
  connect(jobs_, &KernelJobs::tuned, tune, [tune](const auto& so_far) { tune->show_result(so_far); });
  connect(jobs_, &KernelJobs::finished, this, &KernelPage::show_outcome);
  connect(jobs_, &KernelJobs::failed, this, &KernelPage::show_failure);
  connect(jobs_, &KernelJobs::columns_listed, form_, &LaunchForm::set_loaded_columns);
  connect(jobs_, &KernelJobs::launch_saved, this, note_saved);
  connect(jobs_, &KernelJobs::launch_saved, this, &Page::file_opened);
  connect(jobs_, &KernelJobs::save_failed, messages_, &MessageBar::show_error);
  connect(&link_.devices(), &DeviceChoice::active_changed, this, &KernelPage::show_route);
}

}  // namespace clscope
