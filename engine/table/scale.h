// A map from a column's values to 256 positions, for columns whose own leading bits say little.
//
// The bulk of the values lies in a frame, as in patched frame-of-reference. Within it the positions are even
// near a centre and logarithmic further from it, as in HdrHistogram; a `unit` as wide as the frame makes them
// all even. The values below and above the frame get a few logarithmic positions, and the centre, the least
// and the greatest value one each, since those are where zeros and sentinels sit.
//
//   0       1 .. 20   21 .. 234   235 .. 254   255
//   least   below     the frame   above        greatest
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <span>

#include "engine/table/ordinal_range.h"

namespace clscope {

constexpr int kScaleBits = 8;
constexpr std::size_t kScaleSample = 4096;

class Scale {
 public:
  // All but `unit` are ordinals.
  struct Parameters {
    std::int64_t low = 0;
    std::int64_t high = 0;
    std::int64_t centre = 0;
    double unit = 1;
    std::uint32_t tail = 20;  // positions on either side of the frame
    bool pinched =
        false;  // few values lie within a unit of the centre, so there the even positions are wider
  };

  Scale(Type type, const OrdinalRange& range, const Parameters& parameters);

  // It never falls as the ordinal rises.
  std::uint32_t position(std::int64_t ordinal) const {
    if (ordinal <= least_) return 0;
    if (ordinal >= greatest_) return kLast;
    if (ordinal < frame_.low)
      return frame_.tail - step_of(distance(ordinal, frame_.low) * per_width_, per_below_, frame_.tail);
    if (ordinal > frame_.high)
      return kLast - frame_.tail +
             step_of(distance(frame_.high, ordinal) * per_width_, per_above_, frame_.tail);
    const double place = (place_of(ordinal) - first_place_) * per_place_;
    return 1 + frame_.tail + static_cast<std::uint32_t>(std::min(place, frame_positions() - 1)) +
           static_cast<std::uint32_t>(ordinal >= frame_.centre) +
           static_cast<std::uint32_t>(ordinal > frame_.centre);
  }

  // From one value to another, which may be less.
  static double distance(Type type, std::int64_t from, std::int64_t to) {
    if (type == Type::Float) return float_of_ordinal(to) / 2 - float_of_ordinal(from) / 2;
    std::int64_t difference = 0;
    return __builtin_sub_overflow(to, from, &difference) ? (to > from ? 0x1p63 : -0x1p63)
                                                         : static_cast<double>(difference);
  }

 private:
  static constexpr std::uint32_t kLast = (1U << kScaleBits) - 1;

  double frame_positions() const { return kLast - 2 * frame_.tail - 3; }

  // log2(1 + x) with straight lines between the powers of two, which is how a double's bits count.
  static double octaves(double x) {
    return static_cast<double>(std::bit_cast<std::int64_t>(1 + x) - std::bit_cast<std::int64_t>(1.0)) *
           0x1p-52;
  }
  static std::uint32_t step_of(double x, double per_octave, std::uint32_t steps) {
    return static_cast<std::uint32_t>(std::min(octaves(x) * per_octave, steps - 1.0));
  }
  double distance(std::int64_t from, std::int64_t to) const { return distance(type_, from, to); }
  double place_of(std::int64_t ordinal) const {
    const double units = distance(frame_.centre, ordinal) * per_unit_;
    const double near = std::clamp(units, -1.0, 1.0);
    if (frame_.pinched) return near / 5 + (units - near);
    return std::copysign(octaves(std::fabs(units)), units);
  }

  Type type_;
  std::int64_t least_;
  std::int64_t greatest_;
  Parameters frame_;
  double per_unit_;
  double first_place_;
  double per_place_;
  double per_width_;
  double per_below_;
  double per_above_;
};

// Nothing where the column's own leading bits spread `sample`, some of its ordinals, well enough.
std::optional<Scale> scale_for(const Column& column, const OrdinalRange& range,
                               std::span<const std::int64_t> sample);

}  // namespace clscope
