// Reads numbers as people write them: 1,234.5, 1.234,5, -.18, 1e-3, $12, 7 %, (3.50).
#pragma once

#include <cstdint>
#include <string_view>

#include "engine/import/ascii.h"
#include "engine/import/cells/traits.h"

namespace clscope {

constexpr int kExactDigits = 18;

struct ParsedNumber {
  Traits traits = trait::kMisfit;
  int scale = 0;
  int whole_digits = 0;      // before the mark, without leading zeros
  std::uint64_t digits = 0;  // of the magnitude; unusable with kOnlyFloat or kPastUint64
};

// `nearest`, if given, receives the nearest double.
ParsedNumber parse_number(std::string_view text, char decimal_mark, double* nearest = nullptr);

// The same for the commonest spelling, [-]digits[.digits], and a misfit for every other. `text` is not empty.
inline ParsedNumber parse_plain_number(std::string_view text, char decimal_mark) {
  constexpr std::size_t kLongest = 15;
  const bool negative = text[0] == '-';
  const char* const start = text.data() + (negative ? 1 : 0);
  const char* const end = text.data() + text.size();
  if (static_cast<std::size_t>(end - start) > kLongest) return {};
  std::uint64_t digits = 0;
  const char* at = start;
  for (; at < end && is_digit(*at); ++at) digits = digits * 10 + (*at - '0');
  const auto whole = static_cast<int>(at - start);
  if (whole == 0 || (*start == '0' && whole > 1)) return {};
  ParsedNumber number{trait::kNoUnit, 0, *start == '0' ? 0 : whole};
  if (at < end) {
    if (*at++ != decimal_mark || at == end) return {};
    number.traits |= trait::kFraction | trait::kDepends;
    number.scale = static_cast<int>(end - at);
    for (; at < end && is_digit(*at); ++at) digits = digits * 10 + (*at - '0');
    if (at < end) return {};
  }
  if (negative && digits != 0) number.traits |= trait::kNegative;
  number.digits = digits;
  return number;
}

}  // namespace clscope
