// Counts and sums of whole columns as weighted population counts of their planes.
#pragma once

#include "engine/query/run/query_run.h"

namespace clscope::query {

// Whether a query's aggregates need nothing else.
bool sums_planes(const QueryRun& run);

// Fills in `plan`, and gives the cells that the aggregate kernel would have left.
Groups sum_planes(QueryRun& run, GroupPlan& plan);

}  // namespace clscope::query
