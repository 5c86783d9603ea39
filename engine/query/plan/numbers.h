// Arithmetic in a row program. Every number carries the range that it can have, which decides between 64
// and 128 bits and shows where an overflow must be looked for.
#pragma once

#include <cfloat>

#include "engine/query/plan/row_program.h"

namespace clscope::query {

constexpr std::size_t kComparedRanges = 4;  // more than these are searched

struct Number {
  Slot low = kNone;
  Slot high = kNone;  // set just when the range does not fit 64 bits
  Range range{0, 0};  // of ordinals; it holds for NULLs and failed rows too

  // Of a float: limits on the magnitude of its finite values other than zero.
  double least = DBL_MAX;
  double greatest = 0;

  bool is_wide() const { return high != kNone; }
  bool is_finite_float() const;
  bool same_as(const Number& other) const { return low == other.low && high == other.high; }
};

// Ordinals of any type can be compared and chosen; the rest is for exact numbers. Where a result may pass
// 128 bits, `*overflow` becomes the condition that it did.
class Numbers {
 public:
  explicit Numbers(ProgramBuilder& program) : program_(program) {}

  Number constant(Int128 value);
  // `slot` read as an unsigned number of at most `greatest`.
  Number unsigned_number(Slot slot, std::uint64_t greatest);
  // The same number, known to lie in `range`.
  Number restricted(Number number, Range range);
  Slot high_half(const Number& number);

  Number add(const Number& a, const Number& b, Slot* overflow = nullptr);
  Number subtract(const Number& a, const Number& b, Slot* overflow = nullptr);
  Number multiply(const Number& a, const Number& b, Slot* overflow = nullptr);
  Number negate(const Number& a) { return subtract(constant(0), a); }
  Number absolute(const Number& a);
  Number floor_divide(const Number& a, const Number& positive);
  Number round_divide(const Number& a, Int128 even_divisor);
  // With the sign of `a`, and 0 where `b` is.
  Number remainder(const Number& a, const Number& b);

  Slot less(const Number& a, const Number& b);
  Slot equal(const Number& a, const Number& b);
  Slot within(const Number& a, const Ranges& ranges);
  Number choose(Slot condition, const Number& a, const Number& b);
  Number least(const Number& a, const Number& b);
  Number greatest(const Number& a, const Number& b);

 private:
  Slot op(Operation operation, Slot a, Slot b, Slot c = kNone) {
    return program_.operation(operation, a, b, c);
  }
  Number sum(const Number& a, const Number& b, bool subtracts, Slot* overflow);
  Number extreme(const Number& a, const Number& b, bool greatest);

  ProgramBuilder& program_;
};

bool fits_64_bits(const Range& range);

}  // namespace clscope::query
