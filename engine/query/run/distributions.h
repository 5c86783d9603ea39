// Histograms and density maps of the rows that pass a query's filter. A bin is a value of a column's
// leading planes, so binning reads nothing else and never compares.
#pragma once

#include "engine/query/run/query_run.h"

namespace clscope::query {

// A column of the root table, and the run whose rows are counted.
struct FilteredColumn {
  QueryRun* run = nullptr;
  Expr column = nullptr;
};

// The runs have one root table and one number of bits. What their conditions share is decided once.
std::vector<Histogram> histograms_of(std::span<const FilteredColumn> columns);

// Finer bins over the values from `low` to `high`; no other row is counted.
Histogram histogram_between(QueryRun& run, Expr column, const Value& low, const Value& high);

// `run` is exact.
Density density_of(QueryRun& run, Expr x, Expr y, const std::optional<ValueSpan>& x_span,
                   const std::optional<ValueSpan>& y_span);

}  // namespace clscope::query
