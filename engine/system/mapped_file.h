// A file's bytes, for reading.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace clscope {

// Maps a regular file; reads anything else (a pipe, a file under /proc) to its end.
class MappedFile {
 public:
  // Throws an Error that names the file and the cause.
  explicit MappedFile(const std::filesystem::path& path);
  ~MappedFile();
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;

  std::string_view bytes() const { return mapping_.empty() ? copy_ : mapping_; }

  // Takes the whole pages within `part` of bytes() out of this process's memory. They stay readable.
  void release(std::string_view part) const;

 private:
  std::string_view mapping_;
  std::string copy_;
};

// A copy, which a later change of the file cannot disturb. Throws as MappedFile does.
std::string read_file(const std::filesystem::path& path);

}  // namespace clscope
