#include <QLabel>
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

TEST_F(Brushing, ZoomingBinsASkewedColumnAnew) {
  std::string csv = "whole,real\n-70000000,-7e199\n90000000,nan\n";
  for (int i = 0; i < 1000; ++i)
    csv += std::to_string(i % 50 + 100) + ',' + std::to_string(i % 50 + 100) + "e195\n";
  drop({folder_.write("skewed.csv", csv)});
  const auto tallest = [&] {
    return std::ranges::max(chart().chart().series.back().points, {}, &ChartPoint::y).y;
  };
  for (const char* column : {"whole", "real"}) {
    click_column("skewed", column);
    EXPECT_GE(tallest(), 500);
    for (int step = 0; step < 6 && tallest() > 100; ++step) {
      find<QToolButton>("zoom_in").click();
      settle();
      EXPECT_THAT(bar_totals(chart()), Pair(1000, 1000));
    }
    EXPECT_LE(tallest(), 100) << column;
    QTest::mouseDClick(chart().surface(), Qt::LeftButton);
    settle();
    EXPECT_THAT(bar_totals(chart()), Pair(1002, 1002));
  }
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

TEST_F(Brushing, BoundsFollowTheHandAndTheAnswerComesWhenItRests) {
  show_tab("Linked");
  std::vector<std::string> stages;
  const QObject listener;
  QObject::connect(&exploration(), &Exploration::findings_changed, &listener, [&] {
    stages.push_back(text("stage"));
    EXPECT_EQ(exploration().findings().sql, sql());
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
    if (exploration().findings().estimate) shown.push_back(exploration().findings().sql);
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
