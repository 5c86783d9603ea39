#include "ui/widgets/chart_view.h"

#include <gmock/gmock.h>

#include <QAreaSeries>
#include <QCategoryAxis>
#include <QChartView>
#include <QFile>
#include <QLineSeries>
#include <QScatterSeries>
#include <QSignalSpy>
#include <QTest>
#include <cmath>

#include "engine/job/error.h"
#include "tests/support/places.h"
#include "ui/widgets/chart_scale.h"
#include "ui/widgets/theme.h"

namespace clscope {
namespace {

using testing::ElementsAre;

std::vector<std::string> labels(const ChartAxis& axis, ChartScale scale, int most) {
  std::vector<std::string> texts;
  for (const ChartTick& tick : ticks_of(axis, scale, most)) texts.push_back(tick.label.toStdString());
  return texts;
}

TEST(ChartScale, TicksAreRoundAndShort) {
  EXPECT_THAT(labels({}, {{-0.13, 0.31}}, 5), ElementsAre("-0.1", "0", "0.1", "0.2", "0.3"));
  EXPECT_THAT(labels({}, {{0, 1.6e6}}, 4), ElementsAre("0", "0.5M", "1M", "1.5M"));
  EXPECT_THAT(labels({.unit = AxisUnit::Integer}, {{0, 2.2}}, 10), ElementsAre("0", "1", "2"));
  EXPECT_THAT(labels({}, {{0.5, 2000}, true}, 5), ElementsAre("1", "10", "100", "1000"));
}

TEST(ChartScale, DatesGetCalendarTicks) {
  // 2020-01-01 is day 18,262.
  EXPECT_THAT(labels({.unit = AxisUnit::Days}, {{18250, 18650}}, 3),
              ElementsAre("Jan 2020", "Jul 2020", "Jan 2021"));
}

TEST(ChartScale, TheLargestDoublesHaveAPlace) {
  const ChartScale scale{{-1.7e308, 1.7e308}};
  EXPECT_DOUBLE_EQ(scale.fraction(0), 0.5);
  EXPECT_THAT(labels({}, scale, 4), ElementsAre("-1e+308", "0", "1e+308"));
}

class Charts : public testing::Test {
 protected:
  Charts() {
    view_.resize(600, 300);
    view_.show();
  }

  void show_bars() {
    view_.set_chart(
        {.title = "Bars",
         .series = {{.style = SeriesStyle::Histogram, .points = {{0, 4, 4, 8}, {1, 0}, {2, 100}, {3, 7}}}}});
  }
  QChart& plotted() const { return *view_.findChild<QChartView*>()->chart(); }
  QColor colour_at(double x, double y) { return view_.grab().toImage().pixelColor(view_.position_of(x, y)); }
  void drag(double from, double to) {
    QTest::mousePress(view_.surface(), Qt::LeftButton, {}, view_.position_of(from, 50));
    QTest::mouseMove(view_.surface(), view_.position_of(to, 50));
    QTest::mouseRelease(view_.surface(), Qt::LeftButton, {}, view_.position_of(to, 50));
  }

