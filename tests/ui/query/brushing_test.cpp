#include <QComboBox>
#include <QFile>
#include <QHeaderView>
#include <QLineEdit>
#include <QTableView>
#include <QTest>
#include <QToolButton>
#include <cstdio>
#include <future>

#include "tests/ui/query/query_window.h"
#include "ui/panels/query/query_page.h"
#include "ui/panels/query/state/exploration.h"

namespace clscope {
namespace {

using testing::HasSubstr;
using testing::Pair;

class Brushing : public QueryWindow {
 protected:
  Brushing() { drop({write_rides()}); }

  static QPoint at(const ChartView& view, double x) {
    return {view.position_of(x, 0).x(), view.height() / 2};
  }
  static void press(const ChartView& view, double x) {
    QTest::mousePress(view.surface(), Qt::LeftButton, {}, at(view, x));
  }
  static void move(const ChartView& view, double x) { QTest::mouseMove(view.surface(), at(view, x)); }
  static void release(const ChartView& view, double x) {
    QTest::mouseRelease(view.surface(), Qt::LeftButton, {}, at(view, x));
  }
  void drag(const ChartView& view, double from, double to) const {
    press(view, from);
    move(view, to);
    release(view, to);
    settle();
  }
  Exploration& exploration() const { return *page().findChild<Exploration*>(); }

  static double rides_where(const std::function<bool(int)>& passes) {
    double count = 0;
    for (int i = 0; i < 10'000; ++i) count += passes(i) ? 1 : 0;
    return count;
  }
};

TEST_F(Brushing, AColumnAndARangeArePickedWithoutTyping) {
  click_column("rides", "hour");
  drag(chart(), 5.6, 9.4);
  EXPECT_EQ(sql(), "SELECT count(*) FROM rides WHERE hour BETWEEN 6 AND 9");
  const double expected = rides_where([](int i) { return i * 7 % 24 >= 6 && i * 7 % 24 <= 9; });
  EXPECT_EQ(text("answer_0"), std::to_string(static_cast<int>(expected)));
  EXPECT_THAT(bar_totals(chart()), Pair(expected, expected));

  QTest::mouseClick(chart().surface(), Qt::LeftButton, {}, at(chart(), 20));
  settle();
  EXPECT_EQ(sql(), "SELECT count(*) FROM rides");
  EXPECT_EQ(text("answer_0"), "10,000");
}

// 10,000 rows with fare = 100 + i % 500, real = fare * 1e195, hour = i % 24, and a tip of i % 40 that is NULL
// in every tenth row; then two rows far from these.
class Outliers : public Brushing {
 protected:
  Outliers() {
    std::string csv = "fare,real,hour,tip\n-70000000,-7e199,0,1\n90000000,nan,0,500000\n";
    for (int i = 0; i < 10'000; ++i) {
      const std::string fare = std::to_string(100 + i % 500);
      csv += fare + ',' + fare + "e195," + std::to_string(i % 24) + ',' +
             (i % 10 == 0 ? "" : std::to_string(i % 40)) + '\n';
    }
    drop({folder_.write("skewed.csv", csv)});
  }

