// A float's fixed-point position, worked out in integers so that nothing rounds or underflows.
#pragma once

#include <algorithm>
#include <cstdint>

#include "engine/table/column.h"

namespace clscope {

constexpr int kMantissaBits = 52;

// The exponent of the last mantissa bit of the double whose ordinal is `magnitude` (not negative).
inline int last_bit_exponent(std::int64_t magnitude) {
  return std::max(static_cast<int>(magnitude >> kMantissaBits), 1) - 1075;
}

// floor(value / 2^exponent) for a finite value's ordinal; `exponent` is at least its last_bit_exponent.
inline std::int64_t floor_in_units(std::int64_t ordinal, int exponent) {
  constexpr std::int64_t kHiddenBit = std::int64_t{1} << kMantissaBits;
  const std::int64_t magnitude = ordinal < 0 ? -ordinal : ordinal;
  const std::int64_t mantissa = (magnitude & (kHiddenBit - 1)) | (magnitude >= kHiddenBit ? kHiddenBit : 0);
  return (ordinal < 0 ? -mantissa : mantissa) >> std::min(exponent - last_bit_exponent(magnitude), 63);
}

// Column::position() over ordinals, for a column with position bits.
class FloatPosition {
 public:
  explicit FloatPosition(const Column& column)
      : low_(float_ordinal(column.finite_min)),
        high_(float_ordinal(column.finite_max)),
        base_(column.position_base),
        exponent_(column.position_exponent) {}

  std::uint64_t operator()(std::int64_t ordinal) const {
    return floor_in_units(std::clamp(ordinal, low_, high_), exponent_) - base_;
  }

 private:
  std::int64_t low_;
  std::int64_t high_;
  std::int64_t base_;
  int exponent_;
};

}  // namespace clscope
