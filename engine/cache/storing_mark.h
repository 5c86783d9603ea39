// Tells other processes that an entry is on its way to the disk, so that they wait rather than compile.
#pragma once

#include <filesystem>

#include "engine/system/files/descriptor.h"

namespace clscope {

// A locked file. The lock goes with its process, so a writer that is killed holds nobody up.
class StoringMark {
 public:
  // Holds nothing where the file cannot be made, or another process holds it.
  explicit StoringMark(std::filesystem::path file);
  ~StoringMark();
  StoringMark(const StoringMark&) = delete;
  StoringMark& operator=(const StoringMark&) = delete;

  // False once the cache has been cleared or removed, which calls the store off.
  bool stands() const;
  // Leaves the file and the lock to a copy of this process.
  void disown() { lock_.close(); }

 private:
  std::filesystem::path file_;
  Descriptor lock_;
};

// Returns once no process holds that mark, or after `most_seconds`.
void await_mark(const std::filesystem::path& file, double most_seconds);

}  // namespace clscope
