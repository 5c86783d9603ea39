#include "engine/query/plan/floats.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/query/scalar/evaluate.h"

namespace clscope::query {
namespace {

Range every_float() {
  return {float_ordinal(-std::numeric_limits<double>::infinity()),
          float_ordinal(std::numeric_limits<double>::quiet_NaN())};
}

double float_at(Int128 ordinal) { return float_of_ordinal(static_cast<std::int64_t>(ordinal)); }

// Rounding is monotone, so a monotone operation takes its extremes at the corners on the device too.
template <class Function>
Range float_corners(const Number& a, const Number& b, Function function) {
  if (!a.is_finite_float() || !b.is_finite_float()) return every_float();
  Range result{kHighest, kLowest};
  for (const Int128 x : {a.range.low, a.range.high}) {
    for (const Int128 y : {b.range.low, b.range.high}) {
      const double corner = function(float_at(x), float_at(y));
      if (!std::isfinite(corner)) return every_float();
      result = {std::min<Int128>(result.low, float_ordinal(corner)),
                std::max<Int128>(result.high, float_ordinal(corner))};
    }
  }
  return result;
}

Number float_number(Slot slot, Range range, double least, double greatest) {
  return {slot, kNone, range, std::fmin(least, DBL_MAX), std::fmin(greatest, DBL_MAX)};
}

// Leaves room for a driver's functions, which OpenCL lets miss by up to 16 last bits.
Range loosened(const Range& range) {
  constexpr int kSlack = 64;
  const Int128 infinity = -every_float().low;
  if (range.low - kSlack <= -infinity || range.high + kSlack >= infinity) return every_float();
  return {range.low - kSlack, range.high + kSlack};
}

}  // namespace

Number Floats::constant(double value) {
  Number number = numbers_.constant(float_ordinal(value));
  if (std::isfinite(value) && value != 0) number.least = number.greatest = std::fabs(value);
  return number;
}

Number Floats::of_lookup(Slot slot, const Lookup& lookup) {
  Number number{.low = slot, .range = lookup.range};
  for (const std::int64_t ordinal : lookup.values) {
    const double magnitude = std::fabs(float_of_ordinal(ordinal));
    if (magnitude == 0 || !std::isfinite(magnitude)) continue;
    number.least = std::min(number.least, magnitude);
    number.greatest = std::max(number.greatest, magnitude);
  }
  return number;
}

Number Floats::of_exact(const Number& digits, int scale) {
  const auto low = static_cast<double>(digits.range.low);
  const auto high = static_cast<double>(digits.range.high);
  const Number whole = float_number(program_.operation(op_to_float, digits.low, numbers_.high_half(digits)),
                                    {float_ordinal(low), float_ordinal(high)}, 1, std::max(-low, high));
  return scale == 0 ? whole : divide(whole, constant(static_cast<double>(power_of_ten(scale))));
}

Number Floats::to_exact(const Number& whole) {
  const auto half = [&](int which) {
    return program_.operation(op_from_float, whole.low, program_.constant(which));
  };
  return numbers_.restricted({half(0), half(1)}, {static_cast<Int128>(float_at(whole.range.low)),
                                                  static_cast<Int128>(float_at(whole.range.high))});
}

Number Floats::negate(const Number& a) {
  Number result = numbers_.negate(a);
  if (a.range.high > -every_float().low) {
    const Slot is_nan = numbers_.less(numbers_.constant(-every_float().low), a);
    result = numbers_.restricted(numbers_.choose(is_nan, a, result), every_float());
  }
  return float_number(result.low, result.range, a.least, a.greatest);
}

Number Floats::add(const Number& a, const Number& b) {
  // A sum is a multiple of the last bit of the smaller operand.
  return float_number(program_.operation(op_float_add, a.low, b.low), float_corners(a, b, std::plus{}),
                      std::ldexp(std::min(a.least, b.least), -DBL_MANT_DIG), a.greatest + b.greatest);
}

Number Floats::multiply(const Number& a, const Number& b) {
  return float_number(program_.operation(op_float_multiply, a.low, b.low),
                      float_corners(a, b, std::multiplies{}), a.least * b.least, a.greatest * b.greatest);
}

Number Floats::divide(const Number& a, const Number& b) {
  const Range range = b.range.holds({0, 0}) ? every_float() : float_corners(a, b, std::divides{});
  return float_number(program_.operation(op_float_divide, a.low, b.low), range, a.least / b.greatest,
                      a.greatest / b.least);
}

Number Floats::square_error(const Number& a) {
  return float_number(program_.operation(op_float_product_error, a.low, a.low), every_float(),
                      std::ldexp(std::fmin(a.least * a.least, DBL_MAX), -2 * DBL_MANT_DIG - 2),
                      a.greatest * a.greatest);
}

Number Floats::power(const Number& a, const Number& b) {
  const auto on_host = [](double x, double y) { return std::pow(x, y); };
  double least = 1;
  double greatest = 1;
  for (const double base : {a.least, a.greatest}) {
    for (const Int128 exponent : {b.range.low, b.range.high}) {
      least = std::fmin(least, b.is_finite_float() ? on_host(base, float_at(exponent)) / 2 : 0);
      greatest = std::fmax(greatest, b.is_finite_float() ? on_host(base, float_at(exponent)) * 2 : DBL_MAX);
    }
  }
  return float_number(program_.operation(op_float_power, a.low, b.low),
                      a.range.low > 0 ? loosened(float_corners(a, b, on_host)) : every_float(),
                      std::fmax(least, DBL_TRUE_MIN), greatest);
}

Number Floats::function(Op op, const Number& a) {
  const Expression expression{op, Type::Float};
  const auto on_host = [&](double x, double /*same*/ = 0) {
    return to_double(query::apply(expression, std::array{Value{x}}));
  };
  const auto result = [&](Operation operation, double least, double greatest) {
    const Range range = float_corners(a, a, on_host);
    return float_number(program_.operation(operation, a.low),
                        is_transcendental(operation) ? loosened(range) : range, least, greatest);
  };
  switch (op) {
    case Op::Floor:
      return result(op_float_floor, 1, a.greatest + 1);
    case Op::Round:
      return result(op_float_round, 1, a.greatest + 1);
    case Op::RoundEven:
      return result(op_float_round_even, 1, a.greatest + 1);
    case Op::RoundSingle:
      return result(op_float_round_single, a.least / 2, a.greatest * 2);
    case Op::Ln:
    case Op::Log10:
      // The logarithms of the doubles next to 1, and of the least one.
      return result(op == Op::Ln ? op_float_ln : op_float_log10, DBL_EPSILON / 16, 750);
    case Op::Exp:
      return result(op_float_exp, std::fmax(on_host(-a.greatest) / 2, DBL_TRUE_MIN), on_host(a.greatest) * 2);
    default:
      return result(op_float_root, on_host(a.least), on_host(a.greatest));
  }
}

}  // namespace clscope::query
