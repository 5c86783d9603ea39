// A column's type, and the order-preserving map between its values and its codes.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "engine/table/dictionary.h"
#include "engine/table/value.h"

namespace clscope {

// The least and the greatest of some codes. Where there are none, low > high.
struct Zone {
  std::uint64_t low = 0;
  std::uint64_t high = 0;
};

// Every value has an ordinal, an integer that sorts as the value does: a number's digits at the
// column's scale, 0 or 1, days, microseconds or nanoseconds, a text's place in the dictionary, or
// float_ordinal(). Its code is (ordinal - base) / step, or its place among `wide_ordinals`.
//
// Where a code's leading bits say little, `position_bits` further planes stand in front of it:
// - A column with outliers or a long tail has its values' positions on a Scale, and `position_codes`.
// - Any other float column has floor(value / 2^position_exponent) - position_base, where -Infinity
//   takes the least finite value's position, and Infinity and NaN the greatest's.
struct Column {
  std::string name;
  Type type = Type::Integer;
  int scale = 0;
  std::shared_ptr<const Dictionary> dictionary;  // text only
  bool composed = false;                         // its texts went through composed_accents()
  bool single = false;                           // its floats came with 32 bits or fewer
  std::string unit;                              // of its numbers, such as "ms"; often empty
  std::uint64_t nulls = 0;
  // Queries take -0.0 for 0, but a kernel's buffer must get its sign. These rows rise.
  std::shared_ptr<const std::vector<std::uint64_t>> negative_zeros;

  Int128 base = 0;  // the least ordinal
  std::uint64_t step = 1;
  std::uint64_t max_code = 0;
  int code_bits = 0;
  std::shared_ptr<const std::vector<Int128>>
      wide_ordinals;  // rising; for numbers that span more than 64 bits

  int position_bits = 0;
  std::shared_ptr<const std::vector<Zone>> position_codes;  // the codes found at each position
  int position_exponent = 0;
  std::int64_t position_base = 0;
  double finite_min = 0;
  double finite_max = 0;
  double least_magnitude = 0;  // of the finite values other than zero; 0 if there is none

  // In each chunk: bits() planes from `first_plane` on, most significant first; then, if the column
  // has NULLs, a plane that is 1 where there is a value. A NULL's code is 0.
  std::uint32_t first_plane = 0;

  int bits() const { return position_bits + code_bits; }
  std::uint32_t present_plane() const { return first_plane + bits(); }
  std::uint32_t planes() const { return bits() + (nulls > 0 ? 1 : 0); }
  Int128 ordinal(std::uint64_t code) const {
    return wide_ordinals ? (*wide_ordinals)[code] : base + Int128{code} * step;
  }
  // The number of codes whose ordinal is less than this one.
  UInt128 codes_below(Int128 ordinal) const;
  bool has_fixed_point_positions() const { return type == Type::Float && !position_codes; }
  Value value(std::uint64_t code) const;
  std::uint64_t position(double value) const;  // a fixed-point one
};

// Sorts as SQL sorts doubles: -0.0 is 0.0, and every NaN is one value above Infinity.
inline std::int64_t float_ordinal(double value) {
  if (std::isnan(value)) return 0x7ff8'0000'0000'0000;
  const auto magnitude = std::bit_cast<std::int64_t>(std::fabs(value));
  return value < 0 ? -magnitude : magnitude;
}

inline double float_of_ordinal(std::int64_t ordinal) {
  return ordinal < 0 ? -std::bit_cast<double>(-ordinal) : std::bit_cast<double>(ordinal);
}

// The value of `type` with that ordinal.
Value value_of_ordinal(Int128 ordinal, Type type, int scale, const Dictionary* dictionary);

}  // namespace clscope
