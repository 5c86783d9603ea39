// Has DuckDB answer a query that the device cannot, in a child process that sees only the query's tables.
#pragma once

#include "engine/query/duckdb/lender.h"

namespace clscope::query::duckdb {

// `obstacle` is why the device gave up. It is thrown again if it was a mistake in the query after all, or if
// DuckDB is not installed.
Answer answer(const Query& query, const SqlError& obstacle, const Lender& lender, std::uint64_t memory_bytes,
              const Progress& progress);

}  // namespace clscope::query::duckdb
