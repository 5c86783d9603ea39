// The ways that only many groups, many distinct values or many result rows take, against plain loops.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <random>

#include "engine/job/radix_sort.h"
#include "engine/table/encode.h"
#include "tests/engine/query/engine_setups.h"

namespace clscope::test {
namespace {

constexpr int kRows = 300'000;

class ManyGroups : public WithEngine {
 protected:
  void SetUp() override {
    WithEngine::SetUp();
    std::mt19937_64 random(3);
    for (int row = 0; row < kRows; ++row) {
      ids_.emplace_back(Decimal{row / 2 * 1001});
      kinds_.push_back(row % 11 == 0 ? Value{} : Decimal{row % 7});
      values_.push_back(row % 13 == 0 ? Value{} : Decimal{static_cast<std::int32_t>(random()) / 64});
      reals_.emplace_back(std::normal_distribution()(random));
    }
    engine().add_table("t", encode_table(kRows, {source_of_values("id", Type::Integer, ids_),
                                                 source_of_values("kind", Type::Integer, kinds_),
                                                 source_of_values("v", Type::Integer, values_),
                                                 source_of_values("x", Type::Float, reals_)}));
  }

  std::vector<Row> all_rows(const Query& query) { return engine().fetch(engine().answer(query), 0, kRows); }

  std::vector<Value> ids_;
  std::vector<Value> kinds_;
  std::vector<Value> values_;
  std::vector<Value> reals_;
};

bool before(const Value& a, const Value& b) { return std::is_lt(compare(a, b)); }

TEST_P(ManyGroups, QuantilesAndDistinctCountsInEachGroup) {
  for (const auto& [name, column] : {std::pair("v", &values_), std::pair("x", &reals_)}) {
    std::map<Value, std::vector<Value>, decltype(&before)> groups(before);
    for (int row = 1000; row < kRows; ++row) {
      if (!is_null((*column)[row])) groups[kinds_[row]].push_back((*column)[row]);
    }
    std::vector<Row> expected;
    for (auto& [kind, own] : groups) {
      std::ranges::sort(own, before);
      const Value middle = own[(own.size() - 1) / 2];
      expected.push_back({kind, middle, Decimal{std::unique(own.begin(), own.end()) - own.begin()}});
    }
    EXPECT_TRUE(
        all_rows(fmt::format(
            "SELECT kind, quantile_disc({0}, 0.5), count(DISTINCT {0}) FROM t WHERE id >= 500500 GROUP BY 1",
            name)) == expected)
        << name;
  }
}

TEST_P(ManyGroups, TheFirstFewAreThoseOfAllAndKeepTheirBounds) {
  for (const std::string order : {"2 DESC", "2, 1 DESC", "3 DESC", "3, 2 DESC NULLS FIRST", "1 DESC"}) {
    const std::string sql = "SELECT id, sum(v), count(v) FROM t WHERE x < 2 GROUP BY 1 ORDER BY " + order;
    const std::vector<Row> expected = engine().fetch(engine().answer(sql), 2, 5);
    EXPECT_TRUE(all_rows(sql + " LIMIT 5 OFFSET 2") == expected) << order;
    const Bounds bounds = engine().bounds(sql + " LIMIT 5 OFFSET 2");
    ASSERT_GT(bounds.groups, kManyGroups);
    EXPECT_LT(bounds.low.size(), bounds.groups / 4) << order;
    for (const Row& row : expected)
      EXPECT_TRUE(std::ranges::any_of(bounds.low, [&](const Row& low) { return low[0] == row[0]; })) << order;
  }
}

// So many cells in each of 2^20 slots make a table too large to keep.
TEST_P(ManyGroups, AWideTableOfGroupsGivesTheSameTwice) {
  std::string sql = "SELECT id";
  for (int i = 1; i <= 10; ++i) sql += fmt::format(", sum(v + {})", i);
  std::vector<Value> expected;
  for (int row = 0; row < kRows; row += 2) {
    Value sum;
    for (const Value& value : {values_[row], values_[row + 1]}) {
      if (!is_null(value))
        sum = Decimal{std::get<Decimal>(value).digits + 10 +
                      (is_null(sum) ? 0 : std::get<Decimal>(sum).digits)};
    }
    expected.push_back(sum);
  }
  for (int run = 0; run < 2; ++run) {
    EXPECT_TRUE(std::ranges::equal(all_rows(sql + " FROM t GROUP BY 1"), expected, {},
                                   [](const Row& row) { return row.back(); }));
  }
}

TEST_P(ManyGroups, AllRowsComeSortedInPagesOfAnySize) {
  std::vector<Row> expected;
  for (int row = 0; row < kRows; ++row) expected.push_back({kinds_[row], reals_[row], ids_[row]});
  std::ranges::stable_sort(expected, [](const Row& a, const Row& b) { return before(a[0], b[0]); });
  EXPECT_TRUE(all_rows("SELECT kind, x, id FROM t ORDER BY kind") == expected);
  std::ranges::sort(expected, [](const Row& a, const Row& b) {
    return a[0] == b[0] ? before(b[1], a[1]) : before(a[0], b[0]);
  });
  const Answer answer = engine().answer("SELECT kind, x, id FROM t ORDER BY kind, x DESC");
  for (const auto& [first, count] :
       {std::pair(990, 20), {200'000, 5000}, {205'000, 100}, {1500, 100'000}, {299'999, 1}})
    EXPECT_TRUE(
        std::ranges::equal(engine().fetch(answer, first, count), std::span(expected).subspan(first, count)))
        << first;
}

INSTANTIATE_TEST_SUITE_P(Fixed, ManyGroups, testing::ValuesIn(both_forms()),
                         testing::PrintToStringParamName());

TEST(RadixSort, IsStableForAnySpreadOfKeys) {
  std::mt19937_64 random(4);
  for (const std::size_t count : {0, 1, 25, 3000, 200'000}) {
    for (const int bits : {0, 3, 13, 64}) {
      std::vector<Keyed> entries;
      for (std::size_t i = 0; i < count; ++i)
        entries.push_back({bits == 0 ? 0 : random() >> (64 - bits) >> random() % bits, i});
      std::vector<Keyed> expected = entries;
      std::ranges::stable_sort(expected, {}, &Keyed::key);
      radix_sort(entries, bits);
      EXPECT_TRUE(std::ranges::equal(entries, expected, {}, &Keyed::item, &Keyed::item))
          << count << ' ' << bits;
    }
  }
}

}  // namespace
}  // namespace clscope::test