  ChartView view_;
};

TEST_F(Charts, SureRowsAreSolidAndMaybeRowsLighter) {
  show_bars();
  EXPECT_EQ(colour_at(0, 2).rgb(), theme::series(0).rgb());
  EXPECT_GT(colour_at(0, 6).lightness(), colour_at(0, 2).lightness());
  EXPECT_LT(colour_at(0, 6).lightness(), colour_at(0, 13).lightness());
}

TEST_F(Charts, ALogScaleWithZerosStillShowsTheOtherBars) {
  show_bars();
  view_.set_log_scale(true);
  EXPECT_EQ(colour_at(2, 50).rgb(), theme::series(0).rgb());
  EXPECT_NE(colour_at(1, 3).rgb(), theme::series(0).rgb());
}

TEST_F(Charts, AHeatMapKeepsItsLogScaleWhenAnAxisGivesItUp) {
  show_bars();
  view_.set_log_scale(false);
  view_.set_chart({.heat_map = HeatMap{.columns = 2, .rows = 1, .values = {1, 1000}, .log = true}});
  EXPECT_TRUE(view_.log_scale());
}

TEST_F(Charts, EqualCategoriesKeepTheirLabelsAndMarkupStaysText) {
  view_.set_chart({.x = {.categories = {"a", "a", "<b>"}}, .series = {{.points = {{0, 1}, {1, 2}, {2, 3}}}}});
  const QStringList shown =
      qobject_cast<QCategoryAxis*>(plotted().axes(Qt::Horizontal).front())->categoriesLabels();
  ASSERT_EQ(shown.size(), 3);
  EXPECT_TRUE(shown[2].startsWith("&lt;b&gt;"));
}

TEST_F(Charts, OfManyCategoriesTheLabelledOnesAreSpelledOut) {
  Chart chart{.series = {{}}};
  for (int i = 100; i < 300; ++i) {
    chart.x.categories << QStringLiteral("Zone %1").arg(i);
    chart.series[0].points.push_back({i - 100.0, 1});
  }
  view_.set_chart(chart);
  const QStringList shown =
      qobject_cast<QCategoryAxis*>(plotted().axes(Qt::Horizontal).front())->categoriesLabels();
  ASSERT_GE(shown.size(), 3);
  EXPECT_TRUE(shown[0].startsWith("Zone 100"));
}

TEST_F(Charts, NoLineRunsThroughAWideBandOfBounds) {
  Chart chart{.series = {{.style = SeriesStyle::Line, .points = {{0, 4.5, 0, 9}, {2, 4.5, 0, 9}}}}};
  view_.set_chart(chart);
  EXPECT_NE(colour_at(1, 4.5), colour_at(1, 2.5));
  chart.series[0].only_bounds = true;
  view_.set_chart(chart);
  EXPECT_EQ(colour_at(1, 4.5), colour_at(1, 2.5));
}

TEST_F(Charts, ALongLineIsThinnedToFinitePointsAndKeepsItsSpike) {
  ChartSeries line{.style = SeriesStyle::Line};
  for (int i = 0; i < 100'000; ++i)
    line.points.push_back({double(i), i % 1000 == 1 ? NAN : (i == 54'321 ? 99.0 : i % 7)});
  view_.set_chart({.y = {.range = ChartRange{0, 100}}, .series = {line}});
  QList<QPointF> points;
  for (const QAbstractSeries* series : plotted().series()) {
    if (const auto* drawn = qobject_cast<const QLineSeries*>(series)) points << drawn->points();
  }
  EXPECT_LE(points.size(), 1000);
  double highest = 0;
  for (const QPointF point : points) {
    ASSERT_TRUE(std::isfinite(point.y()));
    highest = std::max(highest, point.y());
  }
  EXPECT_DOUBLE_EQ(highest, 0.99);
}

TEST_F(Charts, AClickOnAChartWithoutDataDoesNothing) {
  const QSignalSpy activated(&view_, &ChartView::point_activated);
  for (const Qt::MouseButton button : {Qt::LeftButton, Qt::MiddleButton, Qt::RightButton}) {
    QTest::mouseClick(view_.surface(), button);
    QTest::mouseDClick(view_.surface(), button);
  }
  EXPECT_EQ(activated.count(), 0);
}

TEST_F(Charts, ADragZoomsAndADoubleClickZoomsOut) {
  show_bars();
  const int pitch = view_.position_of(1, 0).x() - view_.position_of(0, 0).x();
  drag(-0.4, 1.4);
  EXPECT_GT(view_.position_of(1, 0).x() - view_.position_of(0, 0).x(), 2 * pitch);
  QTest::mouseDClick(view_.surface(), Qt::LeftButton);
  EXPECT_FALSE(view_.zoomed());
}

TEST_F(Charts, ABrushIsDrawnMovedAndClearedByMouseAndSetByKeys) {
  show_bars();
  view_.set_brushable(true);
  const QSignalSpy finished(&view_, &ChartView::brush_finished);
  drag(0.5, 1.5);
  drag(1, 2);
  EXPECT_NEAR(view_.brush().value_or(ChartRange{}).low, 1.5, 0.02);
  EXPECT_NEAR(view_.brush().value_or(ChartRange{}).high, 2.5, 0.02);
  QTest::mouseClick(view_.surface(), Qt::LeftButton, {}, view_.position_of(0, 50));
  EXPECT_FALSE(view_.brush());
  EXPECT_EQ(finished.count(), 3);

  QTest::keyClick(&view_, Qt::Key_Right);
  QTest::keyClick(&view_, Qt::Key_Right, Qt::ShiftModifier);
  EXPECT_NEAR(view_.brush().value_or(ChartRange{}).high, 1.5, 0.02);
}

TEST_F(Charts, SavesPngAndSvgAndNamesAFileThatItCannotWrite) {
  show_bars();
  const test::ScratchFolder folder;
  const QString stem = QString::fromStdString(folder.path() / "chart");
  view_.save(stem + ".png");
  EXPECT_EQ(QImage(stem + ".png").pixelColor(view_.position_of(2, 50) * 2).rgb(), theme::series(0).rgb());
  view_.save(stem + ".svg");
  QFile svg(stem + ".svg");
  ASSERT_TRUE(svg.open(QIODevice::ReadOnly));
  EXPECT_THAT(
      svg.readAll().toStdString(),
      testing::AllOf(testing::HasSubstr(">Bars<"), testing::HasSubstr(theme::series(0).name().toStdString()),
                     testing::HasSubstr("</svg>")));
  EXPECT_THAT([&] { view_.save(stem + "/missing/x.png"); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("x.png")));
}

}  // namespace
}  // namespace clscope
