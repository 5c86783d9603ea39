// Drives the Kernel page of the real window, with real kernels.
#include "ui/panels/kernel/kernel_page.h"

#include <gmock/gmock.h>

#include <QAction>
#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDialog>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSettings>
#include <QTableView>
#include <QTest>
#include <QToolButton>
#include <QTreeWidget>
#include <fstream>
#include <set>

#include "engine/console/console.h"
#include "engine/import/import.h"
#include "engine/query/query_engine.h"
#include "engine/system/files/file_replacement.h"
#include "engine/system/files/mapped_file.h"
#include "engine/workbench/simulator.h"
#include "tests/support/places.h"
#include "ui/engine_link.h"
#include "ui/panels/cache/cache_page.h"
#include "ui/panels/kernel/draft_store.h"
#include "ui/panels/kernel/picture_view.h"
#include "ui/panels/kernel/result_tabs.h"
#include "ui/panels/kernel/source_pane.h"
#include "ui/widgets/chart_view.h"
#include "ui/widgets/code_editor.h"
#include "ui/widgets/message_bar.h"
#include "ui/widgets/units.h"
#include "ui/window/main_window.h"
#include "ui/window/page_stack.h"

namespace clscope {
namespace {

using testing::HasSubstr;

constexpr int kPatience = 300'000;
const char* const kTwice =
    "kernel void twice(global const int* in, global int* out) {\n  out[get_global_id(0)] = 2 * "
    "in[get_global_id(0)];\n}\n";

std::filesystem::path fixture(const char* name) {
  return test::source_folder() / "tests/engine/workbench/fixtures" / name;
}

// Those of this process's children that run a kernel.
std::set<std::string> kernel_children() {
  std::set<std::string> ids;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    std::string status;
    std::string command;
    std::getline(std::ifstream(entry.path() / "stat"), status);
    std::getline(std::ifstream(entry.path() / "cmdline"), command);
    const QString parent = to_qt(status).section(") ", 1).section(' ', 1, 1);
    if (parent.toLongLong() == QCoreApplication::applicationPid() &&
        command.find("kernel") != std::string::npos)
      ids.insert(entry.path().filename());
  }
  return ids;
}

class KernelWindow : public testing::Test {
 protected:
  void SetUp() override {
    window.reset();
    link = std::make_unique<EngineLink>();
    window = std::make_unique<MainWindow>(*link);
    window->resize(1280, 720);
    window->show();
    page = &dynamic_cast<KernelPage&>(window->pages().page(PageId::Kernel));
    editor = page->findChild<CodeEditor*>();
  }

  // An earlier test's tuning may still be storing its binaries.
  const std::set<std::string> earlier_children = kernel_children();
  std::ptrdiff_t kernel_processes() const {
    return std::ranges::count_if(kernel_children(),
                                 [&](const std::string& id) { return !earlier_children.contains(id); });
  }

  template <class Widget>
  Widget& named(const QString& name) const {
    for (Widget* widget : window->findChildren<Widget*>()) {
      if (widget->accessibleName() == name) return *widget;
    }
    throw Error("nothing is called " + name.toStdString());
  }
  void type(const QString& field, const QString& text) const { named<QLineEdit>(field).setText(text); }
  void click(const QString& text) const {
    QApplication::processEvents();  // a new button shows with the next event
    const QList<QPushButton*> buttons = page->findChildren<QPushButton*>();
    const auto found = std::ranges::find_if(
        buttons, [&](const QPushButton* button) { return button->text() == text && button->isVisible(); });
    ASSERT_NE(found, buttons.end()) << text.toStdString();
    (*found)->click();
  }
  void settle() const {
    ASSERT_TRUE(QTest::qWaitFor([&] { return !window->is_busy(); }, kPatience));
  }
  void finish(const QString& button) const {
    click(button);
    settle();
  }
  void open(const std::filesystem::path& file) const {
    window->pages().open_files({to_qt(file.native())});
    settle();
  }
  void choose(const QString& list, const QString& entry) const {
    auto& box = named<QComboBox>(list);
    box.setCurrentText(entry);
    Q_EMIT box.activated(box.currentIndex());
    settle();
  }
  void choose_kernel(const QString& name) const { choose("Kernel", name); }
  std::string message() const { return page->findChild<MessageBar*>("run messages")->text().toStdString(); }
  std::string printed() const { return first_column("Printed by the last run"); }
  ResultTabs& tabs() const { return *page->findChild<ResultTabs*>(); }
  std::string first_column(const QString& table = "Values of the buffers") const {
    const QAbstractItemModel& model = *named<QTableView>(table).model();
    QStringList cells;
    for (int row = 0; row < model.rowCount(); ++row) cells << model.index(row, 0).data().toString();
    return cells.join(' ').toStdString();
  }
  void answer_next_question(QMessageBox::StandardButton answer) const {
    auto* watch = new QTimer(window.get());
    QObject::connect(watch, &QTimer::timeout, [watch, answer] {
      auto* question = qobject_cast<QMessageBox*>(QApplication::activeModalWidget());
      if (question == nullptr) return;
      watch->stop();
      question->button(answer)->click();
    });
    watch->start(1);
  }

