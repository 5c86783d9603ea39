// Interval arithmetic on the host, for what a query computes from its aggregates.
#pragma once

#include <span>

#include "engine/query/scalar/expression.h"

namespace clscope::query {

// The value lies from `low` to `high`, unless it is NULL. With both ends NULL, it either surely is NULL
// or, if `may_be_null`, nothing is known of it.
struct BoundedValue {
  Value low;
  Value high;
  bool may_be_null = false;

  static BoundedValue unknown() { return {.may_be_null = true}; }
  bool is_certain() const { return !may_be_null && std::is_eq(compare(low, high)); }
};

// `expression` is over Slots.
BoundedValue evaluate_bounds(const Expression& expression, std::span<const BoundedValue> slots);

}  // namespace clscope::query
