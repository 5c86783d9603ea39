// Compares seeded random queries over random tables with DuckDB.
#include <fmt/format.h>

#include "tests/benchmarks/query/bench.h"
#include "tests/engine/query/oracle/random_forms.h"

namespace clscope::benchmark {
namespace {

Finding compare_with_duckdb(Bench& bench) {
  constexpr int kQueriesPerTable = 80;
  Peer* duckdb = bench.duckdb();
  if (duckdb == nullptr) return {.note = "skipped without DuckDB"};
  bench.unload();
  int agreed = 0;
  int wrong = 0;
  int refused = 0;
  for (std::uint64_t seed = 1; seed <= bench.scaled(40); ++seed) {
    test::Dice dice(1'000'000 + seed);
    const std::vector<test::PlainTable> tables = test::random_tables(dice, 3000);
    test::add_tables(bench.engine(), tables);
    for (const test::PlainTable& table : tables)
      duckdb->ask(
          fmt::format("rows\tCREATE OR REPLACE TABLE {} AS {}", table.name, test::duckdb_literals(table)));
    for (int i = 0; i < kQueriesPerTable; ++i) {
      // Only a query that the device answers has bounds.
      const bool is_for_duckdb = i % 10 == 0;
      const test::RandomQuery query = is_for_duckdb ? test::random_duckdb_form(dice, tables)
                                      : i % 10 < 4  ? test::random_device_form(dice, tables)
                                                    : test::random_query(dice, tables);
      test::TextRows expected;
      try {
        expected = duckdb->ask("rows\t" + query.duckdb).rows;
      } catch (const Error& error) {
        if (bench.options().explain) fmt::print("  DuckDB refuses {}\n    {}\n", query.duckdb, error.what());
        ++refused;
        continue;
      }
      const std::string fault = test::fault_in(bench.engine(), query, expected,
                                               is_for_duckdb ? std::vector<int>{} : std::vector{3, 8, 20});
      ++(fault.empty() ? agreed : wrong);
      if (!fault.empty()) fmt::print("  seed {}: {}\n    {}\n", seed, query.sql, fault);
    }
  }
  bench.unload();
  return {.fault = wrong == 0 ? "" : fmt::format("{} of {} queries disagree", wrong, wrong + agreed),
          .note = fmt::format("{} queries agree with {}, which refused {} more", agreed, duckdb->name(),
                              refused)};
}

}  // namespace

Case random_query_case() { return {"check/random-queries", compare_with_duckdb}; }

}  // namespace clscope::benchmark
