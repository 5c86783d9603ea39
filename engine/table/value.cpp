#include "engine/table/value.h"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "engine/table/calendar.h"

namespace clscope {
namespace {

// Room for 39 digits, a point and a sign, or for a timestamp.
using Letters = std::array<char, 48>;

// Writes the last `count` digits of `number` so that they end at `end`.
char* put_digits(char* end, auto& number, int count) {
  for (; count > 0; --count, number /= 10) *--end = static_cast<char>('0' + number % 10);
  return end;
}

template <class Unsigned>
void append_digits(std::string& text, Unsigned digits, int scale, bool negative) {
  Letters letters;
  char* end = letters.begin();
  if (negative) *end++ = '-';
  std::array<char, kMaxScale> fraction;
  put_digits(fraction.data() + scale, digits, scale);
  end = fmt::format_to(end, FMT_COMPILE("{}"), digits);
  if (scale > 0) {
    *end++ = '.';
    end = std::copy_n(fraction.data(), scale, end);
  }
  text.append(letters.begin(), end - letters.begin());
}

void append_decimal(std::string& text, const Decimal& number) {
  const bool negative = number.digits < 0;
  const UInt128 digits = negative ? -static_cast<UInt128>(number.digits) : number.digits;
  if (digits >> 64 != 0) return append_digits(text, digits, number.scale, negative);
  append_digits(text, static_cast<std::uint64_t>(digits), number.scale, negative);
}

void append_float(std::string& text, double number) {
  if (!std::isfinite(number)) {
    text += std::isnan(number) ? "NaN" : (number < 0 ? "-Infinity" : "Infinity");
    return;
  }
  Letters letters;
  char* end = fmt::format_to(letters.data(), FMT_COMPILE("{}"), number);
  text.append(letters.data(), end - letters.data());
  if (std::none_of(letters.data(), end, [](char c) { return c == '.' || c == 'e'; })) text += ".0";
}

void append_field(std::string& text, char before, std::uint64_t number, int digits) {
  Letters letters;
  char* first = put_digits(letters.end(), number, digits);
  *--first = before;
  text.append(first, digits + 1);
}

void append_date(std::string& text, std::int64_t days) {
  const CivilDate date = civil_date(days);
  Letters year;
  text.append(year.data(), fmt::format_to(year.data(), FMT_COMPILE("{:04}"), date.year) - year.data());
  append_field(text, '-', date.month, 2);
  append_field(text, '-', date.day, 2);
}

void append_timestamp(std::string& text, const Timestamp& time) {
  const std::int64_t days = floor_divide(time.microseconds, kMicrosecondsPerDay);
  const std::int64_t in_day = time.microseconds - days * kMicrosecondsPerDay;
  const std::int64_t seconds = in_day / 1'000'000;
  append_date(text, days);
  append_field(text, 'T', seconds / 3600, 2);
  append_field(text, ':', seconds / 60 % 60, 2);
  append_field(text, ':', seconds % 60, 2);
  if (const std::int64_t fraction = in_day % 1'000'000 * 1000 + time.nanoseconds; fraction != 0) {
    append_field(text, '.', fraction, 9);
    text.resize(text.find_last_not_of('0') + 1);
  }
}

double decimal_to_double(const Decimal& number) {
  constexpr Int128 kExact = Int128{1} << 53;
  if (number.scale == 0) return static_cast<double>(number.digits);
  if (number.digits > -kExact && number.digits < kExact && number.scale <= 22) {
    return static_cast<double>(static_cast<std::int64_t>(number.digits)) /
           static_cast<double>(power_of_ten(number.scale));
  }
  const std::string text = to_text(number);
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
  if (const auto* date = std::get_if<Date>(&value)) return Int128{date->days} * kMicrosecondsPerDay * 1000;
  return std::get<Timestamp>(value).in_nanoseconds();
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

void append_text(std::string& text, const Value& value) {
  if (const auto* number = std::get_if<Decimal>(&value)) return append_decimal(text, *number);
  if (const auto* number = std::get_if<double>(&value)) return append_float(text, *number);
  if (const auto* date = std::get_if<Date>(&value)) return append_date(text, date->days);
  if (const auto* time = std::get_if<Timestamp>(&value)) return append_timestamp(text, *time);
  if (const auto* own = std::get_if<std::string>(&value)) {
    text += *own;
  } else {
    text += is_null(value) ? "NULL" : (std::get<bool>(value) ? "true" : "false");
  }
}

std::string to_text(const Value& value) {
  std::string text;
  append_text(text, value);
  return text;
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
