// Writes a file whole or not at all: the new contents have no name until they are complete.
#pragma once

#include <filesystem>
#include <string_view>

#include "engine/system/files/descriptor.h"

namespace clscope {

// Whether the contents must reach the disk before they replace the old ones: yes for a user's work, no
// for what is checksummed or can be made again.
enum class Durable : bool { No, Yes };

// For the instant before its rename, the new file is called ".NAME.partial-XXXXXX".
inline constexpr std::string_view kPartialFileMark = ".partial-";

// Follows symbolic links, and keeps an old file's owner, group, mode, extended attributes and other names.
// Where a new file cannot take those over, the complete contents are copied into the old one.
// A target that is not a regular file, or is an open descriptor (/dev/stdout, /dev/fd/3), is written
// directly. Every failure is an Error that names the target.
class FileReplacement {
 public:
  explicit FileReplacement(const std::filesystem::path& target);

  void write(std::string_view bytes);           // unbuffered
  void commit(Durable durable = Durable::Yes);  // without it, the target stays as it was

 private:
  enum class Route { Staged, Direct, StandardOutput };

  bool rename_over_target(Durable durable);
  void overwrite_target(Durable durable);
  void require(bool success) const;

  std::string name_;
  std::filesystem::path target_;
  Route route_ = Route::Staged;
  Descriptor file_;
};

void replace_file(const std::filesystem::path& target, std::string_view bytes,
                  Durable durable = Durable::Yes);

// Whether ending the process now could leave a file half written. Safe in a signal handler.
bool is_committing_a_file();

// A file for reading and writing that vanishes when it is closed. It is false, with errno set, on failure.
Descriptor nameless_file(const std::filesystem::path& folder);

// False, with errno set, on failure.
bool write_all(const Descriptor& file, std::string_view bytes);

}  // namespace clscope
