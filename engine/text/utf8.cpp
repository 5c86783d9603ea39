#include "engine/text/utf8.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <array>
#include <cstring>

namespace clscope {
namespace {

bool is_control(char32_t code) {
  const bool reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return reorders || (code < 0x20 && code != '\n' && code != '\t') || (code >= 0x7F && code < 0xA0);
}

}  // namespace

std::optional<char32_t> take_character(std::string_view& text) {
  utf8proc_int32_t code = 0;
  const auto size =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
  text.remove_prefix(size > 0 ? size : 1);
  return size > 0 ? std::optional<char32_t>(code) : std::nullopt;
}

void append_character(std::string& text, char32_t code) {
  const auto point = static_cast<utf8proc_int32_t>(code);
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto size = utf8proc_encode_char(utf8proc_codepoint_valid(point) ? point : 0xFFFD, bytes.data());
  text.append(reinterpret_cast<const char*>(bytes.data()), size);
}

std::size_t ascii_length(std::string_view text) {
  std::size_t at = 0;
  for (std::array<std::uint64_t, 4> words{}; at + sizeof words <= text.size(); at += sizeof words) {
    std::memcpy(words.data(), text.data() + at, sizeof words);
    if (((words[0] | words[1] | words[2] | words[3]) & 0x8080'8080'8080'8080) != 0) break;
  }
  while (at < text.size() && (text[at] & 0x80) == 0) ++at;
  return at;
}

std::size_t valid_utf8_length(std::string_view text) {
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t at = text.size() - rest.size();
    if ((rest[0] & 0x80) == 0) {
      rest.remove_prefix(ascii_length(rest));
    } else if (!take_character(rest)) {
      return at;
    }
  }
  return text.size();
}

std::string valid_utf8(std::string_view text) {
  std::string result;
  for (std::size_t valid = valid_utf8_length(text); valid < text.size(); valid = valid_utf8_length(text)) {
    result.append(text.substr(0, valid)).append("\uFFFD");
    text.remove_prefix(valid + 1);
  }
  return result.append(text);
}

std::string printable(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const std::string_view start = text;
    const std::optional<char32_t> code = take_character(text);
    const std::string_view taken = start.substr(0, start.size() - text.size());
    if (code && !is_control(*code)) {
      result += taken;
      continue;
    }
    for (const char byte : taken) result += fmt::format("\\x{:02X}", static_cast<unsigned char>(byte));
  }
  return result;
}

std::string printable_line(std::string_view text) {
  std::string line;
  for (const char letter : printable(text)) {
    line += letter == '\n' ? "\\n" : letter == '\t' ? "\\t" : std::string_view(&letter, 1);
  }
  return line;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty())
    width += utf8proc_charwidth(static_cast<utf8proc_int32_t>(take_character(text).value_or(U'\uFFFD')));
  return width;
}

}  // namespace clscope
