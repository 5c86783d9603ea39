#include "ui/panels/devices/devices_page.h"

#include <gmock/gmock.h>

#include <QAbstractItemModelTester>
#include <QAction>
#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDeadlineTimer>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>
#include <QTest>
#include <QTextEdit>
#include <QTreeView>

#include "tests/support/test_drivers.h"
#include "ui/device_choice.h"
#include "ui/engine_link.h"
#include "ui/models/property_tree_model.h"
#include "ui/panels/devices/device_table.h"
#include "ui/panels/devices/doctor_panel.h"
#include "ui/widgets/chart_view.h"
#include "ui/widgets/message_bar.h"

namespace clscope::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using Column = DeviceTableModel::Column;

class DevicesPageTest : public testing::Test {
 protected:
  void TearDown() override { unsetenv("OCL_ICD_VENDORS"); }

  void start() {
    setenv("OCL_ICD_VENDORS", drivers.folder().c_str(), 1);
    page = std::make_unique<DevicesPage>(link);
    table = page->findChild<DeviceTable*>();
    properties = page->findChild<PropertyTreeModel*>();
    for (QAbstractItemModel* model :
         std::initializer_list<QAbstractItemModel*>{page->findChild<DeviceTableModel*>(), table->model()}) {
      new QAbstractItemModelTester(model, QAbstractItemModelTester::FailureReportingMode::Fatal, page.get());
    }
    page->resize(1280, 520);
    page->show();
    settle();
  }

  void settle() {
    const QDeadlineTimer deadline(std::chrono::minutes(5));
    while ((link.is_busy() || link.devices().is_scanning()) && !deadline.hasExpired()) QTest::qWait(5);
    QApplication::processEvents();
  }

  std::vector<std::string> column(Column which) const {
    std::vector<std::string> texts(static_cast<std::size_t>(table->model()->rowCount()));
    for (int row = 0; std::string & text : texts)
      text = table->model()->index(row++, which).data().toString().toStdString();
    return texts;
  }

  std::vector<std::string> active() {
    std::vector<std::string> names;
    for (const DeviceInfo& device : link.devices().active()) names.push_back(device.name);
    return names;
  }

  void click(int row, Column which, Qt::KeyboardModifiers keys = {}) const {
    const QRect cell = table->visualRect(table->model()->index(row, which));
    QTest::mouseClick(table->viewport(), Qt::LeftButton, keys, {cell.left() + 10, cell.center().y()});
  }

  std::string copy_of_the_tree() const {
    auto* tree = page->findChild<QTreeView*>("properties");
    tree->selectAll();
    tree->actions().constFirst()->trigger();
    return QApplication::clipboard()->text().toStdString();
  }

  std::string bar(const char* name) const { return page->findChild<MessageBar*>(name)->text().toStdString(); }

  TestDrivers drivers;
  EngineLink link;
  std::unique_ptr<DevicesPage> page;
  DeviceTable* table = nullptr;
  PropertyTreeModel* properties = nullptr;
};

constexpr const char* kClinfoOfTwo =
    "[X/0]  CL_DEVICE_NAME  Small\n[X/0]  CL_DEVICE_LOCAL_MEM_SIZE  1024\n[X/1]  CL_DEVICE_NAME  Silent\n";

constexpr const char* kThreeGpus =
    "device Fast\ntype gpu\nunits 100\nclock 1000\nmemory 1000000000\nversion OpenCL 1.2\n"
    "device Roomy\ntype gpu\nunits 9\nclock 1000\nmemory 9000000000\nversion OpenCL 2.0\n"
    "device New\ntype gpu\nunits 20\nclock 1000\nmemory 900000000\nversion OpenCL 3.0\nerror 0x1023 -30\n";

TEST_F(DevicesPageTest, RanksInFourModesAndSortsByValue) {
  drivers.add("three", kThreeGpus);
  start();
  auto* mode = page->findChild<QComboBox*>();
  EXPECT_THAT(column(Column::Name), ElementsAre("Fast", "New", "Roomy"));
  mode->setCurrentIndex(1);
  EXPECT_THAT(column(Column::Name), ElementsAre("Roomy", "Fast", "New"));
  mode->setCurrentIndex(2);
  EXPECT_THAT(column(Column::Name), ElementsAre("New", "Roomy", "Fast"));
  table->sortByColumn(Column::Units, Qt::AscendingOrder);
  EXPECT_THAT(column(Column::Units), ElementsAre("9", "20", "100"));
  mode->setCurrentIndex(3);
  EXPECT_THAT(column(Column::Name), ElementsAre("Fast", "Roomy", "New"));
  EXPECT_THAT(column(Column::Use), ElementsAre("1", "3", "2"));
}

