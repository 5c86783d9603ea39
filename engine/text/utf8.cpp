#include "engine/text/utf8.h"

#include <fmt/core.h>

#include <array>
#include <bit>

namespace clscope {
namespace {

constexpr char32_t kReplacement = 0xFFFD;

struct Character {
  char32_t code = kReplacement;
  std::string_view bytes = "\uFFFD";
};

// Removes one character, or one stray byte, from the front of `text`.
Character take_character(std::string_view& text) {
  const std::string_view start = text;
  const auto lead = static_cast<unsigned char>(start[0]);
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  text.remove_prefix(1);
  if (length == 0) return {lead, start.substr(0, 1)};
  if (length == 1 || length > 4 || length > start.size()) return {};
  char32_t code = lead & (0x7FU >> length);
  for (const char byte : start.substr(1, length - 1)) {
    if ((byte & 0xC0) != 0x80) return {};
    code = code << 6 | (byte & 0x3F);
  }
  constexpr std::array<char32_t, 5> kLeast{0, 0, 0x80, 0x800, 0x10000};
  if (code < kLeast[length] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return {};
  text.remove_prefix(length - 1);
  return {code, start.substr(0, length)};
}

bool is_control(char32_t code) {
  const bool reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return reorders || (code < 0x20 && code != '\n' && code != '\t') || (code >= 0x7F && code < 0xA0);
}

std::size_t columns_of(char32_t code) {
  const auto within = [code](char32_t low, char32_t high) { return code >= low && code <= high; };
  if (within(0x300, 0x36F) || within(0x200B, 0x200F) || within(0xFE00, 0xFE0F)) return 0;
  const bool wide = within(0x1100, 0x115F) || within(0x2E80, 0xA4CF) || within(0xAC00, 0xD7A3) ||
                    within(0xF900, 0xFAFF) || within(0xFF00, 0xFF60) || within(0x1F300, 0x1FAFF) ||
                    within(0x20000, 0x3FFFD);
  return wide ? 2 : 1;
}

}  // namespace

std::string valid_utf8(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) result += take_character(text).bytes;
  return result;
}

std::string printable(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const std::string_view start = text;
    const auto [code, bytes] = take_character(text);
    const std::string_view taken = start.substr(0, start.size() - text.size());
    if (bytes == taken && !is_control(code)) {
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
  while (!text.empty()) width += columns_of(take_character(text).code);
  return width;
}

}  // namespace clscope
