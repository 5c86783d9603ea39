// Reads a header or an .icd file.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <optional>
#include <string>

namespace clscope::recorder {

// Nothing unless it is a regular file of at most 16 MiB.
inline std::optional<std::string> read_small_file(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > 16 << 20)
    return std::nullopt;
  std::string text(static_cast<std::size_t>(status.st_size), '\0');
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  const ssize_t got = read(descriptor, text.data(), text.size());
  close(descriptor);
  if (got < 0) return std::nullopt;
  text.resize(static_cast<std::size_t>(got));
  return text;
}

}  // namespace clscope::recorder
