// Answers a query with aggregates or groups, with bounds or exactly.
#pragma once

#include "engine/query/run/query_run.h"

namespace clscope::query {

// Sets the counts of rows, `low` and `high`.
void bound_groups(QueryRun& run, Bounds& bounds, std::size_t most_groups);

// Sets the count of matching rows, and gives the result row after row.
std::vector<Value> answer_groups(QueryRun& run, Answer& answer);

}  // namespace clscope::query
