#include "engine/query/scalar/ranges.h"

#include <algorithm>
#include <bit>

namespace clscope::query {

Ranges normalized(Ranges ranges) {
  std::erase_if(ranges, [](const Range& range) { return range.low > range.high; });
  std::sort(ranges.begin(), ranges.end(), [](const Range& a, const Range& b) { return a.low < b.low; });
  Ranges merged;
  for (const Range& range : ranges) {
    if (!merged.empty() && range.low - 1 <= merged.back().high) {
      merged.back().high = std::max(merged.back().high, range.high);
    } else {
      merged.push_back(range);
    }
  }
  return merged;
}

Ranges complement(const Ranges& ranges) {
  Ranges gaps;
  Int128 next = kLowest;
  for (const Range& range : ranges) {
    if (range.low > next) gaps.push_back({next, range.low - 1});
    if (range.high == kHighest) return gaps;
    next = range.high + 1;
  }
  gaps.push_back({next, kHighest});
  return gaps;
}

Ranges united(Ranges left, const Ranges& right) {
  left.insert(left.end(), right.begin(), right.end());
  return normalized(std::move(left));
}

Ranges intersected(const Ranges& left, const Ranges& right) {
  return complement(united(complement(left), complement(right)));
}

bool contains(const Ranges& ranges, Int128 ordinal) {
  const auto found = std::partition_point(ranges.begin(), ranges.end(),
                                          [&](const Range& range) { return range.high < ordinal; });
  return found != ranges.end() && found->low <= ordinal;
}

int bit_width(UInt128 value) {
  const auto high = static_cast<std::uint64_t>(value >> 64);
  return high != 0 ? 128 - std::countl_zero(high) : 64 - std::countl_zero(static_cast<std::uint64_t>(value));
}

}  // namespace clscope::query
