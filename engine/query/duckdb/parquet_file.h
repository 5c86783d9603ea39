// A table that is just what one Parquet file holds, which need not be read for a query that DuckDB answers.
#pragma once

#include "engine/query/query_engine.h"

namespace clscope::query::duckdb {

// Nothing for any other table.
std::optional<std::filesystem::path> parquet_file_of(const NamedTable& table);

// False only if the name stands nowhere in the file's footer, which lists the columns.
bool may_have_column(const std::filesystem::path& parquet_file, const std::string& name);

}  // namespace clscope::query::duckdb
