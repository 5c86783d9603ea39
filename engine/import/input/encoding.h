// Turns text in any encoding into UTF-8.
#pragma once

#include <iconv.h>

#include <optional>
#include <string>
#include <string_view>

#include "engine/import/input/input_file.h"

namespace clscope {

constexpr std::string_view kUtf8 = "utf-8";
constexpr std::string_view kWindows1252 = "windows-1252";
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

// The encoding that a byte-order mark or a pattern of zero bytes shows; nothing where bytes are ASCII-like.
std::optional<std::string> wide_encoding_of(std::string_view start);

std::size_t ascii_length(std::string_view text);

// The length of the longest start of `text` that is UTF-8.
std::size_t valid_utf8_length(std::string_view text);

// Reads each line that is not UTF-8 as Windows-1252, so a file joined from both kinds comes out right.
std::string repaired_utf8(std::string_view text);

class Transcoder {
 public:
  Transcoder(ByteReader source, std::string encoding, std::string file_name);
  ~Transcoder();
  Transcoder(const Transcoder&) = delete;
  Transcoder& operator=(const Transcoder&) = delete;

  // A ByteReader of UTF-8.
  std::size_t read(std::span<char> buffer);

 private:
  bool convert_more();

  ByteReader source_;
  std::string encoding_;
  std::string file_name_;
  iconv_t converter_;
  std::string input_;
  std::string output_;
  std::size_t delivered_ = 0;
  std::uint64_t line_ = 1;
};

}  // namespace clscope
