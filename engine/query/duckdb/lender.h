// What the engine lends to a query that DuckDB answers: its tables, and the device to filter them.
#pragma once

#include "engine/query/parse/syntax.h"
#include "engine/query/query_engine.h"

namespace clscope::query::duckdb {

struct Lender {
  std::span<const NamedTable> tables;
  // With at least these columns, or all.
  std::function<TablePtr(const NamedTable&, const std::optional<std::vector<std::string>>& columns)> load;
  // Each of these throws SqlError unless the device can run the statement, which is over one table.
  std::function<void(const syntax::Select&)> check;
  std::function<std::vector<std::uint64_t>(const syntax::Select&)> matching_rows;
};

}  // namespace clscope::query::duckdb
