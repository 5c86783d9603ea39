// Histograms and density maps of the rows that pass a query's filter.
#pragma once

#include "engine/query/bins/binning.h"
#include "engine/query/run/query_run.h"

namespace clscope::query {

// The bins of a column of the root table, and the run whose rows are counted.
struct FilteredColumn {
  QueryRun* run = nullptr;
  std::shared_ptr<Binning> binning;
};

// The runs have one number of bits. What the conditions on one table share is decided once.
std::vector<Histogram> histograms_of(std::span<const FilteredColumn> columns);

// `run` is exact.
Density density_of(QueryRun& run, const Binning& x, const Binning& y);

}  // namespace clscope::query
