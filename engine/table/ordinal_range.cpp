#include "engine/table/ordinal_range.h"

#include <algorithm>
#include <array>

#include "engine/table/float_position.h"

namespace clscope {
namespace {

constexpr std::int64_t kInfinity = 0x7ff0'0000'0000'0000;
constexpr std::int64_t kMaxPosition = 0xffff;

// A day, an hour, a minute, a second, a millisecond and a microsecond: each divides those before it.
constexpr std::array<std::uint64_t, 6> kTimeSteps{86'400'000'000, 3'600'000'000, 60'000'000,
                                                  1'000'000,      1'000,         1};

std::uint64_t distance(std::int64_t a, std::int64_t b) {
  return static_cast<std::uint64_t>(std::max(a, b)) - static_cast<std::uint64_t>(std::min(a, b));
}

// The largest step of the type that divides `difference`, and `step` too unless that is 0.
std::uint64_t shared_step(Type type, std::uint64_t step, std::uint64_t difference) {
  if (difference == 0) return step;
  std::uint64_t own = 1;
  if (type == Type::Float) own = std::uint64_t{1} << std::countr_zero(difference);
  if (type == Type::Timestamp) {
    own = *std::find_if(kTimeSteps.begin(), kTimeSteps.end(),
                        [&](auto unit) { return difference % unit == 0; });
  }
  return step == 0 ? own : std::min(step, own);
}

std::uint64_t time_step(std::span<const std::int64_t> values, std::int64_t low, std::int64_t high) {
  std::uint64_t step = shared_step(Type::Timestamp, 0, distance(low, high));
  if (step <= 1) return step;
  ExactDivisor divisor(step);
  for (const std::int64_t value : values) {
    if (const std::uint64_t difference = distance(low, value); !divisor.divides(difference)) {
      step = shared_step(Type::Timestamp, step, difference);
      divisor = ExactDivisor(step);
    }
  }
  return step;
}

void scan_floats(OrdinalRange& range, std::span<const std::int64_t> values) {
  OrdinalRange found = range;
  std::uint64_t differences = 0;
  for (const std::int64_t value : values) {
    differences |= static_cast<std::uint64_t>(value) - static_cast<std::uint64_t>(found.low);
    const std::int64_t magnitude = value < 0 ? -value : value;
    if (magnitude >= kInfinity) continue;
    found.finite_low = std::min(found.finite_low, value);
    found.finite_high = std::max(found.finite_high, value);
    found.least_magnitude =
        std::min(found.least_magnitude, magnitude == 0 ? found.least_magnitude : magnitude);
  }
  found.step = shared_step(Type::Float, 0, differences);
  range = found;
}

void describe_positions(const OrdinalRange& range, Column& column) {
  if (range.finite_low > range.finite_high) return;
  column.finite_min = float_of_ordinal(range.finite_low);
  column.finite_max = float_of_ordinal(range.finite_high);
  if (range.least_magnitude < kInfinity) column.least_magnitude = float_of_ordinal(range.least_magnitude);
  if (range.finite_low == range.finite_high) return;

  const auto greatest = [&](int exponent) {
    return floor_in_units(range.finite_high, exponent) - floor_in_units(range.finite_low, exponent);
  };
  int exponent = last_bit_exponent(std::max(-range.finite_low, range.finite_high));
  while (greatest(exponent) > kMaxPosition) ++exponent;
  column.position_exponent = exponent;
  column.position_base = floor_in_units(range.finite_low, exponent);
  column.position_bits = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(greatest(exponent))));
}

}  // namespace

ExactDivisor::ExactDivisor(std::uint64_t divisor)
    : shift_(std::countr_zero(divisor)),
      inverse_(divisor >> shift_),
      limit_(std::numeric_limits<std::uint64_t>::max() / divisor) {
  // An odd number is its own inverse to three bits, and each of Newton's steps doubles them.
  for (int i = 0; i < 5; ++i) inverse_ *= 2 - (divisor >> shift_) * inverse_;
}

OrdinalRange OrdinalRange::of(Type type, std::span<const std::int64_t> values) {
  OrdinalRange range;
  std::int64_t low = range.low;
  std::int64_t high = range.high;
  // Taking values in pairs halves the chain of dependent comparisons.
  for (std::size_t i = 0, half = (values.size() + 1) / 2; i < half; ++i) {
    const std::int64_t a = values[i];
    const std::int64_t b = values[values.size() - half + i];
    low = std::min(low, std::min(a, b));
    high = std::max(high, std::max(a, b));
  }
  range.low = low;
  range.high = high;
  if (range.empty()) return range;
  if (type == Type::Float) scan_floats(range, values);
  if (type == Type::Timestamp) range.step = time_step(values, low, high);
  return range;
}

void OrdinalRange::merge(Type type, const OrdinalRange& other) {
  nulls += other.nulls;
  if (other.empty()) return;
  step = shared_step(type, step, other.step);
  if (!empty()) step = shared_step(type, step, distance(low, other.low));
  low = std::min(low, other.low);
  high = std::max(high, other.high);
  finite_low = std::min(finite_low, other.finite_low);
  finite_high = std::max(finite_high, other.finite_high);
  least_magnitude = std::min(least_magnitude, other.least_magnitude);
}

void OrdinalRange::describe(Column& column, Int128 offset) const {
  column.nulls = nulls;
  if (empty()) return;
  column.base = offset + low;
  column.step = std::max<std::uint64_t>(step, 1);
  column.max_code = distance(low, high) / column.step;
  column.code_bits = static_cast<int>(std::bit_width(column.max_code));
  if (column.type == Type::Float) describe_positions(*this, column);
}

}  // namespace clscope
