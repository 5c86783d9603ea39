// Folders of files as data lakes write them: trips/year=2024/month=1/part-0.parquet.
#pragma once

#include <filesystem>
#include <vector>

#include "engine/import/loaded_columns.h"

namespace clscope {

// Each folder gives way to the data files under it, in the order of their paths.
std::vector<std::filesystem::path> files_in(const std::vector<std::filesystem::path>& paths);

// Adds a column for each KEY=VALUE folder that all of `files` lie under, unless they have that column.
void add_partition_columns(LoadedColumns& loaded, const std::vector<std::filesystem::path>& files,
                           const ImportOptions& options, const Progress& progress);

}  // namespace clscope
