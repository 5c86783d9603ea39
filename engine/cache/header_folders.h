// The folders beside the cache's entries that hold the headers which launches carry.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>

namespace clscope {

// Keeps the most recently used that fit in `bytes`, and all that were used within `age`, since a compiler
// may be reading those.
void trim_header_folders(const std::filesystem::path& cache_folder, std::uint64_t bytes,
                         std::chrono::seconds age);

}  // namespace clscope
