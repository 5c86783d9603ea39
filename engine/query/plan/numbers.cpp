#include "engine/query/plan/numbers.h"

#include <algorithm>
#include <limits>

#include "engine/table/calendar.h"

namespace clscope::query {
namespace {

// The range of an operation that is monotone in each operand; nothing if a corner overflows.
template <class Overflows>
std::optional<Range> corners(const Range& a, const Range& b, Overflows overflows) {
  Range result{kHighest, kLowest};
  for (const Int128 x : {a.low, a.high}) {
    for (const Int128 y : {b.low, b.high}) {
      Int128 corner = 0;
      if (overflows(x, y, &corner) || corner < kLowest) return std::nullopt;
      result = {std::min(result.low, corner), std::max(result.high, corner)};
    }
  }
  return result;
}

Number with_magnitudes(Number result, const Number& a, const Number& b) {
  result.least = std::min(a.least, b.least);
  result.greatest = std::max(a.greatest, b.greatest);
  return result;
}

}  // namespace

bool fits_64_bits(const Range& range) { return Range{INT64_MIN, INT64_MAX}.holds(range); }

bool Number::is_finite_float() const {
  const Int128 limit = float_ordinal(DBL_MAX);
  return Range{-limit, limit}.holds(range);
}

Number Numbers::constant(Int128 value) {
  Number number{.low = program_.constant(static_cast<std::int64_t>(value)), .range = {value, value}};
  if (!fits_64_bits(number.range)) number.high = program_.constant(static_cast<std::int64_t>(value >> 64));
  return number;
}

Number Numbers::unsigned_number(Slot slot, std::uint64_t greatest) {
  return {slot, greatest > INT64_MAX ? program_.constant(0) : kNone, {0, greatest}};
}

Number Numbers::restricted(Number number, Range range) {
  number.high = fits_64_bits(range) ? kNone : high_half(number);
  number.range = range;
  return number;
}

Slot Numbers::high_half(const Number& number) {
  if (number.is_wide()) return number.high;
  return number.range.low >= 0 ? program_.constant(0)
                               : op(op_shift_signed, number.low, program_.constant(63));
}

Number Numbers::sum(const Number& a, const Number& b, bool subtracts, Slot* overflow) {
  const auto range = corners(a.range, b.range, [&](Int128 x, Int128 y, Int128* result) {
    return subtracts ? __builtin_sub_overflow(x, y, result) : __builtin_add_overflow(x, y, result);
  });
  const Operation operation = subtracts ? op_subtract : op_add;
  Number result{.low = op(operation, a.low, b.low), .range = range.value_or(Range{})};
  if (fits_64_bits(result.range)) return result;
  const Slot carry = subtracts ? op(op_less_unsigned, a.low, b.low) : op(op_less_unsigned, result.low, a.low);
  result.high = op(operation, op(operation, high_half(a), high_half(b)), carry);
  if (!range && overflow != nullptr) {
    const Slot changed = op(op_bit_xor, high_half(a), result.high);
    const Slot signs = op(op_bit_xor, high_half(b), subtracts ? high_half(a) : result.high);
    const Slot wrapped = op(op_less, op(op_bit_and, changed, signs), program_.constant(0));
    *overflow = program_.either(wrapped, less(result, constant(kLowest)));
  }
  return result;
}

Number Numbers::add(const Number& a, const Number& b, Slot* overflow) { return sum(a, b, false, overflow); }
Number Numbers::subtract(const Number& a, const Number& b, Slot* overflow) {
  return sum(a, b, true, overflow);
}

Number Numbers::multiply(const Number& a, const Number& b, Slot* overflow) {
  const auto range = corners(a.range, b.range, [](Int128 x, Int128 y, Int128* result) {
    return __builtin_mul_overflow(x, y, result);
  });
  Number result{.low = op(op_multiply, a.low, b.low), .range = range.value_or(Range{})};
  if (fits_64_bits(result.range)) return result;
  result.high = op(op_multiply_high, a.low, b.low);
  for (const auto& [x, y] : {std::pair(a, b), std::pair(b, a)}) {
    if (x.is_wide() || x.range.low < 0)
      result.high = op(op_add, result.high, op(op_multiply, high_half(x), y.low));
  }
  if (!range && overflow != nullptr) {
    *overflow = program_.operation(op_wide_product_overflows, a.low, high_half(a), b.low, high_half(b));
  }
  return result;
}

Number Numbers::absolute(const Number& a) {
  if (a.range.low >= 0) return a;
  const Range range{std::max<Int128>(-a.range.high, 0), std::max(-a.range.low, a.range.high)};
  return with_magnitudes(restricted(greatest(a, negate(a)), range), a, a);
}

Number Numbers::floor_divide(const Number& a, const Number& positive) {
  const auto range = corners(a.range, positive.range, [](Int128 x, Int128 y, Int128* result) {
    *result = clscope::floor_divide(x, y);
    return false;
  });
  if (!a.is_wide() && !positive.is_wide())
    return {op(op_floor_divide, a.low, positive.low), kNone, range.value_or(Range{})};
  const auto half = [&](Operation which) {
    return program_.operation(which, a.low, high_half(a), positive.low, high_half(positive));
  };
  return restricted({half(op_wide_divide_low), half(op_wide_divide_high)}, range.value_or(Range{}));
}

Number Numbers::round_divide(const Number& a, Int128 even_divisor) {
  const Number halves = floor_divide(absolute(a), constant(even_divisor / 2));
  const Number magnitude = floor_divide(add(halves, constant(1)), constant(2));
  const auto rounded = [&](Int128 x) { return x / even_divisor + x % even_divisor / (even_divisor / 2); };
  const Number result =
      a.range.low >= 0 ? magnitude : choose(less(a, constant(0)), negate(magnitude), magnitude);
  return restricted(result, {rounded(a.range.low), rounded(a.range.high)});
}

Number Numbers::remainder(const Number& a, const Number& b) {
  const Number dividend = absolute(a);
  const Number divisor = b.range.low > 0 ? b : greatest(absolute(b), constant(1));
  const Number rest = restricted(subtract(dividend, multiply(floor_divide(dividend, divisor), divisor)),
                                 {0, std::min(dividend.range.high, divisor.range.high - 1)});
  return a.range.low >= 0 ? rest : choose(less(a, constant(0)), negate(rest), rest);
}

Slot Numbers::less(const Number& a, const Number& b) {
  if (!a.is_wide() && !b.is_wide()) return op(op_less, a.low, b.low);
  return op(op_choose, op(op_equal, high_half(a), high_half(b)), op(op_less_unsigned, a.low, b.low),
            op(op_less, high_half(a), high_half(b)));
}

Slot Numbers::equal(const Number& a, const Number& b) {
  const Slot low = op(op_equal, a.low, b.low);
  return a.is_wide() || b.is_wide() ? program_.both(low, op(op_equal, high_half(a), high_half(b))) : low;
}

Slot Numbers::within(const Number& a, const Ranges& ranges) {
  const Ranges reachable = intersected(ranges, {a.range});
  if (reachable.size() > kComparedRanges && !a.is_wide()) {
    // Inside a range, an odd number of these edges is at or below the value.
    std::vector<std::int64_t> edges;
    for (const Range& range : reachable) {
      edges.push_back(static_cast<std::int64_t>(range.low));
      if (range.high < INT64_MAX) edges.push_back(static_cast<std::int64_t>(range.high + 1));
    }
    const Slot count = program_.constant(std::ssize(edges));
    const Slot place = program_.place_of(std::make_shared<Lookup>(lookup_of(std::move(edges))));
    return op(op_bit_and, op(op_search, place, a.low, count), program_.constant(1));
  }
  Slot inside = kNone;
  for (const Range& range : reachable) {
    Slot test = kNone;
    if (range.low == range.high) {
      test = equal(a, constant(range.low));
    } else {
      if (range.low > a.range.low) test = less(constant(range.low - 1), a);
      if (range.high < a.range.high) test = program_.both(test, less(a, constant(range.high + 1)));
    }
    inside = inside == kNone ? program_.or_true(test) : program_.either(inside, test);
  }
  return inside == kNone ? program_.constant(0) : inside;
}

Number Numbers::choose(Slot condition, const Number& a, const Number& b) {
  if (condition == kNone) return a;
  Number result{.low = op(op_choose, condition, a.low, b.low),
                .range = {std::min(a.range.low, b.range.low), std::max(a.range.high, b.range.high)}};
  if (a.is_wide() || b.is_wide()) result.high = op(op_choose, condition, high_half(a), high_half(b));
  return with_magnitudes(result, a, b);
}

Number Numbers::extreme(const Number& a, const Number& b, bool greatest) {
  const auto pick = [&](Int128 x, Int128 y) { return greatest ? std::max(x, y) : std::min(x, y); };
  const Range range{pick(a.range.low, b.range.low), pick(a.range.high, b.range.high)};
  if (a.is_wide() || b.is_wide()) return restricted(choose(greatest ? less(b, a) : less(a, b), a, b), range);
  return with_magnitudes({op(greatest ? op_greatest : op_least, a.low, b.low), kNone, range}, a, b);
}

Number Numbers::least(const Number& a, const Number& b) { return extreme(a, b, false); }
Number Numbers::greatest(const Number& a, const Number& b) { return extreme(a, b, true); }

}  // namespace clscope::query
