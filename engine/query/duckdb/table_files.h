// Carries a table's rows to DuckDB, as CSV files that are written on all cores.
#pragma once

#include "engine/query/duckdb/process.h"
#include "engine/table/table.h"

namespace clscope::query::duckdb {

// `target` has a BOOLEAN, so that no row is an empty line, and then `columns` with their sql_type().
// `rows` rise; without them, all are taken.
void insert_rows(Process& process, const std::string& target, const Table& table,
                 std::span<const std::size_t> columns, const std::optional<std::vector<std::uint64_t>>& rows,
                 const Progress& progress);

}  // namespace clscope::query::duckdb
