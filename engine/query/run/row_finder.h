// Finds the numbers of the rows that pass a filter, without ever holding all of them.
#pragma once

#include "engine/query/run/query_run.h"

namespace clscope::query {

// So many rows repay a launch, and their values still fit the cache.
constexpr std::size_t kProjectedRows = 1 << 17;

// In rising order.
std::vector<std::uint64_t> rows_in(QueryRun& run, ChunkRange chunks);

// For each chunk, the number of matching rows before it; then the number of all.
std::vector<std::uint64_t> count_by_chunk(QueryRun& run);

// The matching rows from the `first` on; `starts` comes from count_by_chunk().
std::vector<std::uint64_t> rows_from(QueryRun& run, std::span<const std::uint64_t> starts,
                                     std::uint64_t first, std::uint64_t count);

// The matching rows in the order of the query's ORDER BY, the first `most` of them. Ties keep their order.
std::vector<std::uint64_t> sorted_rows(QueryRun& run, std::uint64_t most);

}  // namespace clscope::query
