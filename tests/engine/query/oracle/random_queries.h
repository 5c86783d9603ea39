// Seeded random queries over random_tables(), and the check of one against another engine's answer.
#pragma once

#include "tests/engine/query/oracle/comparison.h"
#include "tests/engine/query/oracle/random_tables.h"

namespace clscope::test {

struct RandomQuery {
  std::string sql;
  // The same query with a total order, which is that of sort_rows() unless `ordered`.
  std::string duckdb;
  std::string sqlite;
  std::vector<int> scales;  // of each output's digits in SQLite
  bool ordered = false;
  bool computes_with_floats = false;
};

RandomQuery random_query(Dice& dice, const std::vector<PlainTable>& tables);

// Empty if the answer is `expected`, and the bounds at `widths` hold and only tighten.
std::string fault_in(QueryEngine& engine, const RandomQuery& query, const TextRows& expected,
                     const std::vector<int>& widths);

}  // namespace clscope::test
