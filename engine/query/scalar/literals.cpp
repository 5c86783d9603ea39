#include "engine/query/scalar/literals.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "engine/query/scalar/big_number.h"
#include "engine/query/scalar/text.h"
#include "engine/table/calendar.h"
#include "engine/table/time_text.h"
#include "engine/text/ascii.h"

namespace clscope::query {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::int64_t kSecond = 1'000'000;

// Takes pieces off the front of a text.
struct Scanner {
  std::string_view rest;

  std::string_view run(std::string_view characters) {
    const std::string_view taken = rest.substr(0, rest.find_first_not_of(characters));
    rest.remove_prefix(taken.size());
    return taken;
  }
  bool skip(std::string_view one_of) {
    if (rest.empty() || one_of.find(rest[0]) == std::string_view::npos) return false;
    rest.remove_prefix(1);
    return true;
  }
  // -1 unless there are from `fewest` to `most` digits.
  int number(std::size_t fewest, std::size_t most) {
    const std::string_view digits = run(kDigits);
    int value = -1;
    if (digits.size() >= fewest && digits.size() <= most)
      std::from_chars(digits.begin(), digits.end(), value);
    return value;
  }
};

std::optional<Decimal> parse_decimal(std::string_view text) {
  Scanner scanner{text};
  const bool negative = scanner.skip("-");
  const std::string_view whole = scanner.run(kDigits);
  const std::string_view fraction = scanner.skip(".") ? scanner.run(kDigits) : "";
  if (!scanner.rest.empty() || whole.size() + fraction.size() == 0 || fraction.size() > kMaxScale) {
    return std::nullopt;
  }
  Int128 digits = 0;
  for (const std::string_view part : {whole, fraction}) {
    for (const char digit : part) {
      if (__builtin_mul_overflow(digits, 10, &digits) ||
          __builtin_add_overflow(digits, digit - '0', &digits)) {
        return std::nullopt;
      }
    }
  }
  return Decimal{negative ? -digits : digits, static_cast<int>(fraction.size())};
}

// Past every ordinal in use, with room left to step by one.
Range beyond(int sign) { return sign < 0 ? Range{kLowest + 1, kLowest} : Range{kHighest, kHighest - 1}; }

// H:MM[:SS[.fffffffff]] in nanoseconds
std::optional<std::int64_t> scan_time(Scanner& scanner, int most_hours) {
  const int hours = scanner.number(1, 6);
  const int minutes = scanner.skip(":") ? scanner.number(1, 2) : -1;
  const int seconds = scanner.skip(":") ? scanner.number(1, 2) : 0;
  if (hours < 0 || hours > most_hours || minutes < 0 || minutes > 59 || seconds < 0 || seconds > 59) {
    return std::nullopt;
  }
  std::int64_t time = ((hours * std::int64_t{60} + minutes) * 60 + seconds) * kSecond * 1000;
  std::int64_t unit = kSecond * 1000;
  for (const char digit : scanner.skip(".") ? scanner.run(kDigits) : "") time += (digit - '0') * (unit /= 10);
  return time;
}

bool add_to_interval(Interval& interval, const Decimal& count, const std::string& unit) {
  constexpr std::array<std::pair<std::string_view, int>, 5> kMonths{
      {{"month", 1}, {"quarter", 3}, {"year", 12}, {"decade", 120}, {"century", 1200}}};
  if (count.digits > power_of_ten(20) || count.digits < -power_of_ten(20)) return false;
  const Int128 one = power_of_ten(count.scale);
  if (const auto length = unit_microseconds(unit)) {
    interval.microseconds += count.digits * *length / one;
    return true;
  }
  for (const auto& [name, months] : kMonths) {
    if (name != unit) continue;
    interval.months += count.digits * months / one;
    return count.digits * months % one == 0;
  }
  return false;
}

}  // namespace

std::optional<Value> parse_number(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  if (const auto exact = parse_decimal(text)) return *exact;
  double number = 0;
  const auto [end, error] = fast_float::from_chars(text.begin(), text.end(), number);
  if (error == std::errc::invalid_argument || end != text.end()) return std::nullopt;
  return number;
}

Range ordinals_at(const Decimal& number, int scale) {
  if (scale < number.scale) {
    const Int128 unit = power_of_ten(number.scale - scale);
    return {-floor_divide(-number.digits, unit), floor_divide(number.digits, unit)};
  }
  Int128 digits = 0;
  if (__builtin_mul_overflow(number.digits, power_of_ten(scale - number.scale), &digits)) {
    return beyond(number.digits < 0 ? -1 : 1);
  }
  return {digits, digits};
}

