// A kernel's source as a file: read in whatever encoding it has.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace clscope {

// Throws Error for a file of more than 16 MiB, or one that may never end.
std::string read_source_bytes(const std::filesystem::path& file);

// As UTF-8, without a byte-order mark. Throws an Error that names `file` for what is not text.
std::string source_text(std::string_view bytes, const std::filesystem::path& file);

inline std::string read_source(const std::filesystem::path& file) {
  return source_text(read_source_bytes(file), file);
}

bool file_holds(const std::filesystem::path& file, const std::string& source);

}  // namespace clscope
