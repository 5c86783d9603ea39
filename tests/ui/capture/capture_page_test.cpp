#include "ui/panels/capture/capture_page.h"

#include <gmock/gmock.h>

#include <QHeaderView>
#include <QTabWidget>
#include <QTest>

#include "engine/console/console.h"
#include "tests/support/places.h"
#include "ui/engine_link.h"
#include "ui/panels/capture/capture_view.h"
#include "ui/panels/capture/sheet_table.h"
#include "ui/panels/capture/timeline_view.h"
#include "ui/panels/kernel/kernel_page.h"
#include "ui/widgets/message_bar.h"
#include "ui/widgets/units.h"
#include "ui/window/main_window.h"
#include "ui/window/page_stack.h"

namespace clscope {
namespace {

using testing::HasSubstr;

class CaptureWindow : public testing::Test {
 protected:
  void SetUp() override { window.show(); }
  void settle() const {
    ASSERT_TRUE(QTest::qWaitFor([&] { return !window.is_busy(); }, 120'000));
  }
  void record(const QStringList& command) {
    window.pages().show_page(PageId::Capture);
    page.record({command});
    settle();
  }
  QString guest() const { return to_qt((test::build_folder() / "tests/bin/capture_guest").string()); }
  SheetTable& show_table(std::string_view name) const {
    const QList<SheetTable*> tables = page.findChildren<SheetTable*>();
    SheetTable* table = *std::ranges::find(tables, name, &SheetTable::sheet);
    qobject_cast<QTabWidget*>(table->parent()->parent())->setCurrentWidget(table);
    settle();
    return *table;
  }
  std::string message() const { return page.findChild<MessageBar*>()->text().toStdString(); }

  EngineLink link;
  MainWindow window{link};
  CapturePage& page = dynamic_cast<CapturePage&>(window.pages().page(PageId::Capture));
  CaptureView& view = *page.findChild<CaptureView*>();
  TimelineView& timeline = *page.findChild<TimelineView*>();
};

TEST_F(CaptureWindow, AStoredCaptureOpensOnItsPageAndItsPrintfReachesTheConsole) {
  window.pages().open_files(
      {to_qt((test::source_folder() / "tests/app/capture/fixtures/version1.clcapture").string())});
  settle();
  EXPECT_EQ(window.pages().current(), PageId::Capture);
  EXPECT_EQ(show_table("launches").model()->index(0, 1).data(), "speak");
  EXPECT_EQ(link.session().console().text(LineKind::Printf), "item 40\n");
}

TEST_F(CaptureWindow, AStretchOfTimeFiltersTheTablesAndAClickOnABarSelectsItsRow) {
  record({guest(), "waits", "9"});
  const capture::Capture& capture = *view.study()->capture;
  SheetTable& launches = show_table("launches");
  ASSERT_EQ(launches.model()->rowCount(), 9);
  timeline.set_stretch(capture::Span{capture.launches[2].start, capture.launches[5].end});
  launches.horizontalHeader()->setSortIndicator(0, Qt::DescendingOrder);
  settle();
  ASSERT_EQ(launches.model()->rowCount(), 4);
  EXPECT_EQ(launches.model()->index(0, 0).data(), "6");

  timeline.zoom_to(capture.span(capture.launches[3]));
  const TimelineLayout layout = timeline.timeline_layout();
  QTest::mouseClick(
      timeline.viewport(), Qt::LeftButton, {},
      layout.box_of(layout.place_of({capture::Item::Kind::Launch, 3}).value()).center().toPoint());
  EXPECT_THAT(launches.selected(), testing::ElementsAre(3));
}

TEST_F(CaptureWindow, ALaunchReplaysOnTheKernelPageOrOffersToBeRecordedAgain) {
  record({guest(), "healthy", "2"});
  Q_EMIT view.opened({Pick::Kind::Launch, 1}, 1);
  settle();
  EXPECT_THAT(message(), HasSubstr("Launch 2 (add) has no snapshot"));
  Q_EMIT view.opened({Pick::Kind::Launch, 0}, 1);
  settle();
  ASSERT_EQ(window.pages().current(), PageId::Kernel);
  const Launch launch = dynamic_cast<KernelPage&>(window.pages().page(PageId::Kernel)).launch();
  EXPECT_EQ(launch.steps.at(0).arguments.at("amount"), "7");
}

TEST_F(CaptureWindow, AProgramThatCannotStartIsNamed) {
  record({"no-such-program"});
  EXPECT_THAT(message(), HasSubstr("cannot start no-such-program"));
  EXPECT_EQ(view.study(), nullptr);
}

}  // namespace
}  // namespace clscope
