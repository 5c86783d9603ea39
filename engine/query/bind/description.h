// Types as SQL names them, and the answer to DESCRIBE.
#pragma once

#include "engine/query/bind/bound_query.h"

namespace clscope::query {

// The narrowest of DuckDB's usual types that holds the column's values.
std::string sql_type(const Column& column);

// A table with a row for each of the query's outputs, and the columns that DuckDB's DESCRIBE has.
TablePtr description_of(const BoundQuery& query);

}  // namespace clscope::query