  test::ScratchFolder folder;
  std::unique_ptr<EngineLink> link;
  std::unique_ptr<MainWindow> window;
  KernelPage* page = nullptr;
  CodeEditor* editor = nullptr;
};

TEST_F(KernelWindow, TheFirstSampleRunsAtOnceAndPrintsToTheConsole) {
  window->pages().show_page(PageId::Kernel);
  finish("Run");
  EXPECT_EQ(first_column(), "0 1 4 9 16 25 36 49");
  EXPECT_THAT(link->session().console().text(LineKind::Printf),
              HasSubstr("Hello from work-item 5 in group 1\n"));
  EXPECT_EQ(named<ChartView>("Timeline of the transfers and the kernel").chart().x.categories,
            (QStringList{"write out", "hello", "read out"}));

  const Chart& chart = named<ChartView>("Chart of the buffer").chart();
  named<QComboBox>("View").setCurrentText("Chart");
  settle();
  EXPECT_EQ(chart.series.at(0).points.at(3).y, 9);
  named<QComboBox>("View").setCurrentText("Heat map");
  settle();
  EXPECT_EQ(named<ChartView>("Chart of the buffer").chart().heat_map.value().values.at(4), 16);
}

TEST_F(KernelWindow, WhatARunPrintedCanBeFilteredAndSortedByNumber) {
  open(folder.write("down.cl", R"(kernel void k() { for (int i = 11; i > 0; --i) printf("<b>%d\n", i); })"));
  auto& global = named<QLineEdit>("Global size");
  QTest::keyClick(&global, Qt::Key_Right);
  EXPECT_EQ(global.text(), "256");
  global.setText("1");
  finish("Run");
  type("Filter of the printed lines", "1");
  settle();
  EXPECT_EQ(printed(), "<b>11 <b>10 <b>1");
  EXPECT_EQ(tabs().tabText(ResultTabs::kPrinted), "printf (11)");
  named<QComboBox>("Order of the printed lines").setCurrentText("By first number");
  settle();
  EXPECT_EQ(printed(), "<b>1 <b>10 <b>11");
  auto& view = named<QTableView>("Printed by the last run");
  view.selectAll();
  view.actions().front()->trigger();
  EXPECT_EQ(QApplication::clipboard()->text(), "<b>1\n<b>10\n<b>11\n");
}

TEST_F(KernelWindow, TheFilterFindsTheLastLineOfAFloodAndATypoDoesNotLoseIt) {
  link->session().choose_devices({"cpu"});
  open(
      folder.write("flood.cl", R"(kernel void k() { for (int i = 0; i < 300000; ++i) printf("%d\n", i); })"));
  type("Global size", "1");
  finish("Run");
  EXPECT_THAT(page->findChild<QLabel*>("printed_count")->text().toStdString(),
              testing::StartsWith("300,000 lines; the first 262,144 are shown"));
  type("Filter of the printed lines", "299999");
  editor->insert_text("typo ");
  finish("Run");
  EXPECT_EQ(tabs().currentIndex(), ResultTabs::kProblems);
  EXPECT_EQ(printed(), "299999");
  editor->mark_saved();  // leaves no draft for another test to find
}

TEST_F(KernelWindow, AnEndlessKernelThatPrintedNothingLeadsToCheckWhichShowsItsLinesAndFaults) {
  if (!find_oclgrind()) GTEST_SKIP() << "Oclgrind is not installed";
  link->session().choose_devices({"cpu"});
  open(folder.write("spin.cl",
                    "kernel void spin(volatile global int* out) {\n  printf(\"began\\n\");\n"
                    "  out[1] = 1;\n  while (out[0] == 0) {}\n}\n"));
  type("Global size", "1");
  auto& limit = named<QDoubleSpinBox>("Time limit");
  limit.setValue(0.5);
  finish("Run");
  EXPECT_THAT(message(),
              testing::AllOf(HasSubstr("timed out after 0.5 s"), HasSubstr("Check shows each line")));
  EXPECT_THAT(link->session().console().text(LineKind::Build), HasSubstr("spin timed out"));

  limit.setValue(3);
  page->findChild<MessageBar*>("run messages")->findChild<QPushButton*>()->click();
  ASSERT_TRUE(QTest::qWaitFor([&] { return printed() == "began"; }, kPatience));
  EXPECT_EQ(named<QLabel>("Last run").text(), "Checking…");
  settle();
  ASSERT_EQ(editor->markers().size(), 1);
  EXPECT_EQ(editor->markers().front().line, 3);
}

TEST_F(KernelWindow, AnErrorInAnIncludedFileIsOneProblemAndIsMendedInPlace) {
  const std::filesystem::path header = folder.write("value.h", "\nint value(void) { return y; }\n");
  open(
      folder.write("k.cl", "\n\n#include \"value.h\"\nkernel void k(global int* out) { *out = value(); }\n"));
  EXPECT_EQ(named<QListWidget>("Problems").count(), 1);
  EXPECT_THAT(message(), testing::StartsWith("value.h:2:26: error: use of undeclared identifier 'y'"));
  EXPECT_EQ(editor->markers().at(0).line, 3);

  finish("Edit the file…");
  auto* dialog = page->findChild<QDialog*>();
  ASSERT_NE(dialog, nullptr);
  auto* included = dialog->findChild<CodeEditor*>();
  EXPECT_TRUE(QTest::qWaitFor([&] { return included->current_line() == 2; }, kPatience));
  included->replace_text(included->text().replace("y;", "41;"));
  dialog->accept();
  settle();
  EXPECT_EQ(read_file(header), "\nint value(void) { return 41; }\n");
  EXPECT_TRUE(editor->markers().isEmpty());
  type("Global size", "1");
  finish("Run");
  EXPECT_EQ(first_column(), "41");

  open(header);
  EXPECT_EQ(editor->text().toStdString(), read_file(header));
}

TEST_F(KernelWindow, AGridOfSmallNumbersFitsWithoutScrolling) {
  open(folder.write("twice.cl", kTwice));
  type("Global size", "32");
  type("Argument out", "zeros:8x4");
  finish("Run");
  auto& buffers = named<QComboBox>("Buffer");
  buffers.setCurrentText("out");
  Q_EMIT buffers.activated(buffers.currentIndex());
  const auto& grid = named<QTableView>("Values of the buffers");
  EXPECT_EQ(first_column(), "0 16 32 48");
  EXPECT_LE(grid.columnViewportPosition(7) + grid.columnWidth(7), grid.viewport()->width());
}

TEST_F(KernelWindow, ABuildErrorIsMarkedAndClickableInTheConsole) {
  open(folder.write("broken.cl", "kernel void k() {\n\n  nonsense;\n}\n"));
  EXPECT_THAT(message(), HasSubstr("broken.cl:3:3: error: use of undeclared identifier 'nonsense'"));
  EXPECT_EQ(editor->markers().at(0).line, 3);
  editor->go_to(1);
  auto* console = window->pages().console()->findChild<QTableView*>();
  const QAbstractItemModel& lines = *console->model();
  const auto find = [&] {
    return lines.match(lines.index(0, lines.columnCount() - 1), Qt::DisplayRole, ":3:3", 1,
                       Qt::MatchContains);
  };
  ASSERT_TRUE(QTest::qWaitFor([&] { return !find().isEmpty(); }, kPatience));
  Q_EMIT console->clicked(find().front());
  EXPECT_EQ(editor->current_line(), 3);
}

TEST_F(KernelWindow, StopAndACrashLeaveTheTextAndTheValuesAndTheNextRunWorks) {
  link->session().choose_devices({"cpu"});
  open(fixture("faults.cl"));
  const QString text = editor->text();
  type("Global size", "2");
  choose_kernel("shifted");
  type("Argument shift", "0");
  finish("Run");
  choose_kernel("endless");
  type("Argument flag", "0");
  click("Run");
  ASSERT_TRUE(QTest::qWaitFor([&] { return link->activity().stage == "Running endless"; }, kPatience));
  finish("Stop");
  EXPECT_THAT(message(), HasSubstr("stopped"));
  choose_kernel("wild");
  type("Argument far", "0x100000000000000");
  finish("Run");
  EXPECT_THAT(message(), HasSubstr("crashed"));
  EXPECT_EQ(first_column(), "7 7");
  EXPECT_EQ(editor->text(), text);

  choose_kernel("shifted");
  type("Argument shift", "1");
  finish("Run");
  EXPECT_EQ(first_column(), "0 7");
  EXPECT_THAT(message(), HasSubstr("past the end of out"));
}

TEST_F(KernelWindow, QuittingInTheMiddleOfARunEndsTheChild) {
  link->session().choose_devices({"cpu"});
  open(fixture("faults.cl"));
  choose_kernel("endless");
  click("Run");
  ASSERT_TRUE(QTest::qWaitFor([&] { return link->activity().stage == "Running endless"; }, kPatience));
  EXPECT_EQ(kernel_processes(), 1);
  EXPECT_TRUE(window->close());
  window.reset();
  link.reset();
  EXPECT_EQ(kernel_processes(), 0);
}

TEST_F(KernelWindow, AChangeOnDiskIsReloadedButNeverOverUnsavedEdits) {
  const std::filesystem::path file = folder.write("k.cl", "// one\n");
  open(file);
  replace_file(file, "// two\n");
  ASSERT_TRUE(QTest::qWaitFor([&] { return editor->text() == "// two\n"; }, kPatience));
  EXPECT_FALSE(editor->is_modified());
  editor->replace_text("// mine\n");
  folder.write("k.cl", "// three\n");
  const MessageBar& notices = page->findChild<SourcePane*>()->notices();
  ASSERT_TRUE(QTest::qWaitFor([&] { return notices.text().contains("changed on disk"); }, kPatience));
  EXPECT_EQ(editor->text(), "// mine\n");
  QTest::qWait(10);
  click("Reload");
  EXPECT_EQ(editor->text(), "// three\n");
}

TEST_F(KernelWindow, ItAsksBeforeUnsavedTextIsLost) {
  const std::filesystem::path file = folder.write("k.cl", "// one\r\n");
  open(file);
  editor->insert_text("// two\r\n");
  answer_next_question(QMessageBox::Cancel);
  EXPECT_FALSE(window->close());
  answer_next_question(QMessageBox::Cancel);
  open(fixture("scale.cl"));
  EXPECT_EQ(editor->text(), "// two\r\n// one\r\n");
  answer_next_question(QMessageBox::Save);
  EXPECT_TRUE(window->close());
  EXPECT_EQ(read_file(file), "// two\r\n// one\r\n");
}

TEST_F(KernelWindow, UnsavedTextIsOfferedAfterACrashButNotTakenFromALivingWindow) {
  QSettings settings(to_qt((folder.path() / "settings.ini").native()), QSettings::IniFormat);
  window->pages().show_page(PageId::Kernel);
  editor->replace_text(kTwice);
  type("Global size", "3");
  finish("Run");
  EXPECT_FALSE(DraftStore().claim_orphan());

  SetUp();  // the old window goes without being closed
  page->restore_state(settings);
  ASSERT_TRUE(QTest::qWaitFor([&] { return window->pages().current() == PageId::Kernel; }, kPatience));
  QTest::qWait(10);
  finish("Restore");
  EXPECT_EQ(editor->text(), kTwice);
  EXPECT_TRUE(editor->is_modified());
  finish("Run");
  EXPECT_EQ(first_column(), "0 2 4");
  answer_next_question(QMessageBox::Discard);
  EXPECT_TRUE(window->close());
  window.reset();
  EXPECT_FALSE(DraftStore().claim_orphan());
}

TEST_F(KernelWindow, ALoadedColumnFillsABufferAndASavedLaunchKeepsIt) {
  link->run(
      page, {},
      [file = folder.write("d.csv", "n\n5\n-6\n")](Session& session, const Progress&) {
        session.queries_without_devices().add_table("d", import_table({file}).table);
      },
      [] {});
  open(folder.write("twice.cl", kTwice));
  type("Global size", "2");
  type("Argument in", "column:d.n");
  finish("Run");
  EXPECT_EQ(first_column(), "10 -12");
  const std::filesystem::path saved = folder.path() / "twice.cllaunch";
  page->save_launch(to_qt(saved.native()));
  settle();

  SetUp();
  open(saved);
  finish("Run");
  EXPECT_EQ(first_column(), "10 -12");
}

TEST_F(KernelWindow, ACachedProgramOpensAndIsComparedAndSwept) {
  Q_EMIT dynamic_cast<CachePage&>(window->pages().page(PageId::Cache))
      .open_in_kernel_page({"twice", "i32", kTwice, "-DUNUSED"});
  settle();
  EXPECT_EQ(window->pages().current(), PageId::Kernel);
  EXPECT_THAT(named<QLabel>("Open source").toolTip().toStdString(), HasSubstr("copy from the cache"));
  EXPECT_EQ(named<QPlainTextEdit>("Build options").toPlainText(), "-DUNUSED");
  type("Global size", "4");
  type("Expected values", "0,3,4,9");
  finish("Compare");
  auto& differences = named<QListWidget>("Differences");
  ASSERT_EQ(differences.count(), 3) << message();
  EXPECT_EQ(differences.item(2)->text(), "largest: out[3] = 6, expected 9 (off by 3)");
  Q_EMIT differences.itemActivated(differences.item(2));
  EXPECT_EQ(named<QTableView>("Values of the buffers").currentIndex().data(), "6");

  finish("Sweep");
  EXPECT_EQ(named<ChartView>("Kernel time by work-group size").chart().x.categories,
            (QStringList{"1", "2", "4"}));
  click("Use the fastest");
  EXPECT_THAT(named<QLineEdit>("Local size").text().toInt(), testing::AnyOf(1, 2, 4));
}

TEST_F(KernelWindow, AStoppedTuningKeepsItsTrialsAndTheBestCanBeUsed) {
  open(folder.write("twice.cl", kTwice));
  type("Global size", "4");
  type("Local size", "GROUP");
  tabs().setCurrentIndex(ResultTabs::kTune);
  type("Vary", "GROUP=2, 3 A=1..999 B=1..99");
  click("Tune");
  const QAbstractItemModel& trials = *named<QTableView>("Trials").model();
  ASSERT_TRUE(QTest::qWaitFor([&] { return trials.rowCount() >= 12; }, kPatience)) << message();
  finish("Stop");
  EXPECT_GE(trials.rowCount(), 12);
  EXPECT_EQ(trials.index(0, 4).data(), "fastest");
  finish("Use the fastest");
  EXPECT_THAT(page->launch().programs[0].main.options, HasSubstr("-DGROUP=2"));
  EXPECT_EQ(page->launch().steps[0].local, "GROUP");
}

TEST_F(KernelWindow, OpeningALaunchWithUnusualOptionsBuildsNothingUntilTheUserAgrees) {
  folder.write("twice.cl", kTwice);
  open(folder.write("a.cllaunch", R"({"format": "clscope-launch", "version": 1, "file": "twice.cl",
                                      "options": "-DX\t-dependency-file\tvictim\t-MT\tx"})"));
  EXPECT_THAT(message(), HasSubstr("-dependency-file -MT"));
  replace_file(folder.path() / "twice.cl", std::string("// changed\n") + kTwice);
  ASSERT_TRUE(QTest::qWaitFor([&] { return editor->text().startsWith("// changed"); }, kPatience));
  settle();
  EXPECT_EQ(kernel_processes(), 0);
  finish("Build anyway");
  EXPECT_EQ(kernel_processes(), 1);
}

TEST_F(KernelWindow, TheQuestionAboutUnsavedTextNamesTheFileThatWouldBeWritten) {
  const std::filesystem::path notes = folder.write("notes.txt", "precious");
  open(folder.write("a.cllaunch", R"({"format": "clscope-launch", "version": 1, "name": "blur.cl",
                                      "file": "notes.txt", "source": "// other"})"));
  QTimer::singleShot(0, [&] {
    auto* question = qobject_cast<QMessageBox*>(QApplication::activeModalWidget());
    EXPECT_THAT(question->text().toStdString(), HasSubstr(notes.string()));
    question->button(QMessageBox::Discard)->click();
  });
  EXPECT_TRUE(window->close());
  EXPECT_EQ(read_file(notes), "precious");
}

TEST_F(KernelWindow, SavingKeepsTheBytesOfCommentsInAnotherEncoding) {
  const std::string original = "// \x93\xfa\x96\x7b\x8c\xea\x81\x8d\n";
  const std::filesystem::path file = folder.write("k.cl", original);
  open(file);
  click("Save");
  EXPECT_EQ(read_file(file), original);
  editor->insert_text("/* new */ ");
  click("Save");
  EXPECT_EQ(read_file(file), "/* new */ " + original);
}

TEST_F(KernelWindow, TheFormIsRememberedForEachFileAndBetweenWindows) {
  const std::filesystem::path file = folder.write("twice.cl", kTwice);
  open(file);
  type("Global size", "2");
  type("Argument in", "5,6");
  open(fixture("scale.cl"));
  EXPECT_EQ(named<QLineEdit>("Argument in").text(), "");
  QSettings settings(to_qt((folder.path() / "settings.ini").native()), QSettings::IniFormat);
  page->save_state(settings);

  SetUp();
  page->restore_state(settings);
  open(file);
  finish("Run");
  EXPECT_EQ(first_column(), "10 12");
}

TEST_F(KernelWindow, WhatCheckFoundStaysUntilTheNextCheck) {
  if (!find_oclgrind()) GTEST_SKIP() << "Oclgrind is not installed";
  open(folder.write("k.cl", "kernel void k(global int* out, int step) {\n  out[0] = out[step];\n}\n"));
  type("Global size", "1");
  type("Argument step", "7");
  finish("Check");
  const auto& problems = named<QListWidget>("Problems");
  type("Expected values", "0");
  finish("Compare");
  ASSERT_EQ(problems.count(), 1);
  EXPECT_THAT(problems.item(0)->text().toStdString(), HasSubstr("out[7]"));
  EXPECT_EQ(editor->markers().size(), 1);
  editor->replace_text(editor->text().replace("out[step]", "0"));
  finish("Run");
  EXPECT_THAT(problems.item(0)->text().toStdString(), HasSubstr("before your last edit"));
  finish("Check");
  EXPECT_EQ(problems.count(), 0);
  editor->mark_saved();
}

TEST_F(KernelWindow, APipelineIsMadeInTheFormAndAnyStepsBuffersAreShown) {
  open(folder.write(
      "k.cl", std::string(kTwice) + "\n\n\nkernel void add(global int* x) { x[get_global_id(0)] += 1; }"));
  choose_kernel("twice");
  type("Global size", "3");
  type("Argument out", "buffer:b");
  named<QToolButton>("Add a step after this one").click();
  choose_kernel("add");
  EXPECT_EQ(editor->current_line(), 7);
  type("Argument x", "buffer:b");
  finish("Run");
  EXPECT_EQ(first_column(), "1 3 5") << message();
  choose("After step", "After step 1");
  EXPECT_EQ(first_column(), "0 2 4");
}

TEST_F(KernelWindow, AStructIsTypedByFieldAndTheHintNamesTheBufferThatChanged) {
  open(folder.write("k.cl",
                    "typedef struct { char tag; float mass; } P;\n"
                    "kernel void k(global float* in, P p, global float* out) { *out = *in + p.mass; }"));
  type("Global size", "1");
  QTest::keyClicks(&named<QLineEdit>("Argument p.mass"), "2.5");
  finish("Run");
  EXPECT_EQ(first_column(), "2.5") << message();
  EXPECT_EQ(named<QLabel>("About the buffer").text(), "out: 1 × float, all 2.5");
}

TEST_F(KernelWindow, TheHistoryComparesAnyTwoRunsAndThePictureShowsWhereTheyDiffer) {
  open(folder.write("k.cl",
                    "kernel void k(write_only image2d_t out, float red) {\n"
                    "  write_imagef(out, (int2)(1, 0), (float4)(red, 0, 0, 1));\n}"));
  type("Global size", "1");
  type("Argument out", "zeros:2x2");
  for (const char* red : {"1", "0.5", "1"}) {
    type("Argument red", red);
    finish("Run");
  }
  const auto& picture = named<PictureView>("Picture of the buffer");
  EXPECT_EQ(picture.image().pixel(1, 0), qRgb(255, 0, 0));
  Q_EMIT const_cast<PictureView&>(picture).pointed({1, 0});
  EXPECT_EQ(named<QLabel>("About the buffer").text(), "out at (1, 0): [1, 0, 0, 1]");

  tabs().setCurrentIndex(ResultTabs::kHistory);
  auto& runs = named<QTreeWidget>("Runs");
  EXPECT_EQ(runs.topLevelItem(0)->text(2) + " " + runs.topLevelItem(0)->text(3), "different red");
  finish("Show values");
  choose("View", "Difference");
  EXPECT_EQ(picture.image().pixel(1, 0), qRgb(255, 255, 255));
  EXPECT_EQ(picture.image().pixel(0, 0), qRgb(0, 0, 0));
  runs.topLevelItem(2)->setSelected(true);
  settle();
  EXPECT_THAT(named<QLabel>("Verdict on the runs").text().toStdString(),
              HasSubstr("run 1. Its outputs are the same."));
}

TEST_F(KernelWindow, SourcesThatClashWhenJoinedCanBeLinked) {
  const auto library =
      folder.write("lib.cl", "static int own(void) { return 3; } int three(void) { return own(); }");
  const auto main = folder.write("main.cl",
                                 "static int own(void) { return 4; } int three(void);\n"
                                 "kernel void k(global int* out) { *out = three() + own(); }");
  window->pages().open_files({to_qt(library.native()), to_qt(main.native())});
  settle();
  EXPECT_THAT(message(), HasSubstr("redefinition"));
  named<QCheckBox>("Link").click();
  settle();
  type("Global size", "1");
  finish("Run");
  EXPECT_EQ(first_column(), "7");
}

TEST_F(KernelWindow, ALaunchWithoutFilesRunsAtOnceAndItsCarriedHeaderCanBeEdited) {
  const Launch launch{
      .programs = {{.main = {.routine = "k",
                             .source = "#include \"v.h\"\nkernel void k(global int* out) { *out = V; }"},
                    .headers = {{"v.h", "#define V 4"}}}},
      .steps = {{.kernel = "k", .global = "1", .arguments = {{"#0", "buffer:#0"}}}},
      .buffers = {{"#0", "bytes:00000000"}},
      .captured = {{"#0", "4"}}};
  window->pages().show_page(PageId::Kernel);
  page->open_launch(launch, "launch 1", true);
  settle();
  EXPECT_EQ(message(), "The outputs match the capture.");
  choose("Source", "v.h (carried by the launch)");
  CodeEditor& header = page->findChild<ProgramPane*>()->current().editor();
  header.replace_text("#define V 5");
  finish("Run");
  EXPECT_THAT(message(), HasSubstr("differ from the capture"));
  header.mark_saved();
}

}  // namespace
}  // namespace clscope
