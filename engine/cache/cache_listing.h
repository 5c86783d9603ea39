// What the cache holds at one moment, as plain values.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "engine/cache/cache_record.h"
#include "engine/cache/program_cache.h"

namespace clscope {

struct CacheEntry {
  std::string key;
  CacheSummary summary;
  std::uint64_t hits = 0;  // in this process and its children
  std::chrono::system_clock::time_point last_use;
  std::size_t contexts = 0;  // that hold it as a built program
  bool binary_in_memory = false;
  bool on_disk = false;

  bool operator==(const CacheEntry&) const = default;
};

struct CacheListing {
  std::vector<CacheEntry> entries;
  ProgramCounts counts;
  std::filesystem::path folder;
  std::uint64_t disk_bytes = 0;
  std::uint64_t size_limit = 0;
  std::string disk_problem;  // why the latest store failed; empty if it did not
};

// "program, binary, disk", or those of the three that apply.
inline std::string where_held(const CacheEntry& entry) {
  std::string places = entry.contexts > 0 ? ", program" : "";
  if (entry.binary_in_memory) places += ", binary";
  if (entry.on_disk) places += ", disk";
  return places.empty() ? places : places.substr(2);
}

}  // namespace clscope
