// Writes a file whole or not at all: readers see the old contents or the new ones.
#pragma once

#include <filesystem>
#include <string_view>

#include "engine/system/descriptor.h"

namespace clscope {

// Whether the contents must reach the disk before they replace the old ones: yes for a user's work, no
// for what is checksummed or can be made again.
enum class Durable : bool { No, Yes };

// The text between a target's name and the random ending of its unfinished copy: ".NAME.partial-XXXXXX".
inline constexpr std::string_view kPartialFileMark = ".partial-";

// Follows a symbolic link, and keeps an old file's permissions. A target that is not a regular file
// (a pipe, /dev/stdout) is written directly. Every failure is an Error that names the target.
class FileReplacement {
 public:
  explicit FileReplacement(const std::filesystem::path& target);
  ~FileReplacement();  // without commit(), the target stays as it was
  FileReplacement(const FileReplacement&) = delete;
  FileReplacement& operator=(const FileReplacement&) = delete;

  void write(std::string_view bytes);  // unbuffered
  void commit(Durable durable = Durable::Yes);

 private:
  std::filesystem::path target_, partial_;
  Descriptor file_;
};

void replace_file(const std::filesystem::path& target, std::string_view bytes,
                  Durable durable = Durable::Yes);

}  // namespace clscope
