// What the first pass of encoding learns of a column's ordinals, and the codes that follow from it.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <span>

#include "engine/table/column.h"

namespace clscope {

// Divides by a number that leaves no remainder, with a shift and a multiplication.
class ExactDivisor {
 public:
  explicit ExactDivisor(std::uint64_t divisor);
  std::uint64_t quotient(std::uint64_t dividend) const { return (dividend >> shift_) * inverse_; }
  bool divides(std::uint64_t dividend) const { return std::rotr(dividend * inverse_, shift_) <= limit_; }

 private:
  int shift_;
  std::uint64_t inverse_;  // of the divisor's odd part, modulo 2^64
  std::uint64_t limit_;
};

struct OrdinalRange {
  std::int64_t low = std::numeric_limits<std::int64_t>::max();
  std::int64_t high = std::numeric_limits<std::int64_t>::min();
  std::uint64_t nulls = 0;
  std::uint64_t step = 0;  // divides every difference; 0 while there is none

  // Floats only, as ordinals.
  std::int64_t finite_low = std::numeric_limits<std::int64_t>::max();
  std::int64_t finite_high = std::numeric_limits<std::int64_t>::min();
  std::int64_t least_magnitude = std::numeric_limits<std::int64_t>::max();

  bool empty() const { return low > high; }

  // The range of `values`, none of which is NULL.
  static OrdinalRange of(Type type, std::span<const std::int64_t> values);
  void merge(Type type, const OrdinalRange& other);

  // Sets the column's NULL count, base, step, widths and positions; `offset` is added to its base.
  void describe(Column& column, Int128 offset) const;
};

}  // namespace clscope