TEST_F(DevicesPageTest, AClickUsesOneDeviceAndTicksUseSeveral) {
  drivers.add("three", kThreeGpus);
  start();
  EXPECT_THAT(active(), ElementsAre("Fast"));
  click(1, Column::Name);
  EXPECT_THAT(active(), ElementsAre("New"));
  click(2, Column::Use);
  EXPECT_THAT(active(), ElementsAre("New", "Roomy"));
  EXPECT_EQ(link.session().active_devices().size(), 2U);
  click(0, Column::Name);
  EXPECT_THAT(active(), ElementsAre("New", "Roomy"));
  QTest::keyClick(table, Qt::Key_Space);
  EXPECT_THAT(active(), ElementsAre("New", "Roomy", "Fast"));
  QTest::keyClick(table, Qt::Key_Return);
  QTest::keyClick(table, Qt::Key_Space);
  EXPECT_THAT(active(), ElementsAre("Fast"));
}

TEST_F(DevicesPageTest, SearchesComparesAndCopiesProperties) {
  drivers.add("three", kThreeGpus);
  start();
  click(1, Column::Name);
  const QAbstractItemModelTester tester(properties, QAbstractItemModelTester::FailureReportingMode::Fatal);
  auto* search = page->findChild<QLineEdit*>();
  search->setText("local_mem_size");
  EXPECT_EQ(copy_of_the_tree(),
            "Memory\nLocal memory\tquery failed: CL_INVALID_VALUE\tCL_DEVICE_LOCAL_MEM_SIZE\n");
  search->clear();
  click(2, Column::Name, Qt::ControlModifier);
  EXPECT_THAT(copy_of_the_tree(),
              AllOf(HasSubstr("Compute units\t20\t9\t"), HasSubstr("Clock\t1,000 MHz\t1,000 MHz")));
  page->findChild<QCheckBox*>()->click();
  EXPECT_THAT(copy_of_the_tree(), AllOf(HasSubstr("Compute units\t20\t9\t"), Not(HasSubstr("Clock"))));
}

TEST_F(DevicesPageTest, ShowsABrokenDriverBesideTheHealthyOnesUntilItIsMended) {
  drivers.add("good", "device Good");
  drivers.add_example("broken");
  start();
  EXPECT_THAT(column(Column::Name), ElementsAre("Good"));
  EXPECT_THAT(bar("driver_problems"), StartsWith("broken.icd: The driver crashed"));
  EXPECT_THAT(page->findChild<DoctorPanel*>()->toPlainText().toStdString(), HasSubstr("Fix: Reinstall"));
  drivers.add("broken", "device Mended");
  QString said;
  QObject::connect(page.get(), &Page::status_message, page.get(), [&](const QString& text) { said = text; });
  for (QPushButton* button : page->findChildren<QPushButton*>()) {
    if (button->text() == "Rescan") button->click();
  }
  settle();
  EXPECT_THAT(said.toStdString(), StartsWith("The rescan found 2 devices"));
  EXPECT_THAT(column(Column::Name), ElementsAre("Mended", "Good"));
  EXPECT_THAT(bar("driver_problems"), Not(HasSubstr("broken.icd")));
}

TEST_F(DevicesPageTest, SaysWhenTheLastRunsDeviceHasGone) {
  drivers.add("good", "device Good");
  link.devices().prefer({"gone.icd/0.0/Radeon RX 6800/6900"});
  start();
  EXPECT_EQ(bar("missing_choice"),
            "The chosen device, Radeon RX 6800/6900, is not available. Good is used instead.");
  click(0, Column::Name);
  EXPECT_EQ(bar("missing_choice"), "");
}

TEST_F(DevicesPageTest, OpensTheDoctorWhenThereIsNoDriver) {
  start();
  const auto* doctor = page->findChild<DoctorPanel*>();
  EXPECT_TRUE(doctor->isVisible());
  EXPECT_THAT(doctor->toPlainText().toStdString(), HasSubstr("No .icd file"));
}

