#include "ui/window/main_window.h"

#include <gtest/gtest.h>

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QDockWidget>
#include <QDropEvent>
#include <QFile>
#include <QLineEdit>
#include <QMenuBar>
#include <QMimeData>
#include <QSettings>
#include <QStatusBar>
#include <QTest>

#include "tests/support/eventually.h"
#include "tests/support/places.h"
#include "ui/device_choice.h"
#include "ui/engine_link.h"
#include "ui/panels/capture/record_pane.h"
#include "ui/recent_files.h"
#include "ui/widgets/theme.h"
#include "ui/window/page_stack.h"

namespace clscope {
namespace {

struct ShownWindow {
  ShownWindow() {
    window.keep_settings();
    window.show();
    EXPECT_TRUE(QTest::qWaitForWindowActive(&window));
    wait_until_idle();
  }

  void wait_until_idle() {
    EXPECT_TRUE(QTest::qWaitFor([this] { return !window.is_busy(); }, 120'000));
  }

  EngineLink link;
  MainWindow window{link};
};

QAction* entry(const QWidget& window, const QString& start) {
  for (QAction* action : window.findChildren<QAction*>()) {
    if (action->text().startsWith(start)) return action;
  }
  return nullptr;
}

class MainWindowTest : public testing::Test {
 protected:
  void SetUp() override { QSettings().clear(); }
  void TearDown() override { theme::apply(theme::Scheme::System); }
};

TEST_F(MainWindowTest, OpensOnTheStartPageWithAnActiveDeviceAndFitsASmallScreen) {
  ShownWindow shown;
  EXPECT_EQ(shown.window.pages().current(), PageId::Start);
  ASSERT_EQ(shown.link.devices().active().size(), 1);
  const QString name = QString::fromStdString(shown.link.devices().active().front().name);
  EXPECT_TRUE(shown.window.findChild<QComboBox*>("active_device")->currentText().endsWith(name));
  EXPECT_EQ(shown.window.size(), QSize(1280, 720));
}

TEST_F(MainWindowTest, TheStartPageLeadsToEachOfTheFourThings) {
  ShownWindow shown;
  PageStack& pages = shown.window.pages();
  for (const auto& [name, page] : {std::pair{"Record a program: Record…", PageId::Capture},
                                   {"Open a kernel: Try the sample", PageId::Kernel},
                                   {"Look at the devices: Show them", PageId::Devices},
                                   {"Query a file: Try the sample", PageId::Query}}) {
    QTest::keyClick(&shown.window, Qt::Key_0, Qt::ControlModifier);
    for (QAbstractButton* button : pages.currentWidget()->findChildren<QAbstractButton*>()) {
      if (button->accessibleName() == name) button->click();
    }
    EXPECT_EQ(pages.current(), page) << name;
  }
}

TEST_F(MainWindowTest, ADroppedProgramWaitsInTheRecordForm) {
  const test::ScratchFolder folder;
  const std::filesystem::path script = folder.write("solver", "#!/bin/sh\ntouch \"$0.ran\"\n");
  permissions(script, std::filesystem::perms::owner_all);
  ShownWindow shown;
  PageStack& pages = shown.window.pages();
  pages.open_files({QString::fromStdString(script)});
  shown.wait_until_idle();
  EXPECT_EQ(pages.current(), PageId::Capture);
  EXPECT_EQ(pages.currentWidget()->findChild<RecordPane*>()->request().command,
            QStringList{QString::fromStdString(script)});
  EXPECT_FALSE(std::filesystem::exists(script.string() + ".ran"));
}

TEST_F(MainWindowTest, SendsAFileDroppedOnATextFieldToItsOwnPage) {
  const test::ScratchFolder folder;
  ShownWindow shown;
  auto* field = shown.window.pages().console()->findChild<QLineEdit*>();
  for (const auto& [file, page] : {
           std::pair{folder.write("a.cl", "kernel void k() {}\n"), PageId::Kernel},
           {folder.write("a.txt", "n\n1\n"), PageId::Query},
           {folder.write(
                "b.txt",
                "Number of platforms  1\n  Platform Name  P\nNumber of devices  1\n  Device Name  D\n"),
            PageId::Devices},
       }) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(QString::fromStdString(file))});
    QDragEnterEvent enter({2, 2}, Qt::MoveAction | Qt::CopyAction, &data, Qt::LeftButton, Qt::ShiftModifier);
    QApplication::sendEvent(field, &enter);
    EXPECT_TRUE(shown.window.findChild<QWidget*>("drop_hint")->isVisible());
    QDropEvent drop({2, 2}, Qt::MoveAction | Qt::CopyAction, &data, Qt::LeftButton, Qt::ShiftModifier);
    QApplication::sendEvent(field, &drop);
    shown.wait_until_idle();

