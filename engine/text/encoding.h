// The one place where a file's bytes become text. ICU tells the encoding and converts it.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace clscope {

constexpr std::string_view kUtf8 = "utf-8";
constexpr std::string_view kWindows1252 = "windows-1252";
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

// In lower case. What ICU cannot tell is Windows-1252, as Excel writes it, in which any bytes are text.
// `is_whole` is false where more bytes follow, so that the last character may be cut.
std::string encoding_of(std::string_view bytes, bool is_whole = true);

// Bytes show for certain only whether they are Unicode.
inline bool is_unicode(std::string_view encoding) { return encoding.starts_with("utf-"); }

// Converts text piece by piece.
class Converter {
 public:
  // Throws Error for an encoding that ICU does not know.
  Converter(std::string_view from, std::string_view to);
  ~Converter();

  // False where it stopped at something that one of the two encodings does not have.
  bool append(std::string& converted, std::string_view piece, bool is_last);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// A whole file as UTF-8, without its byte-order mark. Throws an Error, about "it", for broken Unicode.
std::string decoded(std::string_view bytes);

// The bytes to save for `text`, in the encoding of `original`. Throws Error where that lacks a character.
std::string encoded_like(std::string_view text, std::string_view original);

}  // namespace clscope
