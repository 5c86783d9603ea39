#include "ui/panels/kernel/kernel_toolbar.h"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QMenu>
#include <QPushButton>

#include "engine/workbench/files/samples.h"
#include "ui/panels/kernel/kernel_jobs.h"
#include "ui/widgets/action_button.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/units.h"

namespace clscope {

KernelToolbar::KernelToolbar()
    : save(make_action(this, tr("&Save kernel"), QKeySequence::Save, tr("Save the source"))),
      save_as(make_action(this, tr("Save kernel &as…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S,
                          tr("Save the source under a new name"))),
      save_launch(
          make_action(this, tr("Save &launch…"), {},
                      tr("Save the sizes and arguments, to open here or to give to clscope-cli run"))),
      new_kernel(make_action(this, tr("&New kernel"), QKeySequence::New, tr("Start an empty source"))),
      stop(make_action(this, tr("S&top"), Qt::SHIFT | Qt::Key_F5, tr("End the child process"))),
      use_in_program(
          make_action(this, tr("&Use in the program…"), {},
                      tr("Record the captured program again, with this kernel in place of its own"))),
      fit(make_action(this, tr("Will it run on other &devices?"), {},
                      tr("Hold this launch against each device of the Devices page"))),
      show_build(make_action(this, tr("Show the build &in the cache"), {},
                             tr("See this program's log, binary and kernels on the Cache page"))),
      find(make_action(this, tr("&Find…"), QKeySequence::Find, tr("Find in the source"))),
      comment(make_action(this, tr("C&omment lines out or in"), Qt::CTRL | Qt::Key_Slash,
                          tr("Put // before the selected lines, or take it away"))),
      next_problem(make_action(this, tr("&Next problem"), Qt::Key_F8, tr("Go to the next problem's line"))),
      clears_console(make_action(this, tr("C&lear console before each run"), {})),
      build_(work_action(KernelWork::Build, tr("&Build"), Qt::CTRL | Qt::Key_B,
                         tr("Build without running, and renew the form"))),
      title_(theme::heading({})) {
  using enum KernelWork;
  run_actions_ = {work_action(Run, tr("&Run"), Qt::Key_F5, tr("Build and run the kernel in a child process")),
                  stop,
                  work_action(Check, tr("&Check"), Qt::Key_F6,
                              tr("Look for races, bad accesses and uninitialised values with Oclgrind")),
                  work_action(Profile, tr("&Profile"), Qt::Key_F4,
                              tr("Count its bytes and operations, and see what bounds it")),
                  work_action(Tune, tr("T&une"), Qt::SHIFT | Qt::Key_F7,
                              tr("Find the fastest macros and work-group size")),
                  work_action(Sweep, tr("S&weep"), Qt::Key_F7, tr("Time the legal work-group sizes")),
                  work_action(Compare, tr("Co&mpare"), Qt::Key_F9,
                              tr("Compare the outputs with another device's or with expected values"))};
  run_actions_.front()->setShortcuts({Qt::Key_F5, Qt::CTRL | Qt::Key_Return});
  save->setIconText(tr("Save"));
  save_launch->setIconText(tr("Save launch…"));
  use_in_program->setIconText(tr("Use in the program…"));
  show_build->setIconText(tr("Show in the cache"));
  for (QAction* action : {stop, use_in_program, show_build}) action->setEnabled(false);
  find->setShortcutContext(Qt::WidgetWithChildrenShortcut);  // the console has a search of its own
  clears_console->setCheckable(true);
  make_row();
}

QAction* KernelToolbar::work_action(KernelWork work, const QString& text, const QKeySequence& keys,
                                    const QString& tip) {
  QAction* action = make_action(this, text, keys, tip);
  connect(action, &QAction::triggered, this, [this, work] { Q_EMIT work_wanted(work); });
  return action;
}

QList<QAction*> KernelToolbar::page_actions() const {
  return run_actions_ + QList<QAction*>{build_, use_in_program, fit,          show_build, nullptr,
                                        find,   comment,        next_problem, nullptr,    clears_console};
}

void KernelToolbar::make_row() {
  auto* menu = new QMenu(tr("Samples"), this);
  for (const KernelSample& sample : samples())
    menu->addAction(to_qt(sample.title), this,
                    [this, launch = sample.launch] { Q_EMIT sample_chosen(launch); });
  auto* sample_button = new QPushButton(tr("Samples"));
  sample_button->setToolTip(tr("Open a kernel that runs as it is"));
  sample_button->setMenu(menu);

  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->setSpacing(theme::kSpacing);
  row->addWidget(sample_button);
  row->addWidget(button_for(save));
  row->addWidget(button_for(save_launch));
  QPushButton* use_button = button_for(use_in_program);
  use_button->hide();
  connect(use_in_program, &QAction::enabledChanged, use_button, &QWidget::setVisible);
  row->addWidget(use_button);
  row->addSpacing(theme::kSpacing);
  title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  title_->setAccessibleName(tr("Open source"));
  title_->installEventFilter(this);
  row->addWidget(title_, 1);
  for (QAction* action : run_actions_) {
    QPushButton* button = button_for(action);
    button->setDefault(action == run_actions_.front());
    row->addWidget(button);
  }
}

void KernelToolbar::show_title(const QString& title, Qt::TextElideMode cut) {
  whole_title_ = title;
  cut_ = cut;
  title_->setText(title_->fontMetrics().elidedText(title, cut, title_->width() - 2));
  title_->setToolTip(theme::plain_tooltip(title));
}

bool KernelToolbar::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::Resize) show_title(whole_title_, cut_);
  return QWidget::eventFilter(watched, event);
}

}  // namespace clscope
