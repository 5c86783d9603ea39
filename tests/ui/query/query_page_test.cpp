#include "ui/panels/query/query_page.h"

#include <QAreaSeries>
#include <QChartView>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QFile>
#include <QHeaderView>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLineSeries>
#include <QPushButton>
#include <QScrollBar>
#include <QSlider>
#include <QSpinBox>
#include <QTableView>
#include <QTest>
#include <QTreeView>

#include "engine/console/console.h"
#include "engine/system/files/mapped_file.h"
#include "tests/support/test_drivers.h"
#include "tests/ui/query/query_window.h"
#include "ui/device_choice.h"
#include "ui/models/columns_model.h"
#include "ui/models/explain_model.h"
#include "ui/models/result_model.h"
#include "ui/panels/query/state/exploration.h"
#include "ui/panels/query/state/table_set.h"
#include "ui/panels/query/views/result_grid.h"
#include "ui/panels/query/views/rows_pane.h"
#include "ui/widgets/code_editor.h"
#include "ui/window/page_stack.h"

namespace clscope {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::StartsWith;

std::string contents(const std::filesystem::path& path) {
  QFile file(path);
  return file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : "";
}

// The corners that QtCharts holds for the visible areas of a chart.
std::vector<int> drawn_areas(const ChartView& view) {
  std::vector<int> corners;
  for (const QAbstractSeries* series : view.findChild<QChartView*>()->chart()->series()) {
    const auto* area = qobject_cast<const QAreaSeries*>(series);
    if (area != nullptr && area->upperSeries()->count() > 0) corners.push_back(area->upperSeries()->count());
  }
  return corners;
}

void choose(QComboBox& box, const char* text) {
  box.setCurrentText(text);
  Q_EMIT box.activated(box.currentIndex());
}

TEST_F(QueryWindow, ADroppedFileShowsItsColumnsTheAnswerAndAHistogram) {
  drop({write_rides()});
  EXPECT_EQ(window_.pages().current(), PageId::Query);
  const QModelIndex fare =
      static_cast<ColumnsModel*>(find<QTreeView>("columns").model())->index_of("rides", "fare");
  EXPECT_EQ(fare.data(ColumnsModel::kTypeRole).toString().toStdString(), "decimal");
  EXPECT_EQ(fare.data(ColumnsModel::kRangeRole).toString().toStdString(), "0.0 to 99.9");
  EXPECT_EQ(text("answer_0"), "10,000");

  run("SELECT count(*), sum(fare) FROM t WHERE fare BETWEEN 10.1 AND 20");
  EXPECT_EQ(text("stage"), "Exact answer");
  EXPECT_EQ(text("answer_0"), "1,000");
  EXPECT_EQ(text("answer_1"), "15,050.0");
  EXPECT_THAT(text("answer_0_note"), HasSubstr(" to "));
  EXPECT_THAT(text("refined"), AllOf(HasSubstr("%"), testing::Ne("0%")));
  EXPECT_THAT(text("time_note"), StartsWith("bounds in "));
  EXPECT_THAT(bar_totals(chart()), Pair(1000, 1000));
  const int bars = static_cast<int>(chart().chart().series.back().points.size());
  EXPECT_THAT(drawn_areas(chart()), ElementsAre(4 * bars, 4 * bars));  // outside the range, and matching
  EXPECT_EQ(grid().model().total_rows(), 1000U);
  EXPECT_EQ(grid().model().index(0, 0).data().toInt(), 101);
}

TEST_F(QueryWindow, TheBandShowsWhileTheSliderIsHeldAndClosesWithTheAnswer) {
  drop({write_rides()});
  run("SELECT count(*) FROM t WHERE fare BETWEEN 10.1 AND 60");
  auto& slider = find<QSlider>("bits");
  slider.setSliderDown(true);
  slider.setValue(3);
  settle();
  EXPECT_EQ(text("stage"), "Bounds from 3 bits");
  // Three of ten bits make buckets of 128 tenths: 12.8 to 51.1 are sure, and 0.0 to 63.9 candidates.
  EXPECT_EQ(text("answer_0"), "3,840 to 6,400");
  const auto [sure, candidates] = bar_totals(chart());
  EXPECT_LT(sure, 5000);
  EXPECT_GT(candidates, 5000);
  EXPECT_EQ(drawn_areas(chart()).size(), 3U);

  slider.setSliderDown(false);
  settle();
  EXPECT_EQ(text("answer_0"), "5,000");
  EXPECT_THAT(bar_totals(chart()), Pair(5000, 5000));
}

TEST_F(QueryWindow, LongerRowNumbersPushTheColumnsAside) {
  drop({write_rides()});
  QTableView& table = grid().table();
  table.verticalScrollBar()->setValue(120);
  EXPECT_LT(table.verticalHeader()->geometry().right(), table.viewport()->x());
}

TEST_F(QueryWindow, ARankingChartsTheValueThatItIsRankedBy) {
  drop({write_rides()});
  for (const std::string key : {"3", "Best", "MAX(fare)"}) {
    run("SELECT kind, count(*), max(fare) AS best FROM t GROUP BY 1 ORDER BY " + key + " DESC LIMIT 2");
    EXPECT_EQ(chart().chart().y.title.toStdString(), "best") << key;
  }
}

TEST_F(QueryWindow, ABarOfBoundsIsSolidOnlyAsFarAsItSurelyReaches) {
  drop({write_rides()});
  find<QSlider>("bits").setValue(3);
  find<QCheckBox>("exact").setChecked(false);
  run("SELECT n < 0, count(*) FROM t WHERE fare BETWEEN 10.1 AND 60 GROUP BY 1");
  const ChartPoint bar = chart().chart().series.at(0).points.at(0);
  EXPECT_EQ(bar.y, 3840);
  EXPECT_EQ(bar.high, 6400);
}

TEST_F(QueryWindow, TheSampleTakesOneClickAndGetsEveryKindOfChart) {
  window_.pages().show_page(PageId::Query);
  press_button("sample");
  EXPECT_THAT(text("matching_note"), HasSubstr("of 1,000,000 rows"));
  const auto style_for = [&](const std::string& query) {
    run(query);
    return chart().has_data() && !chart().chart().heat_map
               ? std::optional(chart().chart().series.back().style)
               : std::nullopt;
  };
  EXPECT_EQ(style_for("SELECT date_trunc('month', pickup) AS m, count(*) FROM t GROUP BY m"),
            SeriesStyle::Line);
  EXPECT_EQ(style_for("SELECT distance_km, fare FROM t LIMIT 500"), SeriesStyle::Scatter);
  EXPECT_EQ(style_for("SELECT district, sum(fare) FROM t GROUP BY district"), SeriesStyle::Bars);
  for (const ChartPoint& bar : chart().chart().series.back().points) {
    EXPECT_LT(bar.low, bar.y);
    EXPECT_GT(bar.high, bar.y);
  }
  choose(find<QComboBox>("chart_kind"), "Histogram");
  settle();
  EXPECT_THAT(bar_totals(chart()), Pair(1e6, 1e6));

  run("SELECT longitude, latitude FROM t");
  double rows = 0;
  for (const double cell : chart().chart().heat_map.value_or(HeatMap{}).values)
    rows += std::isfinite(cell) ? cell : 0;
  EXPECT_EQ(rows, 1e6);
}

TEST_F(QueryWindow, BadInputNamesItsCauseAndLeavesTheTable) {
  drop({write_rides()});
  for (const auto& file : {folder_.path() / "missing.csv", folder_.write("empty.csv", ""),
                           folder_.write("noise.csv", std::string("\x7f\x01\0\0\x02\0\x03\xff", 8))}) {
    drop({file});
    EXPECT_THAT(message("table_message"), HasSubstr(file.filename().string()));
    EXPECT_EQ(text("answer_0"), "10,000");
  }
  run("SELECT sum(fair) FROM t");
  EXPECT_THAT(message("query_message"), AllOf(HasSubstr("fair"), HasSubstr("fare")));
  ASSERT_EQ(find<CodeEditor>("sql").markers().size(), 1);
  EXPECT_EQ(find<CodeEditor>("sql").markers().front().column, 12);
  EXPECT_EQ(text("answer_0"), "");
  EXPECT_FALSE(chart().has_data());

  run("SELECT max(fare) FROM t");
  EXPECT_EQ(message("query_message"), "");
  EXPECT_EQ(text("answer_0"), "99.9");
}

TEST_F(QueryWindow, SeveralFilesAreSeveralTablesOrOne) {
  drop({write_rides(300, "north.csv"), write_rides(30, "south.csv")});
  run("SELECT count(*) FROM north JOIN south ON north.n = south.n WHERE north.fare >= 1");
  EXPECT_EQ(text("answer_0"), "20");
  EXPECT_THAT(bar_totals(chart()), Pair(20, 20));
  click_column("south", "hour");
  EXPECT_THAT(bar_totals(chart()), Pair(30, 30));
  press_button("as one table");
  EXPECT_EQ(page().tables().tables().size(), 1U);
  EXPECT_EQ(text("answer_0"), "330");
}

TEST_F(QueryWindow, AFileThatChangesOffersAReload) {
  drop({write_rides(100)});
  write_rides(250);
  wait_until([&] { return !message("table_message").empty(); });
  EXPECT_THAT(message("table_message"), HasSubstr("rides.csv has changed"));
  EXPECT_EQ(text("answer_0"), "100");
  press_button("Reload");
  EXPECT_EQ(text("answer_0"), "250");
  EXPECT_THAT(bar_totals(chart()), Pair(250, 250));
}

TEST_F(QueryWindow, ACancelledLoadLeavesWhatWasThere) {
  drop({write_rides(100)});
  page().open_files({QString::fromStdString(write_rides(1000, "other.csv"))});
  find<QPushButton>("cancel_load").click();
  settle();
  EXPECT_EQ(page().tables().tables().size(), 1U);
  EXPECT_EQ(text("answer_0"), "100");
}

TEST_F(QueryWindow, AnImportWarningsFixReadsTheFileAgain) {
  std::string csv = "area,name\n";
  for (int i = 1; i <= 200; ++i) csv += std::to_string(i) + ",x\n";
  drop({folder_.write("areas.csv", csv + "about 9,y\n")});
  EXPECT_THAT(message("table_message"), HasSubstr("about 9"));
  press_button("NULL");
  run("SELECT sum(area) FROM t");
  EXPECT_EQ(text("answer_0"), "20,100");
}

TEST_F(QueryWindow, ALargeFileShowsItsFirstRowsWhileItLoads) {
  const TableSet& tables = *page().findChild<TableSet*>();
  std::string second_row;
  const QObject listener;
  QObject::connect(&tables, &TableSet::previewed, &listener, [&] {
    const QTableView& preview = find<QTableView>("preview");
    if (preview.isVisible() && tables.is_loading())
      second_row = preview.model()->index(1, 0).data().toString().toStdString();
  });
  drop({write_rides(600'000)});
  EXPECT_EQ(second_row, "1");
  EXPECT_EQ(text("answer_0"), "600,000");
}

// Twelve columns of a million rows: cN holds 10,000 + N, or one more in every second row. A warning is due on
// `late_date`.
class WideFile : public QueryWindow {
 protected:
  WideFile() {
    std::string two_rows;
    for (const int more : {0, 1}) {
      for (int column = 1; column < 12; ++column) two_rows += std::to_string(10'000 + column + more) + ',';
      two_rows += "45000\n";
    }
    std::string text = "c1,c2,c3,c4,c5,c6,c7,c8,c9,c10,c11,late_date\n";
    for (int pair = 0; pair < 500'000; ++pair) text += two_rows;
    file_ = folder_.write("wide.csv", text);
  }

  void drop_and_stop_the_rest() {
    const QObject listener;
    QObject::connect(&page().tables(), &TableSet::loaded, &listener,
                     [&] { link_.discard("query.rest wide"); });
    drop({file_});
  }
  std::size_t columns_read() const { return page().tables().tables().at(0).imported.table->columns.size(); }

  std::filesystem::path file_;
};

TEST_F(WideFile, ArrivesWithItsFirstColumnsAndThenGetsTheRest) {
  std::size_t at_first = 0;
  const QObject listener;
  QObject::connect(&page().tables(), &TableSet::loaded, &listener, [&] { at_first = columns_read(); });
  drop({file_});
  EXPECT_EQ(at_first, 4);
  EXPECT_EQ(columns_read(), 12);
  EXPECT_EQ(grid().model().columnCount(), 12);
  EXPECT_EQ(text("answer_0"), "1,000,000");
  EXPECT_THAT(message("table_message"), HasSubstr("late_date"));
}

TEST_F(WideFile, AQueryReadsTheColumnThatItNamesAndAnExportAll) {
  drop_and_stop_the_rest();
  EXPECT_EQ(columns_read(), 4);
  EXPECT_EQ(message("table_message"), "");
  run("SELECT count(*) FROM t WHERE c9 = 10010 AND late_date > 0");
  EXPECT_EQ(text("answer_0"), "500,000");
  EXPECT_EQ(columns_read(), 6);
  EXPECT_THAT(message("table_message"), HasSubstr("late_date"));

  run("SELECT count(*) FROM t WHERE c9 = 0");
  page().findChild<RowsPane*>()->export_rows(RowSource::Matching,
                                             QString::fromStdString(folder_.path() / "out.csv"));
  settle();
  EXPECT_EQ(read_file(folder_.path() / "out.csv"), "c1,c2,c3,c4,c5,c6,c7,c8,c9,c10,c11,late_date\n");
  EXPECT_EQ(grid().model().columnCount(), 12);
}

TEST_F(QueryWindow, TheGridReachesTheLastOfManyRowsAndHoldsFew) {
  drop({write_rides(200'000)});
  run("SELECT * FROM t WHERE n >= 7");
  QScrollBar& bar = *grid().findChild<QScrollBar*>({}, Qt::FindDirectChildrenOnly);
  ResultModel& model = grid().model();
  bar.setValue(100'000);
  settle();
  EXPECT_EQ(grid().table().indexAt({5, 5}).data().toInt(), 100'007);
  QTest::keyClick(&grid().table(), Qt::Key_End, Qt::ControlModifier);
  settle();
  const int last = grid().table().currentIndex().row();
  EXPECT_EQ(model.headerData(last, Qt::Vertical).toString().toStdString(), "199,993");
  EXPECT_EQ(model.index(last, 0).data().toInt(), 199'999);
  EXPECT_LE(model.rows_held(), 5000U);
}

TEST_F(QueryWindow, CopiesAndExportsKeepFormulasAsTextUnlessRaw) {
  const auto input = folder_.write("cells.csv", "id,note\n1,=1+1\n2,plain\n3,other\n");
  drop({input});
  run("SELECT count(*) FROM t WHERE id < 3");
  find<QAction>("copy_rows").trigger();
  settle();
  EXPECT_EQ(QGuiApplication::clipboard()->text().toStdString(), "id\tnote\n1\t'=1+1\n2\tplain\n");

  RowsPane& rows = *page().findChild<RowsPane*>();
  const auto output = folder_.path() / "out.csv";
  rows.raw_action()->setChecked(true);
  rows.export_rows(RowSource::Matching, QString::fromStdString(output));
  rows.export_rows(RowSource::Result, QString::fromStdString(input));
  settle();
  EXPECT_EQ(contents(output), "id,note\n1,=1+1\n2,plain\n");
  EXPECT_THAT(message("table_message"), HasSubstr("cells.csv"));
  EXPECT_THAT(contents(input), HasSubstr("3,other"));
}

TEST_F(QueryWindow, TheConvergenceBandNarrowsToTheAnswer) {
  drop({write_rides()});
  run("SELECT count(*) FROM t WHERE fare BETWEEN 10.1 AND 60");
  show_tab("Convergence");
  const std::vector<ChartPoint>& steps = chart("convergence").chart().series.at(0).points;
  ASSERT_EQ(steps.size(), 10U);
  for (std::size_t i = 1; i < steps.size(); ++i) {
    EXPECT_GE(steps[i].low, steps[i - 1].low);
    EXPECT_LE(steps[i].high, steps[i - 1].high);
  }
  EXPECT_LT(steps.front().low, 5000);
  EXPECT_THAT(std::pair(steps.back().low, steps.back().high), Pair(5000, 5000));
}

TEST_F(QueryWindow, ExplainShowsTheShareOfBandwidthAndLeadsToTheCache) {
  drop({write_rides()});
  run("SELECT sum(tip) FROM t WHERE fare BETWEEN 10.1 AND 60");
  show_tab("Explain");
  auto& table = find<QTableView>("explain");
  const auto cell = [&](int field) { return table.model()->index(0, field); };
  EXPECT_EQ(cell(ExplainModel::RowsIn).data().toString().toStdString(), "10,000");
  EXPECT_THAT(cell(ExplainModel::Bandwidth).data().toString().toStdString(), HasSubstr("%"));
  const QString routine = cell(ExplainModel::Program).data().toString();
  QTest::mouseClick(table.viewport(), Qt::LeftButton, {},
                    table.visualRect(cell(ExplainModel::Program)).center());
  settle();
  ASSERT_EQ(window_.pages().current(), PageId::Cache);
  const QModelIndex entry = window_.pages().page(PageId::Cache).findChild<QTableView*>()->currentIndex();
  EXPECT_EQ(entry.siblingAtColumn(0).data().toString().toStdString(), routine.toStdString());
}

TEST_F(QueryWindow, TheMemoryBudgetReachesTheEngineAndLeavesTheAnswer) {
  drop({write_rides()});
  EXPECT_THAT(text("memory"), AllOf(HasSubstr("KiB"), HasSubstr("Packed copies")));
  find<QSpinBox>("budget").setValue(1);
  run("SELECT count(*) FROM t WHERE fare < 50");
  EXPECT_EQ(text("answer_0"), "5,000");
  EXPECT_EQ(link_.session().queries_without_devices().settings().memory_budget, 1U << 20);
}

TEST_F(QueryWindow, TraceSendsTheVerdictsOfTheFirstRowsToTheConsole) {
  drop({write_rides()});
  run("SELECT count(*) FROM t WHERE fare BETWEEN 0.5 AND 60");
  Console& console = link_.session().console();
  console.capture_standard_output();
  EXPECT_EQ(console.text(LineKind::Printf), "");
  find<QCheckBox>("trace").click();
  settle();
  EXPECT_THAT(console.text(LineKind::Printf),
              AllOf(HasSubstr("code"), HasSubstr("base"), HasSubstr("maybe")));
  EXPECT_EQ(text("answer_0"), "5,960");
}

// A GPU that is lost while a file exists, beside PoCL. It comes first, so that the window sees it.
class FailingDriver {
 protected:
  FailingDriver() {
    drivers_.add("flaky", "device Flaky\ntype gpu\nlose_while " + (signs_.path() / "lost").string());
    drivers_.add_pocl();
    qputenv("OCL_ICD_VENDORS", drivers_.folder().c_str());
  }
  ~FailingDriver() { before_.isNull() ? qunsetenv("OCL_ICD_VENDORS") : qputenv("OCL_ICD_VENDORS", before_); }

  QByteArray before_ = qgetenv("OCL_ICD_VENDORS");
  test::ScratchFolder signs_;
  test::TestDrivers drivers_;
};

class LostDevice : protected FailingDriver, public QueryWindow {};

TEST_F(LostDevice, LeavesTheTableLoadedAndOffersAnotherDevice) {
  drop({write_rides()});
  ASSERT_EQ(link_.devices().active().at(0).name, "Flaky");
  signs_.write("lost", "");
  run("SELECT count(*) FROM t WHERE fare < 50");
  EXPECT_THAT(message("query_message"), HasSubstr("still loaded"));
  EXPECT_EQ(text("answer_0"), "");
  press_button("Use ");
  EXPECT_EQ(message("query_message"), "");
  EXPECT_EQ(text("answer_0"), "5,000");
}

TEST_F(QueryWindow, ThePublicAnswersAppearInTheWindow) {
  const auto data = test::public_data();
  if (!data) GTEST_SKIP() << "CLSCOPE_TEST_DATA is not set";
  const QJsonArray cases =
      QJsonDocument::fromJson(QByteArray::fromStdString(contents(*data / "answers.json"))).array();
  ASSERT_FALSE(cases.isEmpty());
  for (const auto entry : cases) {
    const QJsonObject known = entry.toObject();
    SCOPED_TRACE(known["sql"].toString().toStdString());
    while (!page().tables().tables().empty()) find<QAction>("close_table").trigger();
    std::vector<std::filesystem::path> files;
    for (const auto file : known["files"].toArray()) files.push_back(*data / file.toString().toStdString());
    drop(files);
    run(known["sql"].toString().toStdString());
    EXPECT_TRUE(chart().has_data()) << chart().chart().empty_text.toStdString();
    const auto shown = result();
    const QJsonArray rows = known["rows"].toArray();
    ASSERT_EQ(std::ssize(shown), rows.size()) << message("table_message") << message("query_message");
    for (int r = 0; r < rows.size(); ++r) {
      const QJsonArray row = rows[r].toArray();
      for (int c = 0; c < row.size(); ++c) {
        if (row[c].isDouble()) {
          EXPECT_NEAR(std::stod(shown[r].at(c)), row[c].toDouble(), 2e-8 * std::fabs(row[c].toDouble()));
        } else {
          EXPECT_EQ(shown[r].at(c), row[c].toString("NULL").toStdString());
        }
      }
    }
  }
}

}  // namespace
}  // namespace clscope
