// The cache's level on disk: one file per entry, shared by all processes.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <vector>

#include "engine/cache/cache_record.h"
#include "engine/cache/storing_mark.h"

namespace clscope {

struct EntryFile {
  std::string key;
  std::uint64_t bytes = 0;
  std::chrono::system_clock::time_point last_use;  // kept as the file's modification time
};

// It has no state but its path, so it is safe from many threads. It touches only files that it named.
class EntryFolder {
 public:
  explicit EntryFolder(std::filesystem::path path) : path_(std::move(path)) {}

  // Nothing where there is no such entry. Throws an Error that completes "the entry ..." for a bad one.
  std::optional<CacheRecord> read(const std::string& key) const;
  // Nothing where it is missing or bad.
  std::optional<CacheSummary> read_summary(const std::string& key) const;
  // Throws Error. Either the whole entry is in place afterwards, or nothing has changed.
  void write(const std::string& key, const CacheRecord& record) const;

  // Those whose keys start with `prefix`, the latest use first.
  std::vector<EntryFile> files(std::string_view prefix = {}) const;
  // Never moves the last use back.
  void mark_used(const std::string& key, std::chrono::system_clock::time_point when) const;

  // Null where the folder cannot be written, or another process is storing that entry.
  std::unique_ptr<StoringMark> mark(const std::string& key) const;
  bool is_marked(const std::string& key) const;
  // Waits for the processes that are storing entries whose keys start with `prefix`.
  void await(std::string_view prefix = {}) const;
  void remove_marks() const;

  // Says whether there was one. Throws Error where it has to stay.
  bool remove(const std::string& key) const;
  // What killed writers left, if it is older than `age`.
  void remove_unfinished(std::chrono::seconds age) const;

 private:
  std::filesystem::path file_of(const std::string& key) const;
  std::filesystem::path path_;
};

}  // namespace clscope
