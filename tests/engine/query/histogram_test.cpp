// Histograms and density maps against counts of the plain values.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tests/engine/query/engine_setups.h"
#include "tests/engine/query/oracle/random_expressions.h"
#include "tests/engine/query/sqlite_oracle.h"

namespace clscope::test {
namespace {

// The number of bins where no bin holds the value.
std::size_t bin_of(const std::vector<Bin>& bins, const Value& value) {
  return std::ranges::find_if(bins,
                              [&](const Bin& bin) {
                                return std::is_lteq(compare(bin.low, value)) &&
                                       (bin.open ? std::is_lt(compare(value, bin.high))
                                                 : std::is_lteq(compare(value, bin.high)));
                              }) -
         bins.begin();
}

// A random table and condition, with the rows that SQLite finds for it.
struct Selection {
  explicit Selection(Dice& dice) : tables(random_tables(dice, 2200)) {
    std::vector<const PlainColumn*> columns;
    for (const PlainColumn& column : tables[0].columns) columns.push_back(&column);
    RandomExpressions expressions(dice, columns);
    const Term condition = expressions.condition(1);
    where = condition.sql;
    computes_with_floats = expressions.computes_with_floats();
    for (const auto& row : SqliteOracle(tables).run("SELECT id FROM t WHERE " + condition.sqlite, {0}))
      rows.push_back(std::stoul(row[0]));
  }

