#include "engine/query/finish/aggregate_values.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/query/scalar/big_number.h"
#include "engine/query/scalar/evaluate.h"

namespace clscope::query {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// A sum as it truly is: digits * 2^exponent, plus the values that are not finite.
struct TrueSum {
  mpz_class digits;
  long exponent = 0;
  std::array<Int128, kNotFiniteCells> not_finite{};  // Infinity, -Infinity, NaN

  std::optional<double> not_finite_value() const {
    const auto [above, below, nan] = not_finite;
    if (nan > 0 || (above > 0 && below > 0)) return kNan;
    if (above == 0 && below == 0) return std::nullopt;
    return above > 0 ? kInfinity : -kInfinity;
  }

  double divided(const mpz_class& divisor) const {
    return not_finite_value().value_or(nearest_double(digits, divisor, exponent));
  }

  void add(mpz_class more, long more_exponent) {
    if (more_exponent < exponent) digits <<= exponent - more_exponent;
    if (more_exponent > exponent) more <<= more_exponent - exponent;
    exponent = std::min(exponent, more_exponent);
    digits += more;
  }

  void add(const Value& value, const mpz_class& factor = 1) {
    const auto* number = std::get_if<double>(&value);
    if (number == nullptr) return add(to_big(ordinal_of(value)) * factor, 0);
    if (std::isnan(*number)) {
      ++not_finite[2];
    } else if (std::isinf(*number)) {
      ++not_finite.at(*number < 0 ? 1 : 0);
    } else {
      int power = 0;
      const double mantissa = std::ldexp(std::frexp(*number, &power), DBL_MANT_DIG);
      add(mpz_class(mantissa) * factor, power - DBL_MANT_DIG);
    }
  }
};

TrueSum true_sum(const Total& total, std::span<const Int128> cells) {
  TrueSum sum;
  int first = total.cell;
  if (total.float_exponent) {
    std::copy_n(&cells[first], kNotFiniteCells, sum.not_finite.begin());
    first += kNotFiniteCells;
    sum.exponent = *total.float_exponent;
  }
  for (int limb = total.limbs; limb-- > 0;) {
    sum.digits <<= kLimbBits;
    if (cells[first + limb] != 0) sum.digits += to_big(cells[first + limb]);
  }
  return sum;
}

// Nothing if it overflows.
std::optional<Value> sum_value(const Expression& aggregate, const TrueSum& sum) {
  if (aggregate.type == Type::Float) return sum.divided(1);
  const auto digits = from_big(sum.digits);
  return digits ? std::optional<Value>(Decimal{*digits, aggregate.scale}) : std::nullopt;
}

// Such a sum needs no big numbers.
bool is_short(const Total& total) { return !total.float_exponent && total.limbs <= 2; }

Int128 short_sum(const Total& total, std::span<const Int128> cells) {
  return cells[total.cell] + (total.limbs == 2 ? cells[total.cell + 1] * (Int128{1} << kLimbBits) : 0);
}

std::optional<Value> sum_value(const Expression& aggregate, const Total& total,
                               std::span<const Int128> cells) {
  if (!is_short(total)) return sum_value(aggregate, true_sum(total, cells));
  return Decimal{short_sum(total, cells), aggregate.scale};
}

mpz_class unit_of(const Expression& aggregate) { return to_big(power_of_ten(aggregate.operand().scale)); }

double average(const Expression& aggregate, const Total& total, std::span<const Int128> cells, Int128 count) {
  constexpr Int128 kExact = Int128{1} << DBL_MANT_DIG;
  if (!total.float_exponent && total.limbs == 1 && aggregate.operand().scale < 16) {
    const Int128 sum = cells[total.cell];
    const Int128 divisor = count * power_of_ten(aggregate.operand().scale);
    if (sum > -kExact && sum < kExact && divisor < kExact)
      return static_cast<double>(sum) / static_cast<double>(divisor);
  }
  return true_sum(total, cells).divided(to_big(count) * unit_of(aggregate));
}

Value variance(const Expression& aggregate, const TrueSum& sum, const TrueSum& squares, Int128 count) {
  const Int128 freedom = count - (aggregate.op == Op::SampleVariance ? 1 : 0);
  if (freedom == 0) return {};
  if (sum.not_finite_value()) return kNan;
  if (squares.not_finite_value())
    throw SqlError("overflow: the squares of these values are too large for a double", aggregate.offset);
  TrueSum spread{squares.digits * to_big(count), squares.exponent};
  spread.add(-sum.digits * sum.digits, 2 * sum.exponent);
  // Squares that underflowed can leave it just below zero.
  return std::max(spread.divided(to_big(count * freedom) * unit_of(aggregate) * unit_of(aggregate)), 0.0);
}

Value extreme_value(const Extreme& extreme, std::span<const Int128> cells) {
  UInt128 code = 0;
  for (const Int128 word : cells.subspan(extreme.cell, extreme.words)) {
    code = code << kLimbBits | static_cast<std::uint32_t>(extreme.flipped ? ~word : word);
  }
  return extreme.coding.value(code);
}

// Where some of the infinities or NaNs may be out, and so may cancel each other or not.
void widen_for_not_finite(BoundedValue& bounds, const Measure& measure, std::span<const Int128> cells) {
  if (!measure.low.float_exponent) return;
  const auto low = cells.subspan(measure.low.cell, kNotFiniteCells);
  const auto high = cells.subspan(measure.high.cell, kNotFiniteCells);
  const bool surely_nan = low[2] > 0 || (low[0] > 0 && high[1] > 0);
  if (low[1] > 0 && !surely_nan) bounds.low = -kInfinity;
  if (low[1] > 0 && high[0] > 0) bounds.high = kNan;
}

BoundedValue bounded_average(const Expression& aggregate, const Measure& measure,
                             std::span<const Int128> cells) {
  const auto order = [](double a, double b) { return std::is_lt(compare(a, b)); };
  const auto ends = [&](const Total& total) {
    return std::minmax({average(aggregate, total, cells, std::max<Int128>(cells[measure.sure_count], 1)),
                        average(aggregate, total, cells, cells[measure.count])},
                       order);
  };
  const double least = to_double(measure.least);
  const double greatest = to_double(measure.greatest);
  // Infinities of both signs average to NaN, which lies above them.
  return {std::max(ends(measure.low).first, least, order),
          std::min(ends(measure.high).second, std::isfinite(greatest) ? greatest : kNan, order)};
}

Value aggregate_of_cells(const Expression& aggregate, const Measure& measure, std::span<const Int128> cells) {
  const Int128 count = cells[measure.count];
  if (count == 0) return {};
  switch (aggregate.op) {
    case Op::Sum:
      if (auto sum = sum_value(aggregate, measure.low, cells)) return std::move(*sum);
      throw overflow_error(aggregate);
    case Op::Average:
      return average(aggregate, measure.low, cells, count);
    case Op::Min:
    case Op::Max:
      return extreme_value(measure.best, cells);
    default:
      return variance(aggregate, true_sum(measure.low, cells), true_sum(measure.squares, cells), count);
  }
}

}  // namespace

