#include "ui/window/main_window.h"

#include <QBoxLayout>
#include <QCloseEvent>
#include <QDir>
#include <QSettings>
#include <QStatusBar>
#include <QTimer>

#include "engine/cache/program_cache.h"
#include "ui/device_choice.h"
#include "ui/engine_link.h"
#include "ui/panels/page.h"
#include "ui/recent_files.h"
#include "ui/widgets/icon.h"
#include "ui/widgets/message_bar.h"
#include "ui/window/activity_bar.h"
#include "ui/window/console_dock.h"
#include "ui/window/drop_target.h"
#include "ui/window/page_stack.h"
#include "ui/window/window_menus.h"

namespace clscope {
namespace {

constexpr int kSettingsVersion = 1;
constexpr QSize kFirstSize{1280, 720};
constexpr int kNoteMs = 6000;
constexpr int kIdleMs = 500;

// The settings hold earlier queries and the names of files. Qt keeps the mode of a file that it finds.
void keep_settings_private() {
  const QFileInfo settings(QSettings().fileName());
  QDir().mkpath(settings.path());
  QFile file(settings.filePath());
  if (file.exists() || file.open(QIODevice::NewOnly))
    file.setPermissions(QFile::ReadOwner | QFile::WriteOwner);
}

}  // namespace

MainWindow::MainWindow(EngineLink& link) : link_(link) {
  keep_settings_private();
  link.devices().start();
  theme::apply(theme::scheme());
  setWindowTitle("clscope");
  setWindowIcon(application_icon());
  resize(kFirstSize);

  pages_ = new PageStack(link);
  auto* message = new MessageBar;
  message->setObjectName("window_message");
  setCentralWidget(new QWidget);
  auto* layout = new QVBoxLayout(centralWidget());
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(message);
  layout->addWidget(pages_, 1);

  auto* console = new ConsoleDock(*this, pages_->console());
  connect(pages_, &PageStack::console_wanted, console, &QWidget::show);

  const auto* menus = new WindowMenus(*this, *pages_, *console, link);
  auto* activity = new ActivityBar(link, menus->cancel_action());
  statusBar()->addPermanentWidget(activity);
  new DropTarget(*this, *pages_);

  connect(&link, &EngineLink::unhandled_failure, message, &MessageBar::show_error);
  connect(&link, &EngineLink::unhandled_failure, this, &MainWindow::failed);
  for (const PageName& name : kPageNames) {
    const Page* page = &pages_->page(name.id);
    connect(page, &Page::failed, this, &MainWindow::failed);
    connect(page, &Page::file_opened, &RecentFiles::instance(), &RecentFiles::add);
    connect(page, &Page::status_message, this,
            [this](const QString& text) { statusBar()->showMessage(text, kNoteMs); });
  }
  store_programs_when_idle();
  pages_->show_page(PageId::Start);
}

// Fetching a binary can cost as much as the build, so it waits until the user has the result.
void MainWindow::store_programs_when_idle() {
  auto* idle = new QTimer(this);
  idle->setSingleShot(true);
  connect(&link_, &EngineLink::busy_changed, idle,
          [idle](bool busy) { busy ? idle->stop() : idle->start(kIdleMs); });
  connect(idle, &QTimer::timeout, this, [this] {
    if (!link_.session().cache().has_pending()) return;
    link_.run(
        this, {.tag = "store programs", .aside = true},
        [](Session& session, const Progress&) { session.store_pending_programs(); }, [] {});
  });
}

bool MainWindow::is_busy() const {
  return link_.is_busy() || link_.devices().is_scanning() || pages_->is_busy();
}

void MainWindow::keep_settings() {
  QSettings settings;
  if (settings.value("version", kSettingsVersion).toInt() > kSettingsVersion) {
    statusBar()->showMessage(
        tr("The settings in %1 are from a newer clscope, so they are neither used nor changed.")
            .arg(settings.fileName()));
    return;
  }
  keeps_settings_ = true;
  const int scheme = settings.value("window/colours").toInt();
  theme::apply(static_cast<theme::Scheme>(std::clamp(scheme, 0, static_cast<int>(theme::Scheme::Dark))));
  restoreGeometry(settings.value("window/geometry").toByteArray());
  restoreState(settings.value("window/docks").toByteArray(), kSettingsVersion);
  link_.devices().prefer(settings.value("window/devices").toStringList());
  for (const PageName& name : kPageNames) {
    if (settings.value("window/page").toString() == name.key) pages_->show_page(name.id);
    settings.beginGroup(name.key);
    pages_->page(name.id).restore_state(settings);
    settings.endGroup();
  }
}

void MainWindow::save_settings() const {
  QSettings settings;
  settings.setValue("version", kSettingsVersion);
  settings.setValue("window/colours", static_cast<int>(theme::scheme()));
  settings.setValue("window/geometry", saveGeometry());
  settings.setValue("window/docks", saveState(kSettingsVersion));
  settings.setValue("window/devices", link_.devices().chosen());
  settings.setValue("window/page", kPageNames[pages_->currentIndex()].key);
  for (const PageName& name : kPageNames) {
    settings.beginGroup(name.key);
    pages_->page(name.id).save_state(settings);
    settings.endGroup();
  }
}

void MainWindow::closeEvent(QCloseEvent* event) {
  for (const PageName& name : kPageNames) {
    if (!pages_->page(name.id).confirm_close()) return event->ignore();
  }
  if (keeps_settings_) save_settings();
  link_.cancel_all();
  event->accept();
}

}  // namespace clscope
