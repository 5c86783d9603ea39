// Reads numbers as people and tools write them: 1,234.5, 1.234,5, -.18, 1e-3, $12, 7 %, (3.50), 0xff, 980
// MiB.
#pragma once

#include <cstdint>
#include <string_view>

#include "engine/table/cell_traits.h"
#include "engine/table/value.h"

namespace clscope {

constexpr int kExactDigits = 18;
constexpr std::size_t kDoubleDigits = 17;  // tell any two doubles apart

struct MeasurementUnit;

struct ParsedNumber {
  Traits traits = trait::kMisfit;
  int scale = 0;
  int whole_digits = 0;                   // before the mark, without leading zeros
  std::uint64_t digits = 0;               // of the magnitude; unusable with kOnlyFloat or kPastUint64
  const MeasurementUnit* unit = nullptr;  // with kMeasured
};

// "%" or "$" for the traits of numbers that have just that sign; else empty.
std::string_view sign_of(Traits traits);

// With all of its up to 38 digits; or as the nearest double if it has more, an exponent, or is not finite.
// NULL for what is no number.
Value parse_long_number(std::string_view text, char decimal_mark);

// `nearest`, if given, receives the nearest double.
ParsedNumber parse_number(std::string_view text, char decimal_mark, double* nearest = nullptr);

}  // namespace clscope