void put_exact_aggregate(const Expression& aggregate, const Measure& measure, std::span<const Int128> cells,
                         Value& value) {
  const Int128 count = cells[measure.count];
  if (aggregate.op == Op::Count) {
    value.emplace<Decimal>(count, 0);
  } else if (aggregate.op == Op::Sum && count != 0 && is_short(measure.low)) {
    value.emplace<Decimal>(short_sum(measure.low, cells), aggregate.scale);
  } else {
    value = aggregate_of_cells(aggregate, measure, cells);
  }
}

BoundedValue bounded_aggregate(const Expression& aggregate, const Measure& measure,
                               std::span<const Int128> cells) {
  const Int128 sure = cells[measure.sure_count];
  if (needs_values(aggregate) || aggregate.op > Op::Max) return BoundedValue::unknown();
  if (aggregate.op == Op::Count) return {Decimal{sure}, Decimal{cells[measure.count]}};
  if (cells[measure.count] == 0) return {};
  BoundedValue bounds;
  if (aggregate.op == Op::Sum) {
    const auto low = sum_value(aggregate, measure.low, cells);
    const auto high = sum_value(aggregate, measure.high, cells);
    if (!low || !high) return BoundedValue::unknown();
    bounds = {*low, *high};
  } else if (aggregate.op == Op::Average) {
    bounds = bounded_average(aggregate, measure, cells);
  } else {
    bounds = {extreme_value(measure.best, cells),
              extreme_value(sure > 0 ? measure.sure_best : measure.worst, cells)};
    if (aggregate.op == Op::Max) std::swap(bounds.low, bounds.high);
  }
  widen_for_not_finite(bounds, measure, cells);
  bounds.may_be_null = sure == 0;
  return bounds;
}

Value quantile(const Expression& aggregate, std::uint64_t count,
               const std::function<Value(std::uint64_t)>& at) {
  if (count == 0) return {};
  const auto& fraction = std::get<Decimal>(aggregate.constant);
  const Int128 one = power_of_ten(fraction.scale);
  if (aggregate.op == Op::DiscreteQuantile) {
    return at(static_cast<std::uint64_t>(std::max<Int128>((count * fraction.digits + one - 1) / one, 1)) - 1);
  }
  const Int128 place = (count - 1) * fraction.digits;
  const auto rank = static_cast<std::uint64_t>(place / one);
  TrueSum mix;
  mix.add(at(rank), to_big(one - place % one));
  if (place % one != 0) mix.add(at(rank + 1), to_big(place % one));
  if (aggregate.type == Type::Float) return mix.divided(to_big(one) * unit_of(aggregate));
  if (aggregate.operand().type == Type::Date) mix.digits *= kMicrosecondsPerDay;
  const mpz_class nearest = (2 * mix.digits + sgn(mix.digits) * to_big(one)) / to_big(2 * one);
  return value_of_ordinal(from_big(nearest).value(), Type::Timestamp, aggregate.scale, nullptr);
}

Value aggregate_of_values(const Expression& aggregate, const Coding& coding,
                          std::span<const CodeCount> values) {
  const Int128 distinct = std::ssize(values);
  if (aggregate.op == Op::Count) return Decimal{distinct};
  if (values.empty()) return {};
  if (aggregate.op >= Op::DiscreteQuantile) {
    const auto rows_of = [&](const CodeCount& value) { return aggregate.distinct ? 1 : value.rows; };
    std::uint64_t count = 0;
    for (const CodeCount& value : values) count += rows_of(value);
    return quantile(aggregate, count, [&](std::uint64_t rank) {
      auto value = values.begin();
      for (; rank >= rows_of(*value); ++value) rank -= rows_of(*value);
      return coding.value(value->code);
    });
  }
  TrueSum sum;
  TrueSum squares;
  for (const CodeCount& value : values) {
    TrueSum single;
    single.add(coding.value(value.code));
    sum.add(coding.value(value.code));
    if (aggregate.op > Op::Max) squares.add(single.digits * single.digits, 2 * single.exponent);
  }
  if (aggregate.op == Op::Average) return sum.divided(to_big(distinct) * unit_of(aggregate));
  if (aggregate.op != Op::Sum) return variance(aggregate, sum, squares, distinct);
  if (auto total = sum_value(aggregate, sum)) return std::move(*total);
  throw overflow_error(aggregate);
}

}  // namespace clscope::query
