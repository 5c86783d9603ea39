// Compares seeded random queries over random tables with DuckDB.
#include <fmt/format.h>

#include "tests/benchmarks/query/bench.h"
#include "tests/engine/query/oracle/random_queries.h"

namespace clscope::benchmark {
namespace {

std::string duckdb_type(const test::PlainColumn& column) {
  if (column.type == Type::Decimal) return fmt::format("DECIMAL(9,{})", column.scale);
  if (column.type == Type::Float) return "DOUBLE";
  return column.type == Type::Integer ? "BIGINT" : std::string(type_name(column.type));
}

void load(Peer& duckdb, const test::PlainTable& table) {
  std::vector<std::string> columns;
  for (const test::PlainColumn& column : table.columns) {
    std::vector<std::string> cells;
    cells.reserve(column.values.size());
    for (const Value& value : column.values)
      cells.push_back(is_null(value) ? "NULL" : sql_literal(to_text(value)));
    columns.push_back(fmt::format("unnest([{}]::VARCHAR[])::{} AS {}", fmt::join(cells, ","),
                                  duckdb_type(column), column.name));
  }
  duckdb.ask(
      fmt::format("rows\tCREATE OR REPLACE TABLE {} AS SELECT {}", table.name, fmt::join(columns, ",")));
}

Finding compare_with_duckdb(Bench& bench) {
  constexpr int kQueriesPerTable = 50;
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
    for (const test::PlainTable& table : tables) load(*duckdb, table);
    for (int i = 0; i < kQueriesPerTable; ++i) {
      const test::RandomQuery query = test::random_query(dice, tables);
      test::TextRows expected;
      try {
        expected = duckdb->ask("rows\t" + query.duckdb).rows;
      } catch (const Error& error) {
        if (bench.options().explain) fmt::print("  DuckDB refuses {}\n    {}\n", query.duckdb, error.what());
        ++refused;
        continue;
      }
      const std::string fault = test::fault_in(bench.engine(), query, expected, {3, 8, 20});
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
