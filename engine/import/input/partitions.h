// Folders of files as data lakes write them: trips/year=2024/month=1/part-0.parquet.
#pragma once

#include <filesystem>
#include <vector>

#include "engine/import/loaded_columns.h"

namespace clscope {

// The files that a folder stands for. Logs, workbooks and archives often lie beside a data set, and are not
// of it.
constexpr std::string_view kPatternsInFolder =
    "*.csv *.tsv *.tab *.psv *.txt *.dat *.json *.jsonl *.ndjson *.gz *.zst *.xz *.bz2 *.lz4 *.npy *.parquet "
    "*.arrow "
    "*.arrows *.feather *.bin *.raw";

// Each folder gives way to the data files under it, in the order of their paths.
std::vector<std::filesystem::path> files_in(const std::vector<std::filesystem::path>& paths);

// Adds a column for each KEY=VALUE folder that all of `files` lie under, unless they have that column.
void add_partition_columns(LoadedColumns& loaded, const std::vector<std::filesystem::path>& files,
                           const ImportOptions& options, const Progress& progress);

}  // namespace clscope
