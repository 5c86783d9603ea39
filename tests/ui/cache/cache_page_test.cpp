#include "ui/panels/cache/cache_page.h"

#include <gmock/gmock.h>

#include <QAbstractItemModelTester>
#include <QCheckBox>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSignalSpy>
#include <QTableView>
#include <QTest>
#include <QTreeWidget>
#include <random>

#include "engine/cache/entry_folder.h"
#include "engine/console/console.h"
#include "tests/support/places.h"
#include "ui/engine_link.h"
#include "ui/models/cache_model.h"
#include "ui/widgets/code_editor.h"

namespace clscope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr int kPatience = 300000;

// Points the session that is made next at an empty cache.
struct EmptyCache : test::ScratchFolder {
  EmptyCache() { qputenv("CLSCOPE_CACHE_DIR", path().c_str()); }
};

class CacheWindow : public testing::Test {
 protected:
  CacheWindow() { page.resize(1280, 480); }

  void put(const std::string& routine, const std::string& binary) {
    const CacheRecord record{
        {{routine, "f32", "Example GPU", "driver 1", "-DTILE=16"}, "the source changed", 500, binary.size()},
        "kernel void " + routine + "() {}",
        "/kernels",
        {"a warning", {{routine, {}, 256, 32, {}, 2048, 24}}},
        binary};
    EntryFolder(folder.path() / "programs").write(key_of(record.summary.identity), record);
  }
  void settle() {
    page.show();
    ASSERT_TRUE(QTest::qWaitFor([&] { return !page.is_busy() && !link.is_busy(); }, kPatience));
  }
  std::vector<std::string> column(int index = CacheModel::Routine) {
    settle();
    std::vector<std::string> texts;
    for (int row = 0; row < table.model()->rowCount(); ++row) {
      texts.push_back(table.model()->index(row, index).data().toString().toStdString());
    }
    return texts;
  }
  void press(const QString& text) {
    for (QPushButton* button : page.findChildren<QPushButton*>()) {
      if (button->text() == text) QTest::mouseClick(button, Qt::LeftButton);
    }
  }
  std::string text_of(const QString& name) const {
    for (const QPlainTextEdit* view : page.findChildren<QPlainTextEdit*>()) {
      if (view->accessibleName() == name) return view->toPlainText().toStdString();
    }
    return {};
  }

  const EmptyCache folder;
  EngineLink link;
  CachePage page{link};
  QTableView& table = *page.findChild<QTableView*>();
  const QAbstractItemModelTester tester{table.model(), QAbstractItemModelTester::FailureReportingMode::Fatal};
};

TEST_F(CacheWindow, SortsSizesByValueFiltersEvictsAndClears) {
  put("large", std::string(10240, 'x'));
  put("small", std::string(900, 'x'));
  put("medium", std::string(2048, 'x'));
  table.sortByColumn(CacheModel::Size, Qt::AscendingOrder);
  EXPECT_THAT(column(CacheModel::Size), ElementsAre("900 B", "2 KiB", "10 KiB"));

  auto* filter = page.findChild<QLineEdit*>({}, Qt::FindDirectChildrenOnly);
  filter->setText("MED");
  EXPECT_THAT(column(), ElementsAre("medium"));
  table.selectRow(0);
  press("Evict");
  filter->clear();
  EXPECT_THAT(column(), ElementsAre("small", "large"));
  press("Clear");
  EXPECT_THAT(column(), IsEmpty());
  EXPECT_TRUE(std::filesystem::is_empty(folder.path() / "programs"));
}

