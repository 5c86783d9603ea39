// Seeded random queries over random tables must agree with SQLite.
#include "tests/engine/query/engine_setups.h"
#include "tests/engine/query/sqlite_oracle.h"

namespace clscope::test {
namespace {

class RandomQueries : public WithEngine {
 protected:
  void compare_with_sqlite(std::uint64_t tables_to_try, int queries_each, bool several_widths) {
    constexpr int kFaultsShown = 8;
    std::uint64_t first_seed = 0;
    for (const char letter : GetParam().name) first_seed = first_seed * 31 % 1'000'000 + letter;
    int faults = 0;
    for (std::uint64_t seed = first_seed; seed < first_seed + tables_to_try; ++seed) {
      Dice dice(seed);
      const std::vector<PlainTable> tables = random_tables(dice, 2200);
      add_tables(engine(), tables);
      const SqliteOracle sqlite(tables);
      for (int i = 0; i < queries_each; ++i) {
        const RandomQuery query = random_query(dice, tables);
        std::vector<int> widths{static_cast<int>(dice.between(1, 7))};
        if (several_widths) widths.insert(widths.end(), {8, static_cast<int>(dice.between(9, 48))});
        const std::string fault = fault_in(engine(), query, sqlite.run(query.sqlite, query.scales), widths);
        if (fault.empty() || (query.computes_with_floats && lacks_fp64(fault))) continue;
        ADD_FAILURE() << "seed " << seed << ", " << tables.front().rows() << " rows: " << query.sql << "\n  "
                      << fault;
        if (++faults == kFaultsShown) return;
      }
    }
  }
};

TEST_P(RandomQueries, AgreeWithSqliteWithinTighteningBounds) { compare_with_sqlite(rounds(17), 20, true); }
INSTANTIATE_TEST_SUITE_P(Fixed, RandomQueries, testing::ValuesIn(every_setup()),
                         testing::PrintToStringParamName());

class FusedRandomQueries : public RandomQueries {};
TEST_P(FusedRandomQueries, AgreeWithSqlite) { compare_with_sqlite(rounds(3), 1, false); }
INSTANTIATE_TEST_SUITE_P(Fused, FusedRandomQueries, testing::ValuesIn(fused_setups()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace clscope::test