  void click(const char* button) const {
    find<QToolButton>(button).click();
    settle();
  }
  double tallest() const {
    return std::ranges::max(chart().chart().series.back().points, {}, &ChartPoint::y).y;
  }
  std::string title() const { return chart().chart().title.toStdString(); }
};

TEST_F(Outliers, AHistogramStartsPastThemAndSaysHowManyItLeavesOut) {
  for (const char* column : {"fare", "real"}) {
    SCOPED_TRACE(column);
    click_column("skewed", column);
    EXPECT_LE(tallest(), 2500);
    const int outside = column == std::string("fare") ? 2 : 1;  // NaN has a bar
    EXPECT_THAT(bar_totals(chart()), Pair(10'002 - outside, 10'002 - outside));
    EXPECT_THAT(title(), HasSubstr(std::to_string(outside) + " out of view"));
    click("zoom_out");
    EXPECT_GE(tallest(), 5000);
    EXPECT_THAT(bar_totals(chart()), Pair(10'002, 10'002));
    click("zoom_in");
    EXPECT_LE(tallest(), 2500);
  }
}

TEST_F(Outliers, AZoomedHistogramKeepsItsBarOfNulls) {
  click_column("skewed", "tip");
  EXPECT_THAT(title(), HasSubstr("(1 out of view)"));
  EXPECT_EQ(chart().chart().series.back().points.back().y, 1000);
}

TEST_F(Outliers, AQueryForThemShowsThem) {
  run("SELECT count(*) FROM skewed WHERE fare > 1000000");
  EXPECT_THAT(bar_totals(chart()), Pair(1, 1));
}

TEST_F(Outliers, TheyDoNotWidenTheBounds) {
  run("SELECT count(*) FROM skewed WHERE fare BETWEEN 200 AND 399");
  const Bounds& bounds = *exploration().findings().estimate;
  EXPECT_LT(bounds.candidate_rows - bounds.sure_rows, 500);
  EXPECT_EQ(text("answer_0"), "4,000");
}

TEST_F(Outliers, ExactBarsAreNotCrushedByTheirBounds) {
  exploration().set_bits(2, false);
  run("SELECT hour, avg(fare) FROM skewed WHERE hour > 20 GROUP BY 1");
  const ChartPoint bar = chart().chart().series.at(0).points.at(0);
  EXPECT_NEAR(bar.y, 350, 10);
  EXPECT_FALSE(bar.low < bar.high);
  EXPECT_THAT(bar.tooltip.toStdString(), HasSubstr("From 2 bits"));
}

TEST_F(Outliers, ABrushBetweenThemGetsNarrowBounds) {
  click_column("skewed", "fare");
  drag(chart(), 200, 400);
  const Bounds& bounds = *exploration().findings().estimate;
  EXPECT_NEAR(static_cast<double>(bounds.sure_rows), 4000, 500);
  EXPECT_NEAR(static_cast<double>(bounds.candidate_rows), 4000, 500);
  EXPECT_EQ(exploration().question().bits, kDefaultBits);
}

TEST_F(Outliers, ADensityMapFitsTheRowsAndIsBinnedAnewByAZoom) {
  const auto x_range = [&] { return chart().chart().x.range.value_or(ChartRange{}); };
  run("SELECT fare, hour FROM skewed");
  ASSERT_TRUE(chart().chart().heat_map);
  EXPECT_NEAR(x_range().low, 100, 64);
  EXPECT_NEAR(x_range().high, 600, 64);

  QTest::mousePress(chart().surface(), Qt::LeftButton, {}, chart().position_of(200, 4));
  QTest::mouseMove(chart().surface(), chart().position_of(300, 9));
  QTest::mouseRelease(chart().surface(), Qt::LeftButton, {}, chart().position_of(300, 9));
  settle();
  EXPECT_NEAR(x_range().low, 200, 8);
  EXPECT_NEAR(x_range().high, 300, 8);
  EXPECT_EQ(chart().chart().heat_map.value_or(HeatMap{}).rows, 6);

  click("zoom_out");
  EXPECT_GE(x_range().high, 9e7);
  click("zoom_in");
  EXPECT_NEAR(x_range().high, 600, 64);
}

TEST_F(Brushing, NullsHaveABarThatCanBeClicked) {
  click_column("rides", "tip");
  const ChartPoint nulls = chart().chart().series.back().points.back();
  EXPECT_EQ(nulls.y, 1000);
  QTest::mouseClick(chart().surface(), Qt::LeftButton, {}, at(chart(), nulls.x));
  settle();
  EXPECT_THAT(sql(), HasSubstr("WHERE tip IS NULL"));
  EXPECT_EQ(text("answer_0"), "1,000");
}

TEST_F(Brushing, ARangeOnOneHistogramFiltersTheOthersAndKeepsTheTypedQuery) {
  run("SELECT kind, count(*) FROM t WHERE kind = 'a' OR kind = 'b' GROUP BY kind");
  show_tab("Linked");
  drag(chart("linked_hour"), -0.4, 11.4);
  EXPECT_EQ(sql(),
            "SELECT kind, count(*) FROM t WHERE (kind = 'a' OR kind = 'b') AND hour BETWEEN 0 AND 11 GROUP "
            "BY kind");
  const double typed = rides_where([](int i) { return i % 3 < 2; });
  const double both = rides_where([](int i) { return i % 3 < 2 && i * 7 % 24 < 12; });
  double greyed = 0;
  for (const ChartPoint& bar : chart("linked_hour").chart().series.front().points) greyed += bar.y;
  EXPECT_EQ(greyed, typed - both);
  EXPECT_THAT(bar_totals(chart("linked_fare")), Pair(both, both));
  EXPECT_THAT(bar_totals(chart("linked_tip")), Pair(both, both));
}

TEST_F(Brushing, ALinkedBarThatARangeCutsShowsOnlyItsMatchingRows) {
  run("SELECT count(*) FROM rides WHERE fare BETWEEN 10.5 AND 10.7");
  show_tab("Linked");
  EXPECT_THAT(bar_totals(chart("linked_fare")), Pair(30, 30));
}

TEST_F(Brushing, TheWidthOfTheBinsIsTypedAndAWrongOneIsPutRight) {
  click_column("rides", "fare");
  const auto type = [&](const QString& width) {
    find<QComboBox>("bin_width").setEditText(width);
    QTest::keyClick(find<QComboBox>("bin_width").lineEdit(), Qt::Key_Return);
    settle();
  };
  type("wide");
  EXPECT_THAT(chart().chart().empty_text.toStdString(), HasSubstr("is no width"));
  type("0.5");
  EXPECT_EQ(chart().chart().series.back().points.size(), 200);
  EXPECT_THAT(chart().chart().series.back().points, testing::Each(testing::Field(&ChartPoint::y, 50)));
}

TEST_F(Brushing, AClickOnAHeaderSortsAndOneOnAGroupFilters) {
  run("SELECT kind, count(*) FROM rides GROUP BY kind");
  for (const char* order : {"ORDER BY 1", "ORDER BY 1 DESC"}) {
    QTest::mouseClick(find<QTableView>("rows").horizontalHeader()->viewport(), Qt::LeftButton, {}, {12, 8});
    settle();
    EXPECT_THAT(sql(), testing::EndsWith(order));
  }
  QTest::mouseClick(chart().surface(), Qt::LeftButton, {}, chart().position_of(0, 1000));
  settle();
  EXPECT_EQ(sql(), "SELECT kind, count(*) FROM rides WHERE kind = 'c' GROUP BY kind ORDER BY 1 DESC");
}

TEST_F(Brushing, ATextColumnShowsTheCommonestValuesOfTheMatchingRows) {
  std::string csv = "word,n\n";
  for (int i = 0; i < 100; ++i) {
    for (int times = 0; times <= i; ++times) csv += 'w' + std::to_string(i) + ',' + std::to_string(i) + '\n';
  }
  drop({folder_.write("words.csv", csv)});
  run("SELECT count(*) FROM words WHERE n < 50");
  click_column("words", "word");
  EXPECT_EQ(chart().chart().x.categories.mid(0, 2), (QStringList{"w49", "w48"}));
  EXPECT_THAT(chart().chart().title.toStdString(), HasSubstr("630 rows with others"));
  drag(chart(), -0.3, 1.3);
  EXPECT_THAT(sql(), HasSubstr("word IN ('w49', 'w48')"));
}

TEST_F(Brushing, AnExportedChartHasItsFilterAndTheChosenTitle) {
  click_column("rides", "hour");
  chart().choose_title("Rush hours");
  drag(chart(), 5.6, 9.4);
  const QString path = QString::fromStdString(folder_.write("chart.svg", "").string());
  chart().save(path);
  QFile file(path);
  ASSERT_TRUE(file.open(QIODevice::ReadOnly));
  EXPECT_THAT(file.readAll().toStdString(),
              testing::AllOf(HasSubstr("Rush hours"), HasSubstr("Rows where hour BETWEEN 6 AND 9")));
  click_column("rides", "fare");
  EXPECT_EQ(chart().chart().title, "Matching rows by fare");
}

TEST_F(Brushing, BoundsFollowTheHandAndTheAnswerComesWhenItRests) {
  show_tab("Linked");
  std::vector<std::string> stages;
  const QObject listener;
  QObject::connect(&exploration(), &Exploration::findings_changed, &listener, [&] {
    stages.push_back(text("stage"));
    EXPECT_EQ(exploration().findings().query.sql(), sql());
  });
  const ChartView& fare = chart("linked_fare");
  press(fare, 20);
  move(fare, 70);
  settle();
  EXPECT_THAT(stages.at(0), HasSubstr("Bounds from 8 bits"));
  EXPECT_EQ(stages.back(), "Exact answer");

  double low = 0;
  double high = 0;
  ASSERT_EQ(
      std::sscanf(sql().c_str(), "SELECT count(*) FROM rides WHERE fare BETWEEN %lf AND %lf", &low, &high),
      2);
  EXPECT_NEAR(low, 20, 0.5);
  EXPECT_NEAR(high, 70, 0.5);
  const double expected =
      rides_where([&](int i) { return i % 1000 / 10.0 >= low && i % 1000 / 10.0 <= high; });
  EXPECT_THAT(bar_totals(chart("linked_hour")), Pair(expected, expected));
  release(fare, 70);
}

TEST_F(Brushing, WhatWasAskedBeforeTheLastQuestionNeverAppears) {
  click_column("rides", "hour");
  std::promise<void> gate;
  link_.run(
      &window_, {}, [open = gate.get_future().share()](Session&, const Progress&) { open.wait(); }, [] {});
  std::vector<std::string> shown;
  const QObject listener;
  QObject::connect(&exploration(), &Exploration::findings_changed, &listener, [&] {
    if (exploration().findings().estimate) shown.push_back(exploration().findings().query.sql());
  });
  press(chart(), 1.6);
  for (const double x : {4.4, 8.4, 12.4, 16.4}) move(chart(), x);
  release(chart(), 16.4);
  gate.set_value();
  settle();
  ASSERT_FALSE(shown.empty());
  EXPECT_THAT(shown, testing::Each("SELECT count(*) FROM rides WHERE hour BETWEEN 2 AND 16"));
}

TEST_F(Brushing, StoppingKeepsTheBoundsSoFar) {
  const QObject listener;
  QObject::connect(&exploration(), &Exploration::findings_changed, &listener, [&] {
    if (text("stage").ends_with("refining…")) exploration().stop();
  });
  run("SELECT count(*) FROM t WHERE fare BETWEEN 10.1 AND 20");
  EXPECT_EQ(text("stage"), "Bounds from 8 bits, stopped");
  EXPECT_EQ(text("answer_0"), "960 to 1,040");
}

}  // namespace
}  // namespace clscope
