// Drivers pad their strings with NULs and blanks.
#pragma once

#include <string>
#include <string_view>

namespace clscope {

inline std::string trim_driver_text(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text = text.substr(0, text.find('\0'));
  const std::size_t first = text.find_first_not_of(kBlanks);
  if (first == std::string_view::npos) return {};
  return std::string(text.substr(first, text.find_last_not_of(kBlanks) - first + 1));
}

}  // namespace clscope
