// A made-up table of bicycle courier trips, the same on every run, to try the Query page without a file.
#pragma once

#include "engine/job/progress.h"
#include "engine/table/table.h"

namespace clscope {

inline constexpr auto kSampleName = "trips";
inline constexpr std::uint64_t kSampleRows = 1'000'000;

TablePtr sample_table(std::uint64_t rows = kSampleRows, const Progress& progress = {});

// A first query over the sample, which is loaded as `table`.
std::string sample_query(const std::string& table);

}  // namespace clscope
