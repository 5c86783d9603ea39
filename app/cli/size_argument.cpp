#include "app/cli/size_argument.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "app/cli/command.h"
#include "engine/text/ascii.h"

namespace clscope::cli {

std::uint64_t parse_size(const std::string& text, std::string_view flag) {
  double number = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), number);
  std::string unit = lower_case(end);
  std::erase(unit, ' ');
  if (unit.ends_with('b')) unit.resize(unit.size() - (unit.size() == 3 && unit[1] == 'i' ? 2 : 1));
  const std::size_t power = unit.empty() ? 0 : std::string_view(" kmgt").find(unit);
  const bool readable = status == std::errc() && unit.size() <= 1 && power != std::string_view::npos;
  const double bytes = readable ? std::ldexp(number, static_cast<int>(10 * power)) : 0;
  if (!(bytes >= 1 && bytes < 1e18)) {
    throw UsageError(fmt::format("{} takes a size such as 512M or 4G, not \"{}\"", flag, text));
  }
  return static_cast<std::uint64_t>(bytes);
}

}  // namespace clscope::cli