TEST_F(CacheWindow, ShowsSavesAndOpensTheSelectedEntry) {
  put("opaque", std::string("\177ELF\0\1", 6));
  put("scale", std::string(".target sm_90\n\0", 15));
  EXPECT_THAT(column(), ElementsAre("scale", "opaque"));
  EXPECT_EQ(page.findChild<CodeEditor*>()->text(), "kernel void scale() {}");
  EXPECT_THAT(text_of("Options and build log"),
              testing::AllOf(HasSubstr("-DTILE=16"), HasSubstr("a warning")));
  EXPECT_EQ(text_of("Binary"), ".target sm_90\n");
  const QTreeWidgetItem& kernel = *page.findChild<QTreeWidget*>()->topLevelItem(0);
  EXPECT_EQ((QStringList{kernel.text(0), kernel.text(1), kernel.text(2), kernel.text(3)}),
            (QStringList{"scale()", "up to 256", "2 KiB", "24 B"}));

  table.selectRow(1);
  settle();
  EXPECT_THAT(text_of("Binary"), HasSubstr("7f 45 4c 46 00 01"));
  QFile saved(folder.path() / "saved.bin");
  page.save_binary(saved.fileName());
  settle();
  ASSERT_TRUE(saved.open(QIODevice::ReadOnly));
  EXPECT_EQ(saved.readAll().toHex(), "7f454c460001");

  ProgramSource opened;
  QObject::connect(&page, &CachePage::open_in_kernel_page,
                   [&](const ProgramSource& source) { opened = source; });
  press("Open in Kernel page");
  EXPECT_EQ(opened, (ProgramSource{"opaque", "f32", "kernel void opaque() {}", "-DTILE=16", "/kernels"}));
}

TEST_F(CacheWindow, FollowsBuildsHitsAndOtherProcessesLive) {
  EXPECT_THAT(column(), IsEmpty());
  page.findChild<QCheckBox*>({}, Qt::FindDirectChildrenOnly)->click();
  Session& session = link.session();
  for (int request = 0; request < 4; ++request)
    session.cache().get(*session.context(), {"live", "", "kernel void live() {}"});
  session.cache().store_pending();
  EXPECT_THAT(column(CacheModel::Hits), ElementsAre("3"));
  EXPECT_THAT(column(CacheModel::Held), ElementsAre("program, binary, disk"));
  EXPECT_TRUE(page.findChild<QLabel*>("cache_summary")->text().contains("hit rate 75%"));
  EXPECT_THAT(session.console().text(LineKind::Cache), HasSubstr("miss live"));

  put("elsewhere", "x");
  EXPECT_TRUE(QTest::qWaitFor([&] { return table.model()->rowCount() == 2; }, kPatience));
  EXPECT_EQ(table.selectionModel()->selectedRows().value(0).data(), "live");
}

TEST_F(CacheWindow, WarmCanBeCancelledAndThenCompilesTheBuiltInKernelsOnce) {
  const QSignalSpy said(&page, &Page::status_message);
  const QAction& warm = *page.page_actions().front();
  settle();
  press("Warm");
  EXPECT_FALSE(warm.isEnabled());
  link.cancel_all();
  settle();
  EXPECT_TRUE(warm.isEnabled());
  EXPECT_TRUE(said.isEmpty());

  press("Warm");
  const std::vector<std::string> routines = column();
  EXPECT_THAT(routines, testing::Contains("select"));
  ASSERT_EQ(said.size(), 1);
  EXPECT_TRUE(said[0][0].toString().startsWith("Compiled "));

  press("Warm");
  EXPECT_EQ(column().size(), routines.size());
  ASSERT_EQ(said.size(), 2);
  EXPECT_EQ(said[1][0].toString(), "The built-in kernels were all in the cache");
}

TEST(CacheRows, FollowAnySequenceOfListingsAsAWellBehavedModel) {
  CacheModel model;
  const QAbstractItemModelTester tester(&model, QAbstractItemModelTester::FailureReportingMode::Fatal);
  std::mt19937 random(4);
  for (int round = 0; round < 100; ++round) {
    std::vector<CacheEntry> entries;
    for (int key = 0; key < 9; ++key) {
      if (random() % 3 != 0) entries.push_back({.key = std::to_string(key), .hits = random() % 2});
    }
    model.set_entries(entries);
    std::vector<CacheEntry> rows;
    for (int row = 0; row < model.rowCount(); ++row) rows.push_back(model.entry(row));
    ASSERT_TRUE(std::ranges::is_permutation(rows, entries)) << round;
  }
}

}  // namespace
}  // namespace clscope
