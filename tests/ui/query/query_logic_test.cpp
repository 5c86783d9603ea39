#include <gmock/gmock.h>

#include <QAbstractItemModelTester>
#include <QCoreApplication>

#include "ui/models/columns_model.h"
#include "ui/models/explain_model.h"
#include "ui/models/result_model.h"
#include "ui/models/value_text.h"
#include "ui/panels/query/charts/bin_axis.h"
#include "ui/panels/query/state/query_history.h"
#include "ui/panels/query/state/sample_table.h"

namespace clscope {
namespace {

constexpr auto kFatal = QAbstractItemModelTester::FailureReportingMode::Fatal;

Histogram histogram_of(Type type, const std::function<Value(int)>& value_at, int width) {
  Histogram histogram{"x", type};
  for (int bin = 0; bin < 10; ++bin)
    histogram.bins.push_back({value_at(bin * width), value_at(bin * width + width - 1)});
  return histogram;
}

std::string condition_of(const BinAxis& axis, ChartRange brush) {
  return Query("SELECT 1 FROM t").with_range("x", axis.range_of(brush)).condition();
}

std::string round_trip(const BinAxis& axis, const std::string& condition) {
  const auto range = Query("SELECT 1 FROM t WHERE " + condition).range_of("x");
  const auto brush = range ? axis.brush(*range) : std::nullopt;
  return brush ? condition_of(axis, *brush) : "no brush";
}

TEST(BinAxis, ABrushGivesRoundLiteralsThatGiveTheBrushBack) {
  Histogram with_nulls = histogram_of(
      Type::Decimal,
      [](int n) {
        return Decimal{n - 1000, 2};
      },
      256);
  with_nulls.nulls.emplace();
  const BinAxis decimals(with_nulls);
  EXPECT_EQ(condition_of(decimals, {-3.14159, 7.777}), "x BETWEEN -3.1 AND 7.8");
  for (const char* condition :
       {"x BETWEEN -3.1 AND 7.8", "x IS NULL", "(x BETWEEN 2.0 AND 15.6 OR x IS NULL)"}) {
    EXPECT_EQ(round_trip(decimals, condition), condition);
  }
  const BinAxis dates(histogram_of(
      Type::Date, [](int n) { return Date{18262 + n}; }, 32));
  EXPECT_EQ(round_trip(dates, "x >= '2020-02-03' AND x <= DATE '2020-03-01'"),
            "x BETWEEN DATE '2020-02-03' AND DATE '2020-03-01'");
  const BinAxis texts(histogram_of(
      Type::Text, [](int n) { return std::string(1, char('a' + n)) + "'"; }, 1));
  EXPECT_EQ(round_trip(texts, "x IN ('d''', 'c''')"), "x IN ('c''', 'd''')");
  EXPECT_EQ(round_trip(texts, "x IN ('a''', 'c''')"), "no brush");
}

TEST(BinAxis, IntegersTooFineForADoubleKeepEveryDigit) {
  const BinAxis axis(histogram_of(
      Type::Integer, [](int n) { return Decimal{Int128{9'000'000'000'000'000'001} + n}; }, 2));
  EXPECT_EQ(condition_of(axis, {0.6, 2.4}), "x BETWEEN 9000000000000000003 AND 9000000000000000006");
}

TEST(ValueText, BoundsAreRoundedOutward) {
  EXPECT_EQ(interval_text(1.2345678, 1.2345712).toStdString(), "1.23456 to 1.23458");
  EXPECT_EQ(interval_text(-1234567.2, -0.5).toStdString(), "-1,234,570 to -0.5");
  EXPECT_EQ(interval_text(Decimal{-12345678, 2}, Null{}).toStdString(), "at least -123,456.78");
}

TEST(QueryHistory, StepsBackAndReturnsToWhatWasBeingTyped) {
  QueryHistory history;
  history.add_all({"b", "a", "b"});
  EXPECT_EQ(history.step(1, "draft"), "b");
  EXPECT_EQ(history.step(1, "b"), "a");
  EXPECT_EQ(history.step(1, "a"), std::nullopt);
  EXPECT_EQ(history.step(-1, "a"), "b");
  EXPECT_EQ(history.step(-1, "b"), "draft");
}

TEST(ResultModel, AsksOnlyForThePageThatIsLookedAtEvenPastFourBillionRows) {
  ResultModel model;
  std::vector<quint64> asked;
  QObject::connect(&model, &ResultModel::rows_wanted, [&](quint64 first, quint64 count) {
    asked.push_back(first);
    std::vector<Row> rows;
    for (quint64 row = first; row < first + count; ++row) rows.push_back({Decimal{row}});
    model.supply(first, rows);
  });
  model.show_rows({{"n"}}, 6'000'000'000);
  model.slide_to(5'120'000'000);
  EXPECT_EQ(model.index(3, 0).data().toString().toStdString(), "…");
  QCoreApplication::processEvents();
  EXPECT_EQ(model.index(3, 0).data().toLongLong(), 5'120'000'003);
  EXPECT_THAT(asked, testing::ElementsAre(5'120'000'000));
}

TEST(QueryModels, KeepQtsContract) {
  ResultModel result;
  ColumnsModel columns;
  ExplainModel explain;
  const std::array testers{std::make_unique<QAbstractItemModelTester>(&result, kFatal),
                           std::make_unique<QAbstractItemModelTester>(&columns, kFatal),
                           std::make_unique<QAbstractItemModelTester>(&explain, kFatal)};
  result.show_bounds(
      {.columns = {{"n", Type::Integer, true}}, .low = {{Decimal{1}}}, .high = {{Decimal{4}}}});
  EXPECT_EQ(result.index(0, 0).data().toString().toStdString(), "1 to 4");
  columns.set_tables({{"a", sample_table(600)}, {"b", sample_table(0)}});
  EXPECT_EQ(columns.index_of("a", "payment").data(ColumnsModel::kRangeRole).toString().toStdString(),
            "3 values");
  explain.set_steps({{"exact", {.routine = "select", .bytes_read = 5'000'000, .milliseconds = 1}, true}});
  explain.set_bandwidth(1e10);
  EXPECT_EQ(explain.index(0, ExplainModel::Bandwidth).data().toString().toStdString(), "50%");
}

}  // namespace
}  // namespace clscope
