// The values and bounds of aggregates, from a group's cells.
#pragma once

#include <functional>

#include "engine/query/finish/bounded_value.h"
#include "engine/query/plan/group_plan.h"

namespace clscope::query {

// For an aggregate that does not need_values(). Throws SqlError for a sum past 128 bits.
// It writes in place, since moving a Value that was just made costs more than making it.
void put_exact_aggregate(const Expression& aggregate, const Measure& measure, std::span<const Int128> cells,
                         Value& value);

BoundedValue bounded_aggregate(const Expression& aggregate, const Measure& measure,
                               std::span<const Int128> cells);

// A quantile of `count` values; `at` gives the value of each rank, from 0 in rising order.
Value quantile(const Expression& aggregate, std::uint64_t count,
               const std::function<Value(std::uint64_t)>& at);

// A code of a group's argument, and how many rows have it.
struct CodeCount {
  UInt128 code = 0;
  std::uint64_t rows = 0;
};

// For an aggregate that needs_values(); `values` rise.
Value aggregate_of_values(const Expression& aggregate, const Coding& coding,
                          std::span<const CodeCount> values);

}  // namespace clscope::query
