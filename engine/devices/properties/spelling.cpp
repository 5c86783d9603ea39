#include "engine/devices/properties/spelling.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "engine/text/utf8.h"

namespace clscope::spelling {
namespace {

char lower(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + 32) : letter; }

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlanks(" \t\r\n\0", 5);
  const std::size_t first = text.find_first_not_of(kBlanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kBlanks) - first + 1);
}

std::vector<std::string_view> pieces(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> result;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    const std::string_view piece = trimmed(text.substr(start, end - start));
    if (!piece.empty()) result.push_back(piece);
    start = end + 1;
  }
  return result;
}

std::string cleaned(std::string_view text) { return printable_line(trimmed(text)); }

bool contains_ignoring_case(std::string_view text, std::string_view part) {
  return part.empty() || std::search(text.begin(), text.end(), part.begin(), part.end(),
                                     [](char a, char b) { return lower(a) == lower(b); }) != text.end();
}

std::optional<std::uint64_t> whole_number(std::string_view text) {
  const bool hex = text.starts_with("0x");
  if (hex) text.remove_prefix(2);
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, hex ? 16 : 10);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::string hex(std::uint64_t value) { return value == 0 ? "0" : fmt::format("{:#x}", value); }

std::optional<ComputeVersion> version(std::string_view text) {
  if (text.starts_with("OpenCL")) text = trimmed(text.substr(6));
  const char* end = text.data() + text.size();
  ComputeVersion result;
  const auto major = std::from_chars(text.data(), end, result.major);
  if (major.ec != std::errc() || major.ptr == end || *major.ptr != '.') return std::nullopt;
  if (std::from_chars(major.ptr + 1, end, result.minor).ec != std::errc()) return std::nullopt;
  return result;
}

}  // namespace clscope::spelling
