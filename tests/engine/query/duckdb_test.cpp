// What the engine answers, itself or through DuckDB, must be what DuckDB answers on tables of its own.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "engine/query/duckdb/process.h"
#include "engine/query/duckdb/result.h"
#include "tests/engine/query/engine_setups.h"
#include "tests/engine/query/oracle/random_forms.h"

namespace clscope::test {
namespace {

namespace duckdb = query::duckdb;

class WithDuckdb : public WithEngine {
 protected:
  void SetUp() override {
    if (!duckdb::find_program()) GTEST_SKIP() << "DuckDB is not installed";
  }

  TextRows expected_rows(duckdb::Process& oracle, const std::string& sql) {
    std::vector<std::string> types;
    for (const auto& row : oracle.rows("FROM " + duckdb::table_of("DESCRIBE " + sql)))
      types.push_back(row.at(1));
    const Answer answer =
        duckdb::read_result(oracle.write_rows("FROM " + duckdb::table_of(sql)), types, types, {});
    TextRows rows;
    for (const Row& row : engine().fetch(answer, 0, answer.row_count))
      std::ranges::transform(row, std::back_inserter(rows.emplace_back()), to_text);
    return rows;
  }

  void compare(std::uint64_t first_seed, int queries_each, decltype(random_device_form) form,
               const std::vector<int>& widths) {
    int compared = 0;
    for (std::uint64_t seed = first_seed; seed < first_seed + rounds(4); ++seed) {
      Dice dice(seed);
      const std::vector<PlainTable> tables = random_tables(dice, 700);
      add_tables(engine(), tables);
      const Progress progress;
      duckdb::Process oracle(duckdb::find_program().value(), 0, progress);
      for (const PlainTable& table : tables)
        oracle.run(fmt::format("CREATE TABLE {} AS {};", table.name, duckdb_literals(table)));
      for (int i = 0; i < queries_each; ++i) {
        const RandomQuery query = form(dice, tables);
        try {
          const std::string fault = fault_in(engine(), query, expected_rows(oracle, query.duckdb), widths);
          EXPECT_TRUE(fault.empty() || lacks_fp64(fault))
              << "seed " << seed << ": " << query.sql << "\n  " << fault;
          ++compared;
        } catch (const duckdb::Refusal& refusal) {
          EXPECT_THAT(refusal.type, testing::AnyOf("out of range", "conversion"))
              << query.sql << refusal.what();
        }
      }
    }
    EXPECT_GT(compared, queries_each / 2);
  }
};

TEST_P(WithDuckdb, TheDeviceAgreesOnItsFunctionsAndSubqueriesWithinTighteningBounds) {
  compare(GetParam().settings.form == KernelForm::Cpu ? 1000 : 2000, 40, random_device_form, {3, 8, 20});
}

class ThroughDuckdb : public WithDuckdb {
 protected:
  ThroughDuckdb() {
    engine().set_settings(GetParam().settings);
    PlainTable t{"t", {{"n"}, {"m"}, {"unused"}}};
    for (int row = 0; row < 1000; ++row) {
      for (PlainColumn& column : t.columns) column.values.emplace_back(Decimal{row});
    }
    add_tables(engine(), {t});
  }

  // The rows and columns of t that DuckDB is given.
  std::string handed(const std::string& sql) {
    const OperatorProfile step = engine().answer(sql).operators.at(0);
    return fmt::format("{} of {}", step.sure_rows, step.detail);
  }
};

TEST_P(ThroughDuckdb, HandingOverAndFilteringChangeNoAnswer) { compare(3000, 12, random_duckdb_form, {}); }

TEST_P(ThroughDuckdb, OnlyTheNeededColumnsAndRowsAreHandedOver) {
  EXPECT_EQ(handed("SELECT lag(m) OVER () FROM t WHERE n < 10 AND sin(n) < 2"), "10 of t: n, m");
  EXPECT_EQ(handed("SELECT n FROM t a WHERE a.n < 10 UNION SELECT n FROM t WHERE n >= 995"), "15 of t: n");
  EXPECT_EQ(handed("FROM range(3) r(i) WHERE EXISTS (SELECT * FROM t WHERE n = i AND m > 989)"),
            "10 of t: n, m");
  EXPECT_EQ(handed("SELECT to_json(t) FROM t WHERE n = 1"), "1 of t: n, m, unused");
  EXPECT_EQ(handed("SELECT #3 FROM t WHERE n = 1"), "1 of t: n, m, unused");
  for (const char* sql :
       {"SELECT n FROM t WHERE n < 10 UNION SELECT n FROM t", "SELECT n FROM t WHERE n < 10 OR sin(n) < 2",
        "SELECT i FROM range(3) r(i) LEFT JOIN t ON n = i WHERE n IS NULL",
        "SELECT i FROM range(3) r(i) POSITIONAL JOIN t WHERE n = 2",
        "SELECT i FROM range(3) r(i) ASOF JOIN t ON i >= n WHERE n = 1",
        "SELECT n FROM t WHERE n < 10 USING SAMPLE 5 ROWS"})
    EXPECT_EQ(handed(sql), "1000 of t: n") << sql;
}

TEST_P(ThroughDuckdb, ASubqueryOnTheOuterRowIsNotTakenForAConstant) {
  for (const char* sql : {"SELECT count(*) FROM t WHERE n = (SELECT max(n) FROM t b WHERE b.m <= t.m)",
                          "SELECT count(*) FROM t a WHERE n = (SELECT max(n) FROM t WHERE t.m <= a.m)"})
    EXPECT_EQ(row_text(rows_of(engine(), sql).at(0)), "1000") << sql;
}

TEST_P(ThroughDuckdb, WhatIsPastTheDevicesLimitsIsAnswered) {
  std::string many = "n";
  std::string sum = "n";
  std::string doubling = "n";
  for (int i = 0; i < 1000; ++i) many += ", m";
  for (int i = 0; i < 300; ++i) sum += " + 1";
  for (int i = 0; i < 20; ++i) doubling = fmt::format("least({}, {})", doubling, 2000 + i);
  for (const auto& [value, expected] :
       std::vector<std::pair<std::string, std::string>>{{"coalesce(" + many + ")", "999"},
                                                        {sum, "1299"},
                                                        {doubling, "999"},
                                                        {std::string(100'000, ' ') + "n", "999"}}) {
    const Answer answer = engine().answer("SELECT max(" + value + ") FROM t");
    EXPECT_TRUE(answer.why_duckdb);
    EXPECT_EQ(row_text(engine().fetch(answer, 0, 1).at(0)), expected);
  }
}

TEST_P(ThroughDuckdb, AnEndlessQueryCanBeCancelled) {
  const Progress progress([&](std::string_view stage, double) {
    if (stage == "Waiting for DuckDB") progress.cancel();
  });
  EXPECT_THROW(
      engine().answer("SELECT max(hash(a.range, b.range)) FROM range(9999999) a, range(9999999) b", progress),
      Cancelled);
}

INSTANTIATE_TEST_SUITE_P(Fixed, WithDuckdb, testing::ValuesIn(both_forms()),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Fixed, ThroughDuckdb,
                         testing::Values(EngineSetup{"OwnForm", {.fusion = Fusion::Never}}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace clscope::test
