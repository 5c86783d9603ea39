// One of a capture's tables, as columns.
#pragma once

#include <filesystem>
#include <string_view>

#include "engine/import/loaded_columns.h"

namespace clscope {

LoadedColumns capture_columns(const std::filesystem::path& path, std::string_view table,
                              const Progress& progress);

}  // namespace clscope