TEST_F(DevicesPageTest, ASavedReportJoinsTheTableAsImportedAndABadOneChangesNothing) {
  drivers.add("one", "device <b>Mine</b>");
  start();
  const ScratchFolder scratch;
  const QString report = (scratch.path() / "mine.md").c_str();
  page->save_report_as(report);
  settle();
  page->open_files({report, report, scratch.write("bad.json", "{\"platforms\": [").c_str()});
  settle();
  EXPECT_THAT(column(Column::Name), ElementsAre("<b>Mine</b>", "<b>Mine</b>"));
  EXPECT_THAT(column(Column::Remark), ElementsAre("", "imported from mine.md"));
  EXPECT_EQ(properties->device_count(), 2);
  EXPECT_THAT(bar("failure"), StartsWith("bad.json cannot be read"));
  EXPECT_FALSE(table->model()->index(1, Column::Use).flags().testFlag(Qt::ItemIsUserCheckable));
}

TEST_F(DevicesPageTest, CopyReportGivesWhatIsSelected) {
  drivers.add("three", kThreeGpus);
  start();
  const auto copied = [this] {
    page->file_actions().at(2)->trigger();
    return QApplication::clipboard()->text().toStdString();
  };
  click(2, Column::Name);
  EXPECT_THAT(copied(), AllOf(HasSubstr("## Roomy"), Not(HasSubstr("## Fast"))));
  click(1, Column::Name, Qt::ControlModifier);
  page->findChild<QCheckBox*>()->click();
  EXPECT_THAT(copied(), AllOf(StartsWith("| Property | New | Roomy |"),
                              HasSubstr("| Compute units | 20 | 9 |"), Not(HasSubstr("| Clock |"))));
}

TEST_F(DevicesPageTest, ALongNameIsWholeAndCudaHasAColumnOfItsOwn) {
  const std::string name = "An accelerator whose maker has put all that it can do into its name, and more";
  drivers.add("long", "device " + name + "\ncapability 8 9\nversion OpenCL 3.0");
  start();
  EXPECT_GT(table->columnWidth(Column::Name), table->fontMetrics().horizontalAdvance(name.c_str()));
  EXPECT_THAT(column(Column::OpenCl), ElementsAre("3.0"));
  EXPECT_THAT(column(Column::Cuda), ElementsAre("8.9"));
}

TEST_F(DevicesPageTest, ImportedDevicesStayAfterARestartUntilTheyAreRemoved) {
  const auto restart = [this] {
    start();
    QSettings settings;
    page->restore_state(settings);
    settle();
  };
  restart();
  {
    const ScratchFolder gone;
    page->open_files({gone.write("theirs.txt", kClinfoOfTwo).c_str()});
    settle();
  }
  restart();
  EXPECT_THAT(column(Column::Name), ElementsAre("Small", "Silent"));
  EXPECT_THAT(column(Column::Remark), testing::Each("imported from theirs.txt"));
  for (const std::size_t left : {1, 0}) {
    click(0, Column::Name);
    table->actions().constLast()->trigger();
    settle();
    restart();
    EXPECT_EQ(column(Column::Name).size(), left);
  }
}

TEST_F(DevicesPageTest, EachDeviceSaysWhetherAKernelWillRunOnIt) {
  drivers.add("one", "device Mine");
  start();
  const ScratchFolder scratch;
  page->hold_against_devices(
      scratch.write("k.cl", "kernel void k(global int* a) { local int t[512]; t[*a] = 1; }").c_str());
  page->open_files({scratch.write("theirs.txt", kClinfoOfTwo).c_str()});
  settle();
  EXPECT_THAT(column(Column::Fits), ElementsAre("yes", "no", "unknown"));
  EXPECT_THAT(page->findChild<QTextEdit*>("fits")->toPlainText().toStdString(),
              HasSubstr("k needs 2 KiB of local memory, and the device allows 1 KiB"));
}

TEST_F(DevicesPageTest, MeasuresIntoAChartAndTheReportAndCanBeCancelled) {
  // A new driver version, so that no earlier run's figures are remembered.
  drivers.add("small", "device Small\nmemory 1048576\ndriver_version " + drivers.folder());
  start();
  auto* button = page->findChild<QPushButton*>("measure");
  const auto* chart = page->findChild<ChartView*>();
  button->click();
  button->click();
  settle();
  EXPECT_FALSE(chart->has_data());
  button->click();
  settle();
  ASSERT_TRUE(chart->has_data());
  EXPECT_EQ(chart->chart().series.at(0).points.size(), 2U);
  const ScratchFolder scratch;
  page->save_report_as((scratch.path() / "r.json").c_str());
  settle();
  EXPECT_NE(headline(load_report(scratch.path() / "r.json").devices.at(0).measurements, Quantity::Fp32),
            nullptr);
}

}  // namespace
}  // namespace clscope::test
