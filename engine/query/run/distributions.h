// Histograms and density maps of the rows that pass a query's filter. A bin is a value of a column's
// leading planes, so binning reads nothing else and never compares.
#pragma once

#include "engine/query/run/query_run.h"

namespace clscope::query {

// `columns` are of the root table.
std::vector<Histogram> histograms_of(QueryRun& run, std::span<const Expr> columns);

// `run` is exact.
Density density_of(QueryRun& run, Expr x, Expr y);

}  // namespace clscope::query
