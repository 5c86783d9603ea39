#include "engine/table/scale.h"

#include <array>
#include <cfloat>
#include <functional>
#include <vector>

#include "engine/table/float_position.h"

namespace clscope {
namespace {

// A range has two ends, and leaves undecided the rows that share a position with either. The promise is 5%,
// and the rest is room for the sample's error.
constexpr double kTolerableShare = 0.043;
constexpr double kGoodShare = 0.02;
constexpr int kUnitsTried = 14;

using Counts = std::array<std::size_t, 1 << kScaleBits>;

// A value of the sample, and how often it occurs.
struct Run {
  std::int64_t ordinal = 0;
  std::size_t rows = 0;
};

double inverse(double x) { return x > 0 ? std::min(1 / x, DBL_MAX) : 1; }

std::size_t two_largest(Counts counts) {
  std::ranges::partial_sort(counts, counts.begin() + 2, std::greater{});
  return counts[0] + counts[1];
}

std::size_t undecided_without_scale(const Column& column, std::int64_t least,
                                    std::span<const std::int64_t> sample) {
  Counts counts{};
  const FloatPosition position(column);
  for (const std::int64_t ordinal : sample) {
    const std::uint64_t offset = static_cast<std::uint64_t>(ordinal) - static_cast<std::uint64_t>(least);
    if (column.type != Type::Float) {
      ++counts.at(offset / column.step >> (column.code_bits - kScaleBits));
    } else {
      ++counts.at(position(ordinal) >> std::max(column.position_bits - kScaleBits, 0));
    }
  }
  return two_largest(counts);
}

// A position with one value decides every range, but the sample may have missed a rare neighbour of it.
std::size_t undecided_on(const Scale& scale, std::span<const Run> runs, std::int64_t centre) {
  Counts rows{};
  Counts values{};
  for (const Run& run : runs) {
    if (run.ordinal == centre) continue;
    const std::uint32_t position = scale.position(run.ordinal);
    rows.at(position) += run.rows;
    ++values.at(position);
  }
  rows.front() = rows.back() = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) rows.at(i) /= values.at(i) == 1 ? 16 : 1;
  return two_largest(rows);
}

std::vector<Run> runs_of(std::vector<std::int64_t> sample, Type type, const OrdinalRange& range) {
  std::ranges::sort(sample);
  std::vector<Run> runs;
  for (const std::int64_t ordinal : sample) {
    if (type == Type::Float && (ordinal < range.finite_low || ordinal > range.finite_high)) continue;
    if (runs.empty() || runs.back().ordinal != ordinal) runs.push_back({ordinal});
    ++runs.back().rows;
  }
  return runs;
}

// A common value counts as a few rows only, so that a sentinel does not stretch the frame.
std::int64_t quantile(std::span<const Run> runs, double fraction, std::size_t most_rows) {
  std::size_t total = 0;
  for (const Run& run : runs) total += std::min(run.rows, most_rows);
  double before = fraction * static_cast<double>(total);
  for (const Run& run : runs) {
    before -= static_cast<double>(std::min(run.rows, most_rows));
    if (before < 0) return run.ordinal;
  }
  return runs.back().ordinal;
}

std::vector<Scale::Parameters> candidates(Type type, std::span<const Run> runs, std::size_t rows) {
  const std::size_t few = std::max<std::size_t>(rows / 1000, 1);
  const std::int64_t commonest = std::ranges::max(runs, {}, &Run::rows).ordinal;
  std::vector<Scale::Parameters> all;
  for (const double trim : {0.004, 0.02, 0.06}) {
    const std::int64_t low = quantile(runs, trim, few);
    const std::int64_t high = quantile(runs, 1 - trim, few);
    for (const std::int64_t centre : {commonest, quantile(runs, 0.5, rows), low, quantile(runs, 0.25, rows),
                                      quantile(runs, 0.75, rows), high}) {
      if (centre < low || centre > high) continue;
      const double reach = std::max(Scale::distance(type, low, centre), Scale::distance(type, centre, high));
      // Each unit spans 1, 2, 3, 4, 6, 9 and up to 200 octaves fewer than the frame.
      double octaves = 0;
      for (int i = 0; i < kUnitsTried; ++i, octaves = std::max(octaves + 1, octaves * 1.5))
        all.push_back({low, high, centre, reach * std::exp2(-octaves)});
    }
  }
  // Values in several clusters need all the even positions that they can get.
  const std::int64_t low = quantile(runs, 0.001, few);
  const std::int64_t high = quantile(runs, 0.999, few);
  for (int tenths = 0; tenths <= 10; ++tenths) {
    const std::int64_t centre = std::clamp(quantile(runs, tenths / 10.0, rows), low, high);
    for (const double widths : {64.0, 2.0, 0.5})
      all.push_back({low, high, centre, Scale::distance(type, low, high) * widths, 2});
  }
  // Or fewer between them, as longitudes on both sides of the Pacific do.
  const double width = Scale::distance(type, low, high);
  for (int tenths = 2; tenths <= 8; ++tenths) {
    const auto is_before = [&](const Run& run) {
      return Scale::distance(type, low, run.ordinal) < width * tenths / 10;
    };
    const std::int64_t centre =
        std::clamp(std::ranges::partition_point(runs.first(runs.size() - 1), is_before)->ordinal, low, high);
    for (const double share : {0.15, 0.25, 0.35}) all.push_back({low, high, centre, width * share, 2, true});
  }
  return all;
}

}  // namespace

Scale::Scale(Type type, const OrdinalRange& range, const Parameters& parameters)
    : type_(type),
      least_(range.low),
      greatest_(range.high),
      frame_(parameters),
      per_unit_(inverse(parameters.unit)),
      first_place_(place_of(frame_.low)),
      per_place_(std::min(frame_positions() * inverse(place_of(frame_.high) - first_place_), DBL_MAX)),
      per_width_(inverse(distance(frame_.low, frame_.high) / 16)) {
  const auto per_octave = [&](std::int64_t from, std::int64_t to) {
    return frame_.tail / std::max(octaves(distance(from, to) * per_width_), 1.0);
  };
  per_below_ = per_octave(type == Type::Float ? range.finite_low : range.low, frame_.low);
  per_above_ = per_octave(frame_.high, type == Type::Float ? range.finite_high : range.high);
}

std::optional<Scale> scale_for(const Column& column, const OrdinalRange& range,
                               std::span<const std::int64_t> sample) {
  if (column.type == Type::Text || column.wide_ordinals || column.bits() <= kScaleBits) return std::nullopt;
  if (column.type == Type::Float && column.position_bits == 0) return std::nullopt;
  const auto rows = static_cast<double>(sample.size());
  std::size_t fewest = undecided_without_scale(column, range.low, sample);
  if (static_cast<double>(fewest) <= std::max(kTolerableShare * rows, 4.0)) return std::nullopt;
  const std::vector<Run> runs = runs_of({sample.begin(), sample.end()}, column.type, range);
  if (runs.empty()) return std::nullopt;
  std::optional<Scale> best;
  for (const Scale::Parameters& parameters : candidates(column.type, runs, sample.size())) {
    const Scale scale(column.type, range, parameters);
    const std::size_t undecided = undecided_on(scale, runs, parameters.centre);
    if (undecided >= fewest) continue;
    best = scale;
    fewest = undecided;
    if (static_cast<double>(fewest) <= kGoodShare * rows) break;
  }
  return best;
}

}  // namespace clscope