  std::vector<PlainTable> tables;
  std::string where;
  bool computes_with_floats = false;
  std::vector<std::size_t> rows;
};

Query rows_where(const std::string& condition) { return "SELECT max(1) FROM t WHERE " + condition; }

// The bins' counts, then that of the other values and that of the NULLs.
std::vector<std::uint64_t> counts(const Histogram& histogram, std::uint64_t Bin::*count) {
  std::vector<std::uint64_t> result;
  for (const Bin& bin : histogram.bins) result.push_back(bin.*count);
  result.push_back(histogram.outside.value_or(Bin{}).*count + histogram.not_positive.value_or(Bin{}).*count);
  result.push_back(histogram.nulls.value_or(Bin{}).*count);
  return result;
}

bool nowhere_above(const std::vector<std::uint64_t>& a, const std::vector<std::uint64_t>& b) {
  return std::ranges::equal(a, b, std::less_equal());
}

class Histograms : public WithEngine {};

TEST_P(Histograms, CountEveryRowOnceWithinTighteningBounds) {
  for (std::uint64_t seed = 0; seed < rounds(6); ++seed) {
    Dice dice(seed + 1000 * GetParam().name.size());
    const Selection selection(dice);
    if (selection.computes_with_floats && lacks_fp64("fp64")) continue;
    add_tables(engine(), selection.tables);
    const std::vector<PlainColumn>& columns = selection.tables[0].columns;
    std::vector<HistogramRequest> requests;
    for (const PlainColumn& column : columns) requests.push_back({rows_where(selection.where), column.name});
    const std::vector<Histogram> exact = engine().histograms(requests, std::nullopt);
    const std::vector<Histogram> coarse = engine().histograms(requests, 2);
    const std::vector<Histogram> fine = engine().histograms(requests, 8);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      SCOPED_TRACE(fmt::format("seed {}: {} where {}", seed, columns[i].name, selection.where));
      ASSERT_LE(exact.at(i).bins.size(), 120);
      std::vector<std::uint64_t> expected(exact[i].bins.size() + 2);
      for (const std::size_t row : selection.rows) {
        const Value& value = columns[i].values[row];
        ++expected[is_null(value) ? exact[i].bins.size() + 1 : bin_of(exact[i].bins, value)];
      }
      ASSERT_EQ(counts(exact[i], &Bin::sure), expected);
      ASSERT_EQ(counts(exact[i], &Bin::candidates), expected);
      ASSERT_PRED2(nowhere_above, counts(coarse[i], &Bin::sure), counts(fine[i], &Bin::sure));
      ASSERT_PRED2(nowhere_above, counts(fine[i], &Bin::sure), expected);
      ASSERT_PRED2(nowhere_above, expected, counts(fine[i], &Bin::candidates));
      ASSERT_PRED2(nowhere_above, counts(fine[i], &Bin::candidates), counts(coarse[i], &Bin::candidates));
    }
  }
}

// Four conditions share their parts in one pass; eleven have too many for that.
TEST_P(Histograms, LinkedOnesAreThoseThatAreCountedAlone) {
  Dice dice(3000 * GetParam().name.size());
  for (const std::size_t parts : {2, 4, 4, 11}) {
    const std::vector<PlainTable> tables = random_tables(dice, 2200);
    add_tables(engine(), tables);
    std::vector<std::string> ranges;
    std::vector<HistogramRequest> requests;
    std::vector<std::string> conditions;
    while (requests.size() < parts) {
      const PlainColumn& column = dice.pick(tables[0].columns);
      const std::int64_t low = dice.between(0, 200);
      ranges.push_back(
          requests.size() % 2 == 0 && !column.values.empty()
              ? fmt::format("({0} <> {1} OR {0} IS NULL)", column.name, sql_literal(dice.pick(column.values)))
              : fmt::format("(id NOT BETWEEN {} AND {} OR i IS NULL)", low, low + 99));
      conditions.emplace_back(requests.size() == 1 ? "id % 3 > 0" : "true");
      requests.push_back({.column = column.name});
    }
    for (std::size_t i = 0; i < parts * parts; ++i) {
      if (i / parts != i % parts) conditions[i / parts] += " AND " + ranges[i % parts];
      requests[i / parts].query = rows_where(conditions[i / parts]);
    }
    requests.push_back({"SELECT * FROM t", "id", {.width = "10"}});
    for (const std::optional<int> bits : {std::optional(3), std::optional<int>()}) {
      const std::vector<Histogram> linked = engine().histograms(requests, bits);
      for (std::size_t i = 0; i < requests.size(); ++i) {
        const Histogram alone = engine().histograms({requests[i]}, bits).at(0);
        ASSERT_EQ(counts(linked.at(i), &Bin::sure), counts(alone, &Bin::sure)) << requests[i].query.sql();
        ASSERT_EQ(counts(linked[i], &Bin::candidates), counts(alone, &Bin::candidates))
            << requests[i].query.sql();
      }
    }
  }
}

// A CPU gathers thin lines and counts full ones as they are, so both kinds must follow each other.
TEST_P(Histograms, CountLinesOfEveryFullness) {
  Dice dice(7);
  PlainColumn x{"x", Type::Integer};
  PlainColumn chosen{"chosen", Type::Integer};
  std::vector<std::uint64_t> expected(62);
  std::vector<std::uint64_t> sure(62);
  std::vector<std::uint64_t> candidates(62);
  for (int line = 0; line < 60; ++line) {
    const std::int64_t share = dice.between(0, 100);
    const std::int64_t doubted = dice.between(0, 100);
    for (int row = 0; row < 509; ++row) {
      const std::int64_t value = dice.between(0, 59);
      // With two bits, `chosen >= 3` is sure from 4 on and cannot tell 2 from 3.
      const std::int64_t if_chosen = dice.between(0, 99) < doubted ? dice.between(2, 3) : 7;
      const std::int64_t mark = dice.between(0, 99) < share ? if_chosen : 0;
      x.values.emplace_back(Decimal{value});
      chosen.values.emplace_back(Decimal{mark});
      expected[value] += mark >= 3;
      sure[value] += mark >= 4;
      candidates[value] += mark >= 2;
    }
  }
  add_tables(engine(), {{"t", {x, chosen}}});
  EXPECT_EQ(counts(engine().histograms({{rows_where("chosen >= 3"), "x"}}, std::nullopt).at(0), &Bin::sure),
            expected);
  const Histogram bounds = engine().histograms({{rows_where("chosen >= 3"), "x"}}, 2).at(0);
  EXPECT_EQ(counts(bounds, &Bin::sure), sure);
  EXPECT_EQ(counts(bounds, &Bin::candidates), candidates);
}

TEST_P(Histograms, KeepNanAndInfinitiesApart) {
  add_tables(engine(),
             {{"t", {{"x", Type::Float, {1.0, std::nan(""), HUGE_VAL, Null{}, -HUGE_VAL, 2.5, -0.0}}}}});
  const Histogram histogram = engine().histograms({{"SELECT * FROM t", "x"}}, std::nullopt).at(0);
  const std::vector<std::uint64_t> bins = counts(histogram, &Bin::sure);
  EXPECT_EQ(histogram.not_finite.value_or(Bin{}).sure, 3);
  EXPECT_EQ(histogram.nulls.value_or(Bin{}).sure, 1);
  EXPECT_EQ(std::reduce(bins.begin(), bins.end() - 1), 3);
}

TEST_P(Histograms, DensityCountsEachCell) {
  for (std::uint64_t seed = 0; seed < rounds(6); ++seed) {
    Dice dice(seed + 2000 * GetParam().name.size());
    const Selection selection(dice);
    if (selection.computes_with_floats && lacks_fp64("fp64")) continue;
    add_tables(engine(), selection.tables);
    const PlainColumn x = dice.pick(selection.tables[0].columns);
    const PlainColumn y = dice.pick(selection.tables[0].columns);
    const Density density = engine().density({rows_where(selection.where), x.name}, y.name);
    std::vector<std::uint64_t> expected(density.x.bins.size() * density.y.bins.size());
    for (const std::size_t row : selection.rows) {
      if (is_null(x.values[row]) || is_null(y.values[row])) continue;
      const std::size_t across = bin_of(density.x.bins, x.values[row]);
      const std::size_t up = bin_of(density.y.bins, y.values[row]);
      if (across < density.x.bins.size() && up < density.y.bins.size())
        ++expected[up * density.x.bins.size() + across];
    }
    ASSERT_TRUE(density.counts == expected)
        << "seed " << seed << ": " << x.name << " by " << y.name << " where " << selection.where;
  }
}

TEST_P(Histograms, DensityWithinSpansLeavesOutliersOut) {
  PlainColumn x{"x", Type::Integer, {Decimal{-70'001}, Decimal{9'000'000}, Null{}}};
  PlainColumn y{"y", Type::Float, {3.0, 3.0, 3.0}};
  for (int i = 0; i < 1000; ++i) {
    x.values.emplace_back(Decimal{i % 100 + 150});
    y.values.emplace_back(i == 500 ? 900.0 : i % 37 / 4.0);
  }
  add_tables(engine(), {{"t", {x, y}}});
  const Density density = engine().density({"SELECT * FROM t", "x", {ValueSpan(Decimal{150}, Decimal{249})}},
                                           "y", {ValueSpan(1.0, 8.0)});
  ASSERT_EQ(density.x.bins.size(), 100);
  ASSERT_EQ(density.y.width, "0.25");
  std::vector<std::uint64_t> expected(density.x.bins.size() * density.y.bins.size());
  for (std::size_t row = 3; row < x.values.size(); ++row) {
    const std::size_t up = bin_of(density.y.bins, y.values[row]);
    if (up < density.y.bins.size()) ++expected[up * 100 + (row - 3) % 100];
  }
  EXPECT_EQ(density.counts, expected);
}

INSTANTIATE_TEST_SUITE_P(Fixed, Histograms, testing::ValuesIn(every_setup()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace clscope::test
