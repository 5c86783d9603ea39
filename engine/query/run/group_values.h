// The values of an aggregate's argument in each group, for the aggregates that need more than a sum of them.
#pragma once

#include "engine/query/finish/aggregate_values.h"
#include "engine/query/run/query_run.h"

namespace clscope::query {

class GroupValues {
 public:
  virtual ~GroupValues() = default;
  // Rising, for the group at `position` in the order of the keys. They last until the next call.
  virtual std::span<const CodeCount> at(std::size_t position) = 0;

  Coding coding;
};

// Few distinct values are counted on the device, by grouping by them too. Many are fetched and sorted.
std::unique_ptr<GroupValues> group_values(QueryRun& run, Expr argument, std::uint64_t matching_rows);

}  // namespace clscope::query
