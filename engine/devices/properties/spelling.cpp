#include "engine/devices/properties/spelling.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "engine/text/ascii.h"
#include "engine/text/utf8.h"

namespace clscope::spelling {
namespace {

// Drivers pad with NULs too.
constexpr std::string_view kPadding(" \t\r\n\0", 5);

}  // namespace

std::vector<std::string_view> pieces(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> result;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    const std::string_view piece = trimmed(text.substr(start, end - start), kPadding);
    if (!piece.empty()) result.push_back(piece);
    start = end + 1;
  }
  return result;
}

std::string cleaned(std::string_view text) { return printable_line(trimmed(text, kPadding)); }

bool contains_ignoring_case(std::string_view text, std::string_view part) {
  return part.empty() || std::search(text.begin(), text.end(), part.begin(), part.end(), [](char a, char b) {
                           return lower_case(a) == lower_case(b);
                         }) != text.end();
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
