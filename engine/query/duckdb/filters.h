// Finds the rows of a table that a statement for DuckDB can need, by the conditions that the device can run.
#pragma once

#include "engine/query/duckdb/lender.h"
#include "engine/query/duckdb/statement.h"
#include "engine/query/parse/tokens.h"

namespace clscope::query::duckdb {

// In rising order; nothing for all. `references` are all those to the table.
std::optional<std::vector<std::uint64_t>> needed_rows(const NamedTable& table,
                                                      std::span<const Reference> references,
                                                      const syntax::Tokens& tokens, const Lender& lender);

}  // namespace clscope::query::duckdb
