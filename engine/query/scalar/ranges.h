// Sets of ordinals, as sorted ranges that neither overlap nor touch.
#pragma once

#include <vector>

#include "engine/table/value.h"

namespace clscope::query {

// The ends of what an exact number can be; the range is symmetric so that negation never overflows.
constexpr Int128 kHighest = static_cast<Int128>(~UInt128{0} >> 1);
constexpr Int128 kLowest = -kHighest;

struct Range {
  Int128 low = kLowest;
  Int128 high = kHighest;  // inclusive

  bool operator==(const Range&) const = default;
  bool holds(const Range& other) const { return low <= other.low && other.high <= high; }
  UInt128 span() const { return static_cast<UInt128>(high) - static_cast<UInt128>(low); }
};

using Ranges = std::vector<Range>;

// Sorts and merges any ranges, and drops the empty ones.
Ranges normalized(Ranges ranges);
Ranges complement(const Ranges& ranges);
Ranges united(Ranges left, const Ranges& right);
Ranges intersected(const Ranges& left, const Ranges& right);
bool contains(const Ranges& ranges, Int128 ordinal);

int bit_width(UInt128 value);

}  // namespace clscope::query
