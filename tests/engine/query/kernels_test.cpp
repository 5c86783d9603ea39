// A short tour of every kernel and of each way to accumulate, small enough to run under Oclgrind too.
#include <numeric>

#include "engine/table/encode.h"
#include "tests/engine/query/engine_setups.h"
#include "tests/engine/query/oracle/random_queries.h"

namespace clscope::test {
namespace {

class EveryKernel : public WithEngine {};

// Two chunks, the second nearly empty. `third` is NULL where n % 3 is 2.
PlainTable plain_counting_table(const std::string& name, int rows) {
  PlainTable table{name, {{"n"}, {"third"}, {"half", Type::Float}}};
  for (int n = 0; n < rows; ++n) {
    table.columns[0].values.emplace_back(Decimal{n});
    table.columns[1].values.push_back(n % 3 == 2 ? Value{} : Decimal{n % 3});
    table.columns[2].values.emplace_back(n * 0.5);
  }
  return table;
}

TEST_P(EveryKernel, GivesKnownAnswers) {
  add_tables(engine(), {plain_counting_table("t", 519), plain_counting_table("u", 9)});
  std::vector<std::pair<std::string, TextRows>> cases{
      {"SELECT third, count(*), sum(half), max(n * 10000000000) FROM t WHERE n > 506 GROUP BY 1",
       {{"0", "4", "1023", "5160000000000"},
        {"1", "4", "1025", "5170000000000"},
        {"NULL", "4", "1027", "5180000000000"}}},
      {"SELECT n % 2 * 10000000000, count(*) FROM t WHERE n < 41 GROUP BY 1",
       {{"0", "21"}, {"10000000000", "20"}}},
      {"SELECT count(*), sum(n) FROM t WHERE n BETWEEN 3 AND 6 OR (half > 258 AND third IS NULL)",
       {{"5", "536"}}},
      {"SELECT t.n, u.half FROM t JOIN u ON t.n - 510 = u.n WHERE t.n > 500 AND t.n % 4 = 1",
       {{"513", "1.5"}, {"517", "3.5"}}},
      {"SELECT n FROM t WHERE n > 490 ORDER BY half DESC LIMIT 2", {{"517"}, {"518"}}},
  };
  if (GetParam().settings.fusion == Fusion::Always) cases.resize(1);
  for (const auto& [sql, rows] : cases) EXPECT_EQ(fault_in(engine(), {.sql = sql}, rows, {4}), "") << sql;
  if (GetParam().settings.fusion == Fusion::Always) {
    engine().set_settings(
        {.form = GetParam().settings.form, .fusion = Fusion::Always, .packing = Packing::Always});
    EXPECT_EQ(fault_in(engine(), {.sql = cases[0].first}, cases[0].second, {4}), "") << "from a packed copy";
    return;
  }

  std::uint64_t sure = 0;
  std::uint64_t candidates = 0;
  const std::vector<Histogram> histograms = engine().histograms({{"SELECT * FROM t WHERE n < 100", "n"}}, 4);
  for (const Bin& bin : histograms.at(0).bins) {
    sure += bin.sure;
    candidates += bin.candidates;
  }
  EXPECT_EQ(sure, 64);
  EXPECT_EQ(candidates, 128);
  const Density density = engine().density({"SELECT * FROM t WHERE n < 30", "third"}, "third");
  EXPECT_EQ(std::reduce(density.counts.begin(), density.counts.end()), 20);
}

class RareKernels : public WithEngine {};

// Only a table of more than 2^18 rows has its few matches listed by the device.
TEST_P(RareKernels, ListRowsAndTraceThem) {
  engine().set_settings({.form = GetParam().settings.form, .fusion = Fusion::Never, .trace = true});
  engine().add_table("t",
                     encode_table(270'000, {{.name = "n", .read = [](std::uint64_t row, auto ordinals, auto) {
                                               for (std::int64_t& each : ordinals)
                                                 each = row++ % 269'000 == 7 ? 1 : 0;
                                             }}}));
  EXPECT_EQ(rows_of(engine(), "SELECT n FROM t WHERE n = 1").size(), 2U);
}

INSTANTIATE_TEST_SUITE_P(Fixed, RareKernels, testing::ValuesIn(both_forms()),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Fixed, EveryKernel, testing::ValuesIn(both_forms()),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Packed, EveryKernel, testing::ValuesIn(packed_setups()),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Fused, EveryKernel, testing::ValuesIn(fused_setups()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace clscope::test
