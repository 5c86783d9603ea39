#include "ui/window/window_menus.h"

#include <QActionGroup>
#include <QLabel>
#include <QLayout>
#include <QMainWindow>
#include <QMenuBar>
#include <QToolBar>

#include "engine/import/import.h"
#include "ui/device_choice.h"
#include "ui/engine_link.h"
#include "ui/panels/page.h"
#include "ui/recent_files.h"
#include "ui/widgets/flat_style.h"
#include "ui/widgets/icon.h"
#include "ui/widgets/theme.h"
#include "ui/window/about_dialog.h"
#include "ui/window/console_dock.h"
#include "ui/window/device_selector.h"
#include "ui/window/edit_menu.h"
#include "ui/window/page_stack.h"

namespace clscope {
namespace {

void add_with_separators(QMenu& menu, const QList<QAction*>& actions) {
  for (QAction* action : actions) {
    if (action == nullptr) {
      menu.addSeparator();
    } else {
      menu.addAction(action);
    }
  }
}

QString with_shortcut(const QString& text, const QAction* action) {
  return text + " (" + action->shortcut().toString(QKeySequence::NativeText) + ")";
}

}  // namespace

WindowMenus::WindowMenus(QMainWindow& window, PageStack& pages, ConsoleDock& console, EngineLink& link)
    : QObject(&window), window_(window), pages_(pages), link_(link), console_(console.toggleViewAction()) {
  add_file_menu();
  add_edit_menu();
  add_view_menu(console);
  page_menu_ = window.menuBar()->addMenu(QString());
  page_menu_->setToolTipsVisible(true);
  add_help_menu();
  add_toolbar();
  connect(&pages, &PageStack::currentChanged, this, &WindowMenus::follow_page);
  follow_page();
}

void WindowMenus::add_file_menu() {
  file_menu_ = window_.menuBar()->addMenu(tr("&File"));
  open_ = new QAction(line_icon("open"), tr("&Open…"), this);
  open_->setIconVisibleInMenu(false);
  open_->setShortcut(QKeySequence::Open);
  open_->setToolTip(
      with_shortcut(tr("Open a capture, a kernel, a device report, a data file or a workspace"), open_));
  connect(open_, &QAction::triggered, this, &WindowMenus::ask_for_files);

  recent_menu_ = new QMenu(tr("Open &recent"), &window_);
  connect(&RecentFiles::instance(), &RecentFiles::changed, this, &WindowMenus::list_recent_files,
          Qt::QueuedConnection);
  list_recent_files();

  quit_ = new QAction(tr("&Quit"), this);
  quit_->setShortcut(Qt::CTRL | Qt::Key_Q);
  connect(quit_, &QAction::triggered, &window_, &QWidget::close);
}

void WindowMenus::add_edit_menu() {
  auto* menu = new EditMenu(&window_);
  window_.menuBar()->addMenu(menu);
  menu->addSeparator();
  cancel_ = menu->addAction(tr("Ca&ncel the running job"), Qt::Key_Escape, &link_, &EngineLink::cancel_all);
  cancel_->setIconText(tr("Cancel"));
  cancel_->setToolTip(with_shortcut(tr("Stop the running job"), cancel_));
}

void WindowMenus::add_view_menu(ConsoleDock& console) {
  QMenu* menu = window_.menuBar()->addMenu(tr("&View"));
  page_group_ = new QActionGroup(this);
  for (const PageName& name : kPageNames) {
    const QKeySequence keys(QString("Ctrl+%1").arg(static_cast<int>(name.id)));
    QAction* action = menu->addAction(line_icon(name.key), QString("&") + name.title, keys, this,
                                      [this, id = name.id] { pages_.show_page(id); });
    action->setCheckable(true);
    action->setIconVisibleInMenu(false);
    action->setToolTip(with_shortcut(name.purpose, action));
    page_group_->addAction(action);
  }
  menu->addSeparator();
  console_->setText(tr("C&onsole"));
  console_->setIcon(line_icon("console"));
  console_->setIconVisibleInMenu(false);
  console_->setShortcut(Qt::CTRL | Qt::Key_J);
  console_->setToolTip(
      with_shortcut(tr("Show or hide kernel printf, build logs and driver messages"), console_));
  menu->addAction(console_);
  QAction* detach = menu->addAction(tr("Console in its own &window"), &console, &ConsoleDock::set_own_window);
  detach->setCheckable(true);
  connect(&console, &QDockWidget::topLevelChanged, detach, &QAction::setChecked);
  choose_device_ = menu->addAction(tr("&Active device…"), Qt::CTRL | Qt::Key_D);
  menu->addSeparator();

  QMenu* colours = menu->addMenu(tr("Co&lours"));
  auto* schemes = new QActionGroup(this);
  for (const auto& [text, scheme] : {std::pair{tr("As the &system"), theme::Scheme::System},
                                     {tr("&Light"), theme::Scheme::Light},
                                     {tr("&Dark"), theme::Scheme::Dark}}) {
    QAction* action = colours->addAction(text, this, [chosen = scheme] { theme::apply(chosen); });
    action->setCheckable(true);
    schemes->addAction(action);
  }
  connect(colours, &QMenu::aboutToShow, this,
          [schemes] { schemes->actions()[static_cast<int>(theme::scheme())]->setChecked(true); });
}

void WindowMenus::add_help_menu() {
  QMenu* menu = window_.menuBar()->addMenu(tr("&Help"));
  menu->addAction(tr("&About clscope"), this,
                  [this] { show_about_dialog(&window_, link_.devices().list()); });
}

void WindowMenus::add_toolbar() {
  QToolBar* toolbar = window_.addToolBar(tr("Toolbar"));
  toolbar->setObjectName("toolbar");
  toolbar->setMovable(false);
  toolbar->toggleViewAction()->setVisible(false);
  toolbar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  toolbar->setIconSize({16, 16});
  toolbar->layout()->setContentsMargins({});
  toolbar->setContentsMargins(0, 0, theme::kMargin, 0);
  toolbar->addActions(page_group_->actions());
  toolbar->addSeparator();
  toolbar->addAction(open_);
  toolbar->addAction(console_);
  for (QAction* action : page_group_->actions())
    toolbar->widgetForAction(action)->setProperty(kTabProperty, true);

  auto* selector = new DeviceSelector(link_.devices());
  QLabel* label = theme::plain_label(tr("Active device "));
  label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  label->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  label->setBuddy(selector);
  toolbar->addWidget(label);
  toolbar->addWidget(selector);
  connect(choose_device_, &QAction::triggered, selector, [selector] {
    selector->setFocus(Qt::ShortcutFocusReason);
    selector->showPopup();
  });
}

void WindowMenus::follow_page() {
  const auto index = static_cast<int>(pages_.current());
  const Page& page = pages_.page(pages_.current());
  page_group_->actions()[index]->setChecked(true);

  file_menu_->clear();
  add_with_separators(*file_menu_, QList<QAction*>{open_, recent_menu_->menuAction(), nullptr} +
                                       page.file_actions() + QList<QAction*>{nullptr, quit_});
  page_menu_->clear();
  page_menu_->setTitle(QString("&") + kPageNames[index].title);
  add_with_separators(*page_menu_, page.page_actions());
  page_menu_->menuAction()->setVisible(!page_menu_->isEmpty());
}

void WindowMenus::list_recent_files() {
  recent_menu_->clear();
  for (const QString& path : RecentFiles::paths()) {
    const QString shown = window_.fontMetrics().elidedText(path, Qt::ElideLeft, 480).replace('&', "&&");
    recent_menu_->addAction(shown, this, [this, path] { pages_.open_files({path}); });
  }
  recent_menu_->setEnabled(!recent_menu_->isEmpty());
  recent_menu_->addSeparator();
  recent_menu_->addAction(tr("&Clear the list"), &RecentFiles::instance(), &RecentFiles::clear);
}

void WindowMenus::ask_for_files() {
  pages_.ask_for_files(
      tr("Open"), {tr("All files (*)"), tr("Data (%1)").arg(QString::fromStdString(data_file_patterns())),
                   tr("Kernels and launches (*.cl *.cllaunch)"), tr("Captures (*.clcapture)")});
}

}  // namespace clscope
