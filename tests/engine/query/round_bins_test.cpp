#include "engine/query/bins/round_bins.h"

#include <gmock/gmock.h>

#include <cfloat>
#include <cmath>
#include <numeric>

#include "engine/table/calendar.h"
#include "engine/table/encode.h"

namespace clscope {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

struct Binned {
  Binned(Type type, int rows, const std::function<Value(int)>& value_at, const BinChoice& choice = {}) {
    for (int row = 0; row < rows; ++row) values.push_back(value_at(row));
    histogram = query::round_bins(*encode_table(rows, {source_of_values("x", type, values)}), 0, choice, 60);
  }

  std::vector<std::ptrdiff_t> counts() const {
    std::vector<std::ptrdiff_t> all;
    for (const Bin& bin : histogram.bins) {
      all.push_back(std::ranges::count_if(values, [&](const Value& value) {
        return std::is_lteq(compare(bin.low, value)) &&
               (std::is_lt(compare(value, bin.high)) || (!bin.open && value == bin.high));
      }));
    }
    return all;
  }
  std::string low(std::size_t bin) const { return to_text(histogram.bins.at(bin).low); }

  std::vector<Value> values;
  Histogram histogram;
};

TEST(RoundBins, FitTheStepOfNearlyAllValues) {
  const Binned decimals(Type::Decimal, 3701, [](int i) {
    return Decimal{i == 3700 ? 558 : 550 + i % 37 * 10, 2};
  });
  EXPECT_EQ(decimals.histogram.width, "0.1");
  EXPECT_THAT(decimals.counts(), testing::Each(testing::AnyOf(100, 101)));
  for (const auto make : {+[](int n) { return n / 10.0; }, +[](int n) { return n * 0.1; },
                          +[](int n) { return double{static_cast<float>(n) / 10}; }}) {
    const Binned floats(Type::Float, 3700, [&](int i) { return make(55 + i % 37); });
    EXPECT_EQ(floats.histogram.width, "0.1");
    EXPECT_EQ(floats.counts(), std::vector<std::ptrdiff_t>(37, 100));
  }
  const Binned threes(Type::Integer, 3000, [](int i) { return Decimal{i % 300 * 3}; });
  EXPECT_THAT(threes.counts(), testing::Each(threes.counts().front()));
}

TEST(RoundBins, FollowTheCalendar) {
  const Binned days(Type::Date, 1000, [](int i) { return Date{*days_of({2020, 1, 15}) + i}; });
  EXPECT_EQ(days.histogram.width, "1 month");
  EXPECT_EQ(days.low(2), "2020-03-01");
  EXPECT_EQ(days.counts().at(1), 29);
  const Binned months(Type::Date, 10, [](int i) { return Date{*days_of({2020, i + 1, 28})}; });
  EXPECT_EQ(months.counts(), std::vector<std::ptrdiff_t>(10, 1));
  const Binned hours(Type::Timestamp, 24 * 200, [](int i) { return Timestamp{i * 3'600'000'000L}; });
  EXPECT_EQ(hours.histogram.width, "1 week");
  EXPECT_EQ(hours.low(1), "1970-01-05T00:00:00");  // a Monday
  const Binned weeks(Type::Date, 500, [](int i) { return Date{4 + 7 * i}; });
  EXPECT_THAT(weeks.counts(), testing::Each(10));
}

TEST(RoundBins, LeaveOutliersAndSentinelsOutUnlessAskedFor) {
  const auto value_at = [](int i) { return Decimal{i % 10 == 0 ? -9999 : (i == 1 ? 1'000'000 : i % 97)}; };
  const Binned bulk(Type::Integer, 5000, value_at);
  EXPECT_EQ(bulk.low(0), "0");
  EXPECT_EQ(bulk.histogram.width, "2");
  const std::vector<std::ptrdiff_t> all = Binned(Type::Integer, 5000, value_at, {.whole = true}).counts();
  EXPECT_EQ(std::reduce(all.begin(), all.end()), 5000);
}

TEST(RoundBins, AreLogarithmicForALongTail) {
  const auto value_at = [](int i) { return std::pow(10.0, i / 1000.0); };
  const Binned tail(Type::Float, 5000, value_at);
  ASSERT_TRUE(tail.histogram.log);
  EXPECT_EQ(tail.low(10), "10.0");
  EXPECT_THAT(tail.counts(), testing::Each(testing::AllOf(testing::Gt(95), testing::Lt(105))));
  EXPECT_FALSE(Binned(Type::Float, 5000, value_at, {.width = "1000"}).histogram.log);
}

TEST(RoundBins, TakeAChosenWidthOrSayWhyNot) {
  const auto bins_of = [](const std::string& width) {
    return Binned(Type::Decimal, 1000, [](int i) { return Decimal{i, 1}; }, {.width = width}).counts();
  };
  EXPECT_EQ(bins_of("2.5"), std::vector<std::ptrdiff_t>(40, 25));
  EXPECT_THAT([&] { bins_of("0.25"); }, ThrowsMessage<Error>(HasSubstr("multiple of 0.1")));
  EXPECT_THAT([&] { bins_of("0.1"); }, ThrowsMessage<Error>(HasSubstr("the limit is 360")));
  for (const char* width : {"0", "-1", "nan", "1e99", "1 day"})
    EXPECT_THAT([&] { bins_of(width); }, ThrowsMessage<Error>(HasSubstr("is no width"))) << width;
  EXPECT_EQ(Binned(Type::Date, 730, [](int i) { return Date{i}; }, {.width = "Quarter"}).counts().size(), 8);
}

TEST(RoundBins, HoldEveryValueOfTheWidestAndTheNarrowestColumns) {
  const Int128 most = power_of_ten(38) - 1;
  for (const auto& [type, low, high] : std::vector<std::tuple<Type, Value, Value>>{
           {Type::Float, -DBL_MAX, DBL_MAX},
           {Type::Float, 1.0, 1 + DBL_EPSILON},
           {Type::Float, 0.0, DBL_TRUE_MIN},
           {Type::Integer, Decimal{-most}, Decimal{most}},
           {Type::Date, Date{*days_of({1, 1, 1})}, Date{*days_of({9999, 12, 31})}}}) {
    for (const char* width : {"", "log"}) {
      const Binned binned(type, 2, [low = low, high = high](int i) { return i == 0 ? low : high; },
                          {.whole = true, .width = width});
      const std::vector<std::ptrdiff_t> counts = binned.counts();
      EXPECT_EQ(std::reduce(counts.begin(), counts.end()),
                binned.histogram.log && to_double(low) <= 0 ? 1 : 2)
          << to_text(high) << width;
      EXPECT_LE(counts.size(), 120);
    }
  }
}

}  // namespace
}  // namespace clscope
