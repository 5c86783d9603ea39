// A file's bytes, for reading.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "engine/job/progress.h"
#include "engine/system/files/descriptor.h"

namespace clscope {

inline constexpr std::uint64_t kMostFileBytes = std::uint64_t{256} << 20;

// A copy of a file or a pipe, which a later change of the file cannot disturb. Throws an Error that names the
// file and the cause: also for a device such as /dev/zero, and for more than `most_bytes`.
std::string read_file(const std::filesystem::path& path, std::uint64_t most_bytes = kMostFileBytes,
                      const Progress& progress = {});

// Waits for the next bytes of a file or a pipe called `name`, until it is cancelled. Gives 0 at the end.
std::size_t read_some(const Descriptor& file, std::span<char> buffer, const std::string& name,
                      const Progress& progress);

// Maps a regular file of any size. Anything else (a pipe, a file under /proc) is taken as by read_file().
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path, std::uint64_t most_piped_bytes = kMostFileBytes);
  ~MappedFile();
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;

  // If another program shortens the file, what it cut off reads as zeros.
  std::string_view bytes() const { return mapping_.empty() ? copy_ : mapping_; }

  // Throws an Error if that has happened. Call it after reading, before trusting what was read.
  void require_whole() const;

  // Takes the whole pages within `part` of bytes() out of this process's memory. They stay readable.
  void release(std::string_view part) const;

 private:
  std::string name_;
  Descriptor file_;
  std::string_view mapping_;
  struct GuardedRange* guard_ = nullptr;
  std::string copy_;
};

}  // namespace clscope
