#include "ui/panels/console/console_panel.h"

#include <gmock/gmock.h>

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollBar>
#include <QSignalSpy>
#include <QTableView>
#include <QTest>
#include <QToolButton>

#include "engine/cache/program_cache.h"
#include "engine/devices/device_directory.h"
#include "engine/opencl/handles.h"
#include "tests/support/test_drivers.h"
#include "ui/models/console_model.h"
#include "ui/widgets/message_bar.h"

namespace clscope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr int kPatience = 120000;

class ConsoleWindow : public testing::Test {
 protected:
  ConsoleWindow() {
    panel.resize(1280, 200);
    panel.show();
  }

  void settle() {
    ASSERT_TRUE(QTest::qWaitFor([&] { return !panel.is_busy(); }, kPatience));
    QCoreApplication::processEvents();
  }
  std::string cell(int row, int column = ConsoleModel::Text) const {
    return view.model()->index(row, column).data().toString().toStdString();
  }
  std::vector<std::string> shown() {
    settle();
    std::vector<std::string> texts;
    for (int row = 0; row < view.model()->rowCount(); ++row) texts.push_back(cell(row));
    return texts;
  }
  void press(const QString& text) {
    for (QPushButton* button : panel.findChildren<QPushButton*>()) {
      if (button->text() == text) QTest::mouseClick(button, Qt::LeftButton);
    }
  }
  void click_row(int row) {
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {},
                      view.visualRect(view.model()->index(row, ConsoleModel::Text)).center());
  }
  QString copied() {
    QSignalSpy changed(QApplication::clipboard(), &QClipboard::dataChanged);
    press("Copy");
    return changed.wait(kPatience) ? QApplication::clipboard()->text() : QString();
  }
  std::string totals() const { return panel.findChild<QLabel*>("console_totals")->text().toStdString(); }

  Console console;
  ConsolePanel panel{console};
  QTableView& view = *panel.findChild<QTableView*>();
};

TEST_F(ConsoleWindow, ShowsWhatAKernelPrintsThroughTheArmCallback) {
  const test::TestDrivers drivers;
  drivers.add("arm", "device Mali-T\nextensions cl_arm_printf");
  DeviceDirectory directory({.vendors = drivers.folder()});
  const Context context(directory.open(directory.select({}).front()), &console);
  ProgramCache cache;
  const ProgramSource source{"greet", "",
                             R"(kernel void greet() { printf("größer als %d €\nsecond line\n", 41); })"};
  Queue queue(context);
  queue.task(cache.get(context, source)->kernel("greet"));
  queue.finish();

  EXPECT_THAT(shown(), ElementsAre("größer als 41 €", "second line"));
  EXPECT_THAT(cell(0, ConsoleModel::Time), testing::MatchesRegex("[0-9]{2}:[0-9]{2}:[0-9]{2}\\.[0-9]{3}"));
  EXPECT_EQ(cell(0, ConsoleModel::Kind), "printf");
  EXPECT_EQ(cell(0, ConsoleModel::Device), "Mali-T");
  EXPECT_EQ(cell(0, ConsoleModel::KernelName), "greet");
  EXPECT_TRUE(panel.findChild<QToolButton*>("printf_route")->text().contains("cl_arm_printf"));
}

TEST_F(ConsoleWindow, FiltersSearchesPausesAndClears) {
  console.write(LineKind::Printf, "GPU", "saxpy", "Alpha\nbeta");
  console.write(LineKind::Cache, "CPU", "select", "alphabet");
  panel.findChild<QLineEdit*>()->setText("ALPHA");
  EXPECT_THAT(shown(), ElementsAre("Alpha", "alphabet"));
  panel.findChild<QComboBox*>()->setCurrentText("printf");
  EXPECT_THAT(shown(), ElementsAre("Alpha"));
  EXPECT_EQ(totals(), "1 of 3 lines");
  panel.findChild<QLineEdit*>()->setText("saxpy");
  EXPECT_THAT(shown(), ElementsAre("Alpha", "beta"));

  press("Pause");
  console.write(LineKind::Printf, "GPU", "saxpy", "gamma");
  EXPECT_TRUE(QTest::qWaitFor([&] { return totals() == "2 of 3 lines, 1 waiting"; }, kPatience));
  EXPECT_THAT(shown(), ElementsAre("Alpha", "beta"));
  press("Pause");
  EXPECT_THAT(shown(), ElementsAre("Alpha", "beta", "gamma"));

  press("Clear");
  EXPECT_THAT(shown(), IsEmpty());
  EXPECT_EQ(totals(), "0 lines");
}