    EXPECT_EQ(drop.dropAction(), Qt::CopyAction);
    EXPECT_EQ(shown.window.pages().current(), page) << file;
    EXPECT_EQ(RecentFiles::paths().value(0).toStdString(), file);
    EXPECT_TRUE(field->text().isEmpty());
  }
}

TEST_F(MainWindowTest, ShowsProgressOnlyAfterAMomentAndCancelsOnEscape) {
  ShownWindow shown;
  bool cancelled = false;
  shown.link.run(
      &shown.window, {.title = "Waiting"},
      [](Session&, const Progress& progress) {
        EXPECT_TRUE(test::eventually([&] {
          progress.report("long");  // throws once the job is cancelled
          return false;
        }));
      },
      [] {}, [&](const Failure& failure) { cancelled = failure.cancelled; });
  const auto* activity = shown.window.findChild<QWidget*>("activity");
  EXPECT_FALSE(activity->isVisible());
  EXPECT_TRUE(QTest::qWaitFor([&] { return activity->isVisible(); }, 60'000));
  QTest::keyClick(&shown.window, Qt::Key_Escape);
  shown.wait_until_idle();
  EXPECT_TRUE(cancelled);
  EXPECT_FALSE(activity->isVisible());
}

TEST_F(MainWindowTest, ComesBackAsItWasLeft) {
  QString device;
  {
    ShownWindow first;
    device = QString::fromStdString(first.link.devices().list().devices.front().id);
    first.link.devices().choose({device});
    QTest::keyClick(&first.window, Qt::Key_3, Qt::ControlModifier);
    QTest::keyClick(&first.window, Qt::Key_J, Qt::ControlModifier);
    ASSERT_TRUE(first.window.close());
  }
  ShownWindow second;
  EXPECT_EQ(second.window.pages().current(), PageId::Kernel);
  EXPECT_FALSE(second.window.findChild<QDockWidget*>()->isVisible());
  EXPECT_EQ(second.link.devices().chosen(), QStringList{device});
}

TEST_F(MainWindowTest, TabReachesEveryControlOfTheDevicesPageAndTheConsole) {
  ShownWindow shown;
  shown.window.pages().show_page(PageId::Devices);
  EXPECT_EQ(QApplication::focusWidget()->accessibleName(), "Devices");
  QSet<const QWidget*> reached;
  for (int press = 0; press < 60; ++press) {
    QTest::keyClick(QApplication::focusWidget(), Qt::Key_Tab);
    reached.insert(QApplication::focusWidget());
  }
  for (const QWidget* widget : shown.window.findChildren<QWidget*>()) {
    if (!widget->isVisible() || !widget->isEnabled()) continue;
    if (widget->inherits("QPushButton") || widget->inherits("QComboBox") || widget->inherits("QLineEdit")) {
      EXPECT_TRUE(reached.contains(widget))
          << (widget->accessibleName() + widget->property("text").toString()).toStdString();
    }
  }
}

TEST_F(MainWindowTest, TheEditMenuOffersAndDoesWhatTheFocusCanDo) {
  ShownWindow shown;
  QAction* cut = entry(shown.window, "Cu&t");
  auto* menu = qobject_cast<QMenu*>(cut->parent());
  Q_EMIT menu->aboutToShow();
  EXPECT_FALSE(cut->isEnabled());

  auto* field = shown.window.pages().console()->findChild<QLineEdit*>();
  field->setFocus();
  field->setText("keep this");
  field->setSelection(4, 5);
  shown.window.menuBar()->setFocus(Qt::MenuBarFocusReason);
  Q_EMIT menu->aboutToShow();
  cut->trigger();
  EXPECT_EQ(field->text(), "keep");
}

TEST_F(MainWindowTest, TheConsolesOwnWindowHasAFrameComesBackAndDocksAgain) {
  {
    ShownWindow first;
    entry(first.window, "Console in its own")->trigger();
    EXPECT_EQ(first.window.findChild<QDockWidget*>()->size(), QSize(960, 360));
    ASSERT_TRUE(first.window.close());
  }
  ShownWindow second;
  const auto* dock = second.window.findChild<QDockWidget*>();
  EXPECT_TRUE(dock->isWindow() && dock->isVisible());
  EXPECT_FALSE(dock->windowFlags().testFlag(Qt::FramelessWindowHint));
  entry(second.window, "Console in its own")->trigger();
  EXPECT_TRUE(!dock->isWindow() && dock->isVisible());
}

TEST_F(MainWindowTest, ReadsVersion1SettingsAndReplacesADeviceThatHasGone) {
  const QSettings fixture(
      QString::fromStdString(test::source_folder() / "tests/ui/window/fixtures/settings_v1.conf"),
      QSettings::IniFormat);
  for (const QString& key : fixture.allKeys()) QSettings().setValue(key, fixture.value(key));
  ShownWindow shown;
  EXPECT_EQ(shown.window.pages().current(), PageId::Cache);
  EXPECT_TRUE(theme::is_dark());
  EXPECT_EQ(RecentFiles::paths().size(), 2);
  EXPECT_EQ(shown.link.devices().active().size(), 1);
}

TEST_F(MainWindowTest, LeavesNewerSettingsAlone) {
  QSettings().setValue("version", 2);
  QSettings().setValue("window/page", "cache");
  ShownWindow shown;
  EXPECT_TRUE(shown.window.statusBar()->currentMessage().contains("newer clscope"));
  EXPECT_EQ(shown.window.pages().current(), PageId::Start);
  shown.window.close();
  EXPECT_EQ(QSettings().value("version").toInt(), 2);
}

}  // namespace
}  // namespace clscope
