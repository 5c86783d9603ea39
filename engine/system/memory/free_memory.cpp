#include "engine/system/memory/free_memory.h"

#include <malloc.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

#include "engine/job/error.h"

namespace clscope {
namespace {

// The number after the word `key`, or the file's first if `key` is empty.
std::optional<std::uint64_t> number_in(const std::filesystem::path& file, const std::string& key = {}) {
  std::ifstream stream(file);
  for (std::string word; word != key && stream >> word;) {
  }
  std::uint64_t number = 0;
  return stream >> number ? std::optional(number) : std::nullopt;
}

std::filesystem::path own_control_group() {
  std::ifstream stream("/proc/self/cgroup");
  for (std::string line; std::getline(stream, line);) {
    if (line.starts_with("0::/")) return line.substr(4);
  }
  return {};
}

}  // namespace

std::uint64_t available_memory_bytes() {
  const auto kibibytes = number_in("/proc/meminfo", "MemAvailable:");
  std::uint64_t available = kibibytes ? *kibibytes * 1024 : std::numeric_limits<std::uint64_t>::max();
  for (std::filesystem::path group = own_control_group();; group = group.parent_path()) {
    const std::filesystem::path folder = "/sys/fs/cgroup" / group;
    // The page cache gives way, so only anonymous memory counts as used.
    if (const auto limit = number_in(folder / "memory.max")) {
      available = std::min(available,
                           *limit - std::min(*limit, number_in(folder / "memory.stat", "anon").value_or(0)));
    }
    if (group.empty()) return available;
  }
}

void require_memory(std::uint64_t bytes) {
  constexpr std::uint64_t kAlwaysThere = 16 << 20;
  if (bytes < kAlwaysThere) return;
  if (const std::uint64_t available = available_memory_bytes(); bytes > available) {
    throw Error("The table needs about " + std::to_string(bytes >> 20) + " MiB more memory, but only " +
                std::to_string(available >> 20) + " MiB are available.");
  }
}

void return_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace clscope
