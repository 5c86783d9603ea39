#include "engine/import/workbook/sheet_numbers.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "engine/table/value.h"
#include "engine/text/ascii.h"

namespace clscope {

NumberStyle style_of_format(int id, std::string_view code) {
  const auto within = [id](int low, int high) { return id >= low && id <= high; };
  if (code.empty()) {
    if (within(18, 21) || within(32, 33) || within(45, 47)) return NumberStyle::Time;
    return within(14, 22) || within(27, 36) || within(50, 58) ? NumberStyle::Date : NumberStyle::Number;
  }
  // Literal text stands in quotes or after a backslash, and colours and locales in brackets.
  std::string letters;
  for (std::size_t at = 0; at < code.size(); ++at) {
    const char c = lower_case(code[at]);
    if (c == '[' && is_one_of(code.substr(at + 1, 2), {"h]", "hh", "m]", "mm", "s]", "ss"})) letters += 'h';
    if (c == '"' || c == '[') at = std::min(code.find(c == '"' ? '"' : ']', at + 1), code.size());
    if (c == '\\' || c == '_' || c == '*') ++at;
    letters += c;
  }
  if (letters.find_first_of("yd") != std::string::npos) return NumberStyle::Date;
  if (letters.find_first_of("hs") != std::string::npos) return NumberStyle::Time;
  return letters.find("mmm") != std::string::npos ? NumberStyle::Date : NumberStyle::Number;
}

std::string number_as_text(std::string_view stored, NumberStyle style, bool counts_from_1904) {
  constexpr std::int64_t kMillisecondsPerDay = 86'400'000;
  constexpr double kDayOf9999 = 2'957'000;
  double number = 0;
  const auto [end, error] = std::from_chars(stored.begin(), stored.end(), number);
  if (error != std::errc{} || end != stored.end()) return std::string(stored);
  if (style == NumberStyle::Number || !(number >= 0 && number < kDayOf9999)) {
    // Excel stores 0.1 as 0.10000000000000001, and other programs store integers that no double holds.
    return stored.find_first_of(".eE") == std::string_view::npos ? std::string(stored)
                                                                 : fmt::format("{}", number);
  }
  const std::int64_t milliseconds = std::llround(number * kMillisecondsPerDay);
  if (style == NumberStyle::Time) {
    const std::int64_t seconds = milliseconds / 1000;
    return fmt::format("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60) +
           (milliseconds % 1000 != 0 ? fmt::format(".{:03}", milliseconds % 1000) : "");
  }
  // Excel counts a 29 February 1900, which there was not.
  const std::int64_t day_of_1970 = counts_from_1904 ? 24'107 : number < 61 ? 25'568 : 25'569;
  if (milliseconds % kMillisecondsPerDay == 0)
    return to_text(Date{milliseconds / kMillisecondsPerDay - day_of_1970});
  return to_text(Timestamp{(milliseconds - day_of_1970 * kMillisecondsPerDay) * 1000});
}

}  // namespace clscope
