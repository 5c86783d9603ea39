// Reads numbers as people write them: 1,234.5, 1.234,5, -.18, 1e-3, $12, 7 %, (3.50).
#pragma once

#include <cstdint>
#include <string_view>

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

}  // namespace clscope
