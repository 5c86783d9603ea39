#include "engine/text/units.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <span>

namespace clscope {
namespace {

// Three significant digits without trailing zeros, and never an exponent.
std::string short_number(double value) {
  const double size = std::abs(value);
  const int decimals = size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2;
  std::string text = fmt::format("{:.{}f}", value, decimals);
  if (decimals == 0) return text;
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

std::string scaled(double value, double step, std::span<const std::string_view> prefixes,
                   std::string_view unit) {
  if (!std::isfinite(value)) return "unknown";
  std::size_t prefix = 0;
  for (; prefix + 1 < prefixes.size() && std::round(std::abs(value)) >= step; ++prefix) value /= step;
  return fmt::format("{} {}{}", short_number(value), prefixes[prefix], unit);
}

}  // namespace

std::string format_bytes(std::uint64_t bytes) {
  constexpr std::array<std::string_view, 7> kPrefixes{"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};
  return scaled(static_cast<double>(bytes), 1024, kPrefixes, "B");
}

std::string format_milliseconds(double time) {
  if (time == 0) return "0 ms";
  if (std::isfinite(time) && time >= 120'000) {
    const long long seconds = std::llround(time / 1000);
    if (seconds >= 7200) return fmt::format("{} h {} min", seconds / 3600, seconds / 60 % 60);
    return fmt::format("{} min {} s", seconds / 60, seconds % 60);
  }
  constexpr std::array<std::string_view, 4> kPrefixes{"n", "µ", "m", ""};
  return scaled(time * 1e6, 1000, kPrefixes, "s");
}

std::string format_count(std::uint64_t count) {
  std::string text = std::to_string(count);
  for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
  return text;
}

std::string format_count(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

std::string format_share(double fraction) {
  if (!std::isfinite(fraction)) return "unknown";
  if (fraction > 0 && fraction < 0.0001) return "<0.01%";
  if (fraction < 1 && fraction > 0.999) return ">99.9%";
  return short_number(fraction * 100) + "%";
}

std::string format_rate(double value, std::string_view unit) {
  constexpr std::array<std::string_view, 7> kPrefixes{"", "k", "M", "G", "T", "P", "E"};
  return scaled(value, 1000, kPrefixes, unit);
}

std::string with_unit(const std::string& name, const std::string& unit) {
  const bool says_unit = name == unit || name.find('[' + unit + ']') != std::string::npos ||
                         name.find('(' + unit + ')') != std::string::npos;
  return unit.empty() || says_unit ? name : name + " (" + unit + ')';
}

}  // namespace clscope
