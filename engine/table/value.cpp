#include "engine/table/value.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "engine/table/calendar.h"

namespace clscope {
namespace {

std::string decimal_text(const Decimal& number) {
  const auto digits = static_cast<UInt128>(number.digits);
  std::string text = fmt::to_string(number.digits < 0 ? -digits : digits);
  if (const auto scale = static_cast<std::size_t>(number.scale); scale > 0) {
    if (text.size() <= scale) text.insert(0, scale + 1 - text.size(), '0');
    text.insert(text.size() - scale, 1, '.');
  }
  return number.digits < 0 ? '-' + text : text;
}

std::string float_text(double number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number < 0 ? "-Infinity" : "Infinity";
  std::string text = fmt::format("{}", number);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return text;
}

std::string date_text(std::int64_t days) {
  const CivilDate date = civil_date(days);
  return fmt::format("{:04}-{:02}-{:02}", date.year, date.month, date.day);
}

std::string timestamp_text(std::int64_t microseconds) {
  const std::int64_t days = floor_divide(microseconds, kMicrosecondsPerDay);
  const std::int64_t in_day = microseconds - days * kMicrosecondsPerDay;
  const std::int64_t seconds = in_day / 1'000'000;
  std::string text =
      fmt::format("{}T{:02}:{:02}:{:02}", date_text(days), seconds / 3600, seconds / 60 % 60, seconds % 60);
  if (const std::int64_t fraction = in_day % 1'000'000; fraction != 0) {
    text += fmt::format(".{:06}", fraction);
    text.erase(text.find_last_not_of('0') + 1);
  }
  return text;
}

double decimal_to_double(const Decimal& number) {
  constexpr Int128 kExact = Int128{1} << 53;
  if (number.scale == 0) return static_cast<double>(number.digits);
  if (number.digits > -kExact && number.digits < kExact && number.scale <= 22) {
    return static_cast<double>(static_cast<std::int64_t>(number.digits)) /
           static_cast<double>(power_of_ten(number.scale));
  }
  const std::string text = decimal_text(number);
  double result = 0;
  std::from_chars(text.data(), text.data() + text.size(), result);
  return result;
}

template <class T>
std::weak_ordering order(const T& left, const T& right) {
  if (left < right) return std::weak_ordering::less;
  return right < left ? std::weak_ordering::greater : std::weak_ordering::equivalent;
}

std::weak_ordering compare_decimals(const Decimal& left, const Decimal& right) {
  if (left.scale == right.scale) return order(left.digits, right.digits);
  const int scale = std::max(left.scale, right.scale);
  Int128 a = 0;
  Int128 b = 0;
  // Only one side grows, and if it overflows, its sign decides.
  if (__builtin_mul_overflow(left.digits, power_of_ten(scale - left.scale), &a))
    return order(left.digits, Int128{0});
  if (__builtin_mul_overflow(right.digits, power_of_ten(scale - right.scale), &b))
    return order(Int128{0}, right.digits);
  return order(a, b);
}

Int128 instant(const Value& value) {
  if (const auto* date = std::get_if<Date>(&value)) return Int128{date->days} * kMicrosecondsPerDay;
  return std::get<Timestamp>(value).microseconds;
}

}  // namespace

std::string_view type_name(Type type) {
  constexpr std::array<std::string_view, 7> kNames{"integer", "decimal",   "float", "boolean",
                                                   "date",    "timestamp", "text"};
  return kNames.at(static_cast<std::size_t>(type));
}

Int128 power_of_ten(int exponent) {
  static constexpr auto kPowers = [] {
    std::array<Int128, kMaxScale + 1> powers{1};
    for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
    return powers;
  }();
  return kPowers.at(exponent);
}

std::string to_text(const Value& value) {
  if (const auto* number = std::get_if<Decimal>(&value)) return decimal_text(*number);
  if (const auto* number = std::get_if<double>(&value)) return float_text(*number);
  if (const auto* truth = std::get_if<bool>(&value)) return *truth ? "true" : "false";
  if (const auto* date = std::get_if<Date>(&value)) return date_text(date->days);
  if (const auto* time = std::get_if<Timestamp>(&value)) return timestamp_text(time->microseconds);
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  return "NULL";
}

double to_double(const Value& value) {
  if (const auto* number = std::get_if<Decimal>(&value)) return decimal_to_double(*number);
  if (const auto* number = std::get_if<double>(&value)) return *number;
  if (const auto* truth = std::get_if<bool>(&value)) return *truth ? 1 : 0;
  if (const auto* date = std::get_if<Date>(&value)) return static_cast<double>(date->days);
  if (const auto* time = std::get_if<Timestamp>(&value)) return static_cast<double>(time->microseconds);
  return std::numeric_limits<double>::quiet_NaN();
}

std::weak_ordering compare(const Value& left, const Value& right) {
  if (is_null(left) || is_null(right)) return order(is_null(left), is_null(right));
  if (std::holds_alternative<Decimal>(left) && std::holds_alternative<Decimal>(right)) {
    return compare_decimals(std::get<Decimal>(left), std::get<Decimal>(right));
  }
  if (const auto* text = std::get_if<std::string>(&left)) return *text <=> std::get<std::string>(right);
  if (std::holds_alternative<Date>(left) || std::holds_alternative<Timestamp>(left)) {
    return order(instant(left), instant(right));
  }
  const double a = to_double(left);
  const double b = to_double(right);
  return std::isnan(a) || std::isnan(b) ? order(std::isnan(a), std::isnan(b)) : order(a, b);
}

}  // namespace clscope