TEST_F(ConsoleWindow, CopiesAndSavesWithBadBytesAndMarkupAsHarmlessText) {
  console.write(LineKind::Printf, "GPU", "k", std::string("<img src=x>\n\xFF\x1B[2J\0end", 21));
  EXPECT_THAT(shown(), ElementsAre("<img src=x>", "\\xFF\\x1B[2J\\x00end"));
  EXPECT_FALSE(view.model()->index(0, ConsoleModel::Text).data(Qt::ToolTipRole).toString().contains("<img"));

  EXPECT_EQ(copied(), "<img src=x>\n\\xFF\\x1B[2J\\x00end\n");
  click_row(0);
  EXPECT_EQ(copied(), "<img src=x>\n");

  const test::ScratchFolder folder;
  QFile file(folder.path() / "console.log");
  QSignalSpy saved(&panel, &ConsolePanel::saved);
  panel.save(file.fileName());
  ASSERT_TRUE(saved.wait(kPatience) && file.open(QIODevice::ReadOnly));
  EXPECT_THAT(file.readAll().toStdString(), HasSubstr("\tprintf\tGPU\tk\t<img src=x>\n"));

  panel.save(file.fileName() + "/inside a file");
  EXPECT_TRUE(QTest::qWaitFor(
      [&] { return panel.findChild<MessageBar*>()->text().contains("inside a file"); }, kPatience));
}

TEST_F(ConsoleWindow, ASavedLogHoldsNoFormulaForASpreadsheet) {
  console.write(LineKind::Printf, "GPU", "k", "=1+1\t@SUM(A1)\t\t-2.5");
  settle();
  const test::ScratchFolder folder;
  QFile file(folder.path() / "console.log");
  QSignalSpy saved(&panel, &ConsolePanel::saved);
  panel.save(file.fileName());
  ASSERT_TRUE(saved.wait(kPatience) && file.open(QIODevice::ReadOnly));
  EXPECT_THAT(file.readAll().toStdString(), HasSubstr("\tk\t'=1+1\t'@SUM(A1)\t\t-2.5\n"));
}

TEST_F(ConsoleWindow, AClickOnABuildErrorNamesItsPlace) {
  console.write(LineKind::Printf, "GPU", "k", "<kernel>:1:2: only looks like one");
  console.write(LineKind::Build, "GPU", "saxpy.cl", "<kernel>:12:5: error: expected ';'");
  settle();
  const QSignalSpy places(&panel, &ConsolePanel::location_activated);
  click_row(0);
  click_row(1);
  ASSERT_EQ(places.size(), 1);
  EXPECT_EQ(places[0], (QVariantList{"", 12, 5, "saxpy.cl"}));
}

TEST_F(ConsoleWindow, AMillionLinesStayWithinTheLimitAndTheDroppedAreCounted) {
  std::jthread writer([&] {
    for (int line = 0; line < 1000000; ++line) console.printed("GPU", "item " + std::to_string(line) + "\n");
  });
  ASSERT_TRUE(QTest::qWaitFor([&] { return console.read(0, 0).end == 1000000; }, kPatience));
  settle();

  const int rows = view.model()->rowCount();
  EXPECT_LE(console.memory_bytes(), 64 << 20);
  EXPECT_GT(rows, 100000);
  EXPECT_EQ(cell(0), "item " + std::to_string(1000000 - rows));
  EXPECT_EQ(cell(rows - 1), "item 999999");
  EXPECT_THAT(totals(),
              HasSubstr(QLocale(QLocale::English).toString(1000000 - rows).toStdString() + " dropped"));
  EXPECT_TRUE(
      QTest::qWaitFor([&] { return view.rowAt(view.viewport()->height() - 30) > rows - 5; }, kPatience));

  view.verticalScrollBar()->setValue(5000);
  const std::string being_read = cell(view.rowAt(0));
  for (int line = 0; line < 1000; ++line) console.printed("GPU", "more\n");
  settle();
  EXPECT_EQ(cell(view.rowAt(0)), being_read);
}

TEST(ConsoleRows, FollowASmallConsoleAsAWellBehavedModel) {
  Console console(5000);
  ConsoleModel model(console);
  const QAbstractItemModelTester tester(&model, QAbstractItemModelTester::FailureReportingMode::Fatal);
  int written = 0;
  for (const int burst : {1, 5, 0, 9, 100, 3, 3, 40, 7}) {
    if (burst == 100) model.set_filter(LineKind::Printf, "1");
    if (burst == 40) model.clear();
    for (int line = 0; line < burst; ++line)
      console.write(LineKind::Printf, "", "", std::to_string(written++));
    while (model.catch_up()) continue;

    std::vector<LinePtr> expected = console.read().lines;
    if (written > 100)
      std::erase_if(expected, [](const LinePtr& line) { return line->text.find('1') == std::string::npos; });
    std::vector<LinePtr> rows;
    for (int row = 0; row < model.rowCount(); ++row) rows.push_back(model.line(row));
    EXPECT_EQ(rows, expected) << "after " << written;
  }
}

}  // namespace
}  // namespace clscope
