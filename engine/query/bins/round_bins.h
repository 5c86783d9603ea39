// Chooses the bins of a column of numbers or times from a sample of it.
#pragma once

#include "engine/query/query_engine.h"

namespace clscope::query {

constexpr std::size_t kMostBins = 360;

// Without a chosen width, about `most_bins`. Throws Error for a width that does not suit the column.
Histogram round_bins(const Table& table, int column, const BinChoice& choice, std::size_t most_bins);

}  // namespace clscope::query