Range ordinals_at(std::string_view number, int scale) {
  Scanner scanner{trimmed(number)};
  const int sign = scanner.skip("-") ? -1 : 1;
  scanner.skip("+");
  std::string digits(scanner.run(kDigits));
  const std::string_view fraction = scanner.skip(".") ? scanner.run(kDigits) : "";
  digits += fraction;
  if (digits.empty()) return beyond(sign);  // an infinity or NaN
  long exponent = 0;
  if (scanner.skip("eE")) {
    const bool negative = scanner.skip("-");
    scanner.skip("+");
    const long limit = static_cast<long>(digits.size()) + 100;  // from where on the result is the same
    for (const char digit : scanner.run(kDigits)) exponent = std::min(exponent * 10 + digit - '0', limit);
    if (negative) exponent = -exponent;
  }
  exponent += scale - static_cast<long>(fraction.size());
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, std::abs(exponent));
  mpz_class low = sign * mpz_class(digits, 10);
  if (exponent >= 0) low *= power;
  mpz_class high = low;
  if (exponent < 0) {
    mpz_cdiv_q(low.get_mpz_t(), low.get_mpz_t(), power.get_mpz_t());
    mpz_fdiv_q(high.get_mpz_t(), high.get_mpz_t(), power.get_mpz_t());
  }
  const auto ends = std::pair(from_big(low), from_big(high));
  return ends.first && ends.second ? Range{*ends.first, *ends.second} : beyond(sign);
}

std::optional<bool> parse_boolean(std::string_view text) {
  const std::string word = lower_case(trimmed(text));
  if (word == "true" || word == "t" || word == "yes" || word == "y" || word == "1") return true;
  if (word == "false" || word == "f" || word == "no" || word == "n" || word == "0") return false;
  return std::nullopt;
}

std::optional<Timestamp> parse_timestamp(std::string_view text) {
  // A file has other rows to settle the order of day and month; a literal must start with its year.
  text = trimmed(text);
  if (text.find_first_not_of(kDigits) != 4 || (text[4] != '-' && text[4] != '/')) return std::nullopt;
  const ParsedTime time = parse_time(text, {});
  if (time.traits == trait::kMisfit) return std::nullopt;
  return Timestamp{time.microseconds, time.nanoseconds, time.nanoseconds == 0 ? 0 : kNanosecondScale};
}

std::optional<Interval> parse_interval(std::string_view text) {
  const std::string lower = lower_case(trimmed(text));
  Scanner scanner{lower};
  Interval interval;
  do {
    const int sign = scanner.skip("-") ? -1 : 1;
    scanner.skip("+");
    if (Scanner clock = scanner; const auto time = scan_time(clock, 999'999)) {
      interval.microseconds += Int128{sign} * (*time / 1000);
      scanner = clock;
    } else {
      const auto count = parse_decimal(scanner.run("0123456789."));
      scanner.run(" ");
      const std::string unit = unit_name(scanner.run("abcdefghijklmnopqrstuvwxyz"));
      if (!count || !add_to_interval(interval, {sign * count->digits, count->scale}, unit))
        return std::nullopt;
    }
    scanner.run(" ");
  } while (!scanner.rest.empty());
  return interval;
}

std::string unit_name(std::string_view written) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 13> kShort{{{"y", "year"},
                                                                                  {"yr", "year"},
                                                                                  {"mon", "month"},
                                                                                  {"w", "week"},
                                                                                  {"d", "day"},
                                                                                  {"h", "hour"},
                                                                                  {"hr", "hour"},
                                                                                  {"min", "minute"},
                                                                                  {"s", "second"},
                                                                                  {"sec", "second"},
                                                                                  {"ms", "millisecond"},
                                                                                  {"us", "microsecond"},
                                                                                  {"centurie", "century"}}};
  std::string name = lower_case(written);
  if (name.size() > 2 && name.ends_with('s')) name.pop_back();
  for (const auto& [abbreviation, full] : kShort) {
    if (name == abbreviation) return std::string(full);
  }
  return name;
}

std::optional<std::int64_t> unit_microseconds(std::string_view unit) {
  constexpr std::array<std::pair<std::string_view, std::int64_t>, 7> kUnits{
      {{"microsecond", 1},
       {"millisecond", 1000},
       {"second", kSecond},
       {"minute", 60 * kSecond},
       {"hour", 3600 * kSecond},
       {"day", kMicrosecondsPerDay},
       {"week", 7 * kMicrosecondsPerDay}}};
  for (const auto& [name, length] : kUnits) {
    if (name == unit) return length;
  }
  return std::nullopt;
}

}  // namespace clscope::query
