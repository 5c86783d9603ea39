// Seeded random queries in the forms that SQLite cannot check: DuckDB's functions and clauses, and
// subqueries.
#pragma once

#include "tests/engine/query/oracle/random_queries.h"

namespace clscope::test {

// Each has a total order. The first is one that the device answers, the second one that it leaves to DuckDB.
RandomQuery random_device_form(Dice& dice, const std::vector<PlainTable>& tables);
RandomQuery random_duckdb_form(Dice& dice, const std::vector<PlainTable>& tables);

// The table as a SELECT of literals for DuckDB, on one line.
std::string duckdb_literals(const PlainTable& table);

}  // namespace clscope::test
