#include "engine/workbench/files/source_file.h"

#include <array>
#include <deque>
#include <map>
#include <set>

#include "engine/import/input/encoding.h"
#include "engine/system/limited_read.h"
#include "engine/text/utf8.h"

namespace clscope {
namespace {

constexpr std::uint64_t kLongestSource = 16 << 20;

std::string as_utf8(std::string_view bytes, const std::filesystem::path& file) {
  const auto encoding = wide_encoding_of(bytes);
  if (!encoding) return std::string(bytes);
  const auto read = [&bytes](std::span<char> to) {
    const std::size_t count = bytes.copy(to.data(), to.size());
    bytes.remove_prefix(count);
    return count;
  };
  Transcoder transcoder(read, *encoding, file);
  std::string text;
  std::array<char, 4096> piece{};
  for (std::size_t count = transcoder.read(piece); count > 0; count = transcoder.read(piece))
    text.append(piece.data(), count);
  return text;
}

std::string as_wide(std::string text, const std::string& encoding) {
  std::string bytes(4 * text.size(), '\0');
  char* from = text.data();
  char* to = bytes.data();
  std::size_t unread = text.size();
  std::size_t room = bytes.size();
  iconv_t converter = iconv_open(encoding.c_str(), "utf-8");
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread > 0) throw Error("the text cannot be written as " + encoding + ", the file's encoding");
  bytes.resize(bytes.size() - room);
  return bytes;
}

// Each with its line end.
std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (; !text.empty(); text.remove_prefix(lines.back().size()))
    lines.push_back(text.substr(0, std::min(text.find_first_of("\r\n"), text.size()) + 1));
  return lines;
}

// The stretches of a line that are not ASCII.
std::vector<std::string_view> foreign_words(std::string_view line) {
  std::vector<std::string_view> words;
  for (line.remove_prefix(ascii_length(line)); !line.empty(); line.remove_prefix(ascii_length(line))) {
    const auto* end = std::ranges::find_if(line, [](char byte) { return (byte & 0x80) == 0; });
    words.emplace_back(line.begin(), end);
    line.remove_prefix(words.back().size());
  }
  return words;
}

// A line that is not UTF-8 is shown a byte to a character, whatever its true encoding. This undoes that.
std::string as_single_bytes(std::string_view line) {
  static const std::map<std::string, char, std::less<>> byte_of = [] {
    std::map<std::string, char, std::less<>> bytes;
    for (int byte = 0x80; byte <= 0xff; ++byte)
      bytes[repaired_utf8(std::string(1, static_cast<char>(byte)))] = static_cast<char>(byte);
    return bytes;
  }();
  std::string bytes;
  for (std::size_t length = 1; !line.empty(); line.remove_prefix(std::exchange(length, 1))) {
    while (length < line.size() && continues_character(line[length])) ++length;
    const auto known = byte_of.find(line.substr(0, length));
    bytes += known == byte_of.end() ? line.substr(0, length) : std::string_view(&known->second, 1);
  }
  return bytes;
}

std::string with_original_lines(std::string_view text, std::string_view original) {
  std::map<std::string, std::deque<std::string_view>, std::less<>> unedited;
  std::set<std::string_view> unicode_words;
  for (const std::string_view line : lines_of(original)) {
    if (ascii_length(line) == line.size()) continue;
    unedited[repaired_utf8(line)].push_back(line);
    if (valid_utf8_length(line) < line.size()) continue;
    for (const std::string_view word : foreign_words(line)) unicode_words.insert(word);
  }
  std::string bytes;
  for (const std::string_view line : lines_of(text)) {
    if (const auto same = unedited.find(line); same != unedited.end()) {
      bytes += same->second.front();
      if (same->second.size() > 1) same->second.pop_front();
    } else if (std::ranges::any_of(foreign_words(line),
                                   [&](std::string_view word) { return unicode_words.contains(word); })) {
      bytes += line;
    } else {
      bytes += as_single_bytes(line);
    }
  }
  return bytes;
}

}  // namespace

std::string read_source_bytes(const std::filesystem::path& file) {
  return read_limited(file, kLongestSource, "a kernel's source");
}

std::string source_text(std::string_view bytes, const std::filesystem::path& file) {
  std::string text = as_utf8(bytes, file);
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  if (text.find('\0') != std::string::npos)
    throw Error(file.string() + " is a binary file, not OpenCL C source");
  return repaired_utf8(text);
}

bool file_holds(const std::filesystem::path& file, const std::string& source) {
  try {
    std::error_code ignored;
    return std::filesystem::is_regular_file(file, ignored) && read_source(file) == source;
  } catch (const Error&) {
    return false;
  }
}

std::string encoded_like(std::string_view text, std::string_view original) {
  const std::string decoded = as_utf8(original, "the file");
  const std::string mark(decoded.starts_with(kByteOrderMark) ? kByteOrderMark : "");
  if (const auto encoding = wide_encoding_of(original)) return as_wide(mark + std::string(text), *encoding);
  original.remove_prefix(mark.size());
  if (valid_utf8_length(original) == original.size()) return mark + std::string(text);
  return mark + with_original_lines(text, original);
}

}  // namespace clscope
