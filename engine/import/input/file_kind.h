// Tells a file's format from its first bytes, and names the formats that cannot be read.
#pragma once

#include <string>
#include <string_view>

#include "engine/import/import_options.h"

namespace clscope {

// A format is told from this many first bytes.
constexpr std::size_t kStartBytes = 8 << 10;

// "gzip", "zstd", "xz", "bzip2", "lz4" or empty.
std::string_view compression_of(std::string_view start);

bool has_compression_suffix(std::string_view name);

// ZIP or tar.
bool is_archive(std::string_view start);

// For decompressed bytes. Nothing for what may be text; refuses a database, a picture and the like.
std::optional<FileFormat> binary_format_of(std::string_view start, const std::string& name);

// For UTF-8. Delimited or Json; refuses binary data and markup.
FileFormat text_format_of(std::string_view start, const std::string& name);

[[noreturn]] void refuse_binary_data(const std::string& name);

}  // namespace clscope
