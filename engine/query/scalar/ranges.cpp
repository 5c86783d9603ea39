#include "engine/query/scalar/ranges.h"

#include <algorithm>
#include <bit>

namespace clscope::query {

Ranges normalized(Ranges ranges) {
  std::erase_if(ranges, [](const Range& range) { return range.low > range.high; });
  std::sort(ranges.begin(), ranges.end(), [](const Range& a, const Range& b) { return a.low < b.low; });
  std::size_t kept = 0;
  for (const Range& range : ranges) {
    if (kept > 0 && range.low - 1 <= ranges[kept - 1].high) {
      ranges[kept - 1].high = std::max(ranges[kept - 1].high, range.high);
    } else {
      ranges[kept++] = range;
    }
  }
  ranges.resize(kept);
  return ranges;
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
  Ranges both;
  for (auto a = left.begin(), b = right.begin(); a != left.end() && b != right.end();) {
    const Range shared{std::max(a->low, b->low), std::min(a->high, b->high)};
    if (shared.low <= shared.high) both.push_back(shared);
    ++(a->high < b->high ? a : b);
  }
  return both;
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
