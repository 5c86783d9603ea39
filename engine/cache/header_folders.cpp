#include "engine/cache/header_folders.h"

#include <map>

#include "engine/cache/program_cache.h"

namespace clscope {
namespace {

namespace fs = std::filesystem;

// Another process may remove files meanwhile.
std::uint64_t bytes_under(const fs::path& folder) {
  constexpr std::uint64_t kBlockBytes = 4096;
  std::uint64_t bytes = kBlockBytes;
  std::error_code error;
  for (fs::recursive_directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
    std::error_code no_size;
    const std::uint64_t size = at->file_size(no_size);
    bytes += no_size ? kBlockBytes : std::max(size, kBlockBytes);
  }
  return bytes;
}

}  // namespace

void trim_header_folders(const fs::path& cache_folder, std::uint64_t bytes, std::chrono::seconds age) {
  std::multimap<fs::file_time_type, fs::path, std::greater<>> by_use;
  std::error_code error;
  std::error_code ignored;
  for (fs::directory_iterator at(cache_folder, error), end; !error && at != end; at.increment(error)) {
    if (at->path().filename().string().starts_with(kHeadersFolderStart))
      by_use.emplace(at->last_write_time(ignored), at->path());
  }
  std::uint64_t kept = 0;
  for (const auto& [use, folder] : by_use) {
    kept += bytes_under(folder);
    if (kept > bytes && (age.count() == 0 || use < fs::file_time_type::clock::now() - age))
      fs::remove_all(folder, ignored);
  }
}

}  // namespace clscope
