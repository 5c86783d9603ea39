// The last steps of a query with groups: HAVING, the outputs, DISTINCT, ORDER BY and LIMIT.
#pragma once

#include "engine/query/bind/bound_query.h"

namespace clscope::query {

class GroupRows {
 public:
  // Just so many groups must be added.
  GroupRows(const BoundQuery& query, std::size_t groups);

  // Where the next group's keys and then its aggregates go, before add() takes them.
  std::span<Value> next_slots();
  void add();

  // The result, row after row.
  std::vector<Value> finish() &&;

 private:
  std::size_t size() const { return values_.size() / width_; }
  void keep_first();
  bool surely_comes_late() const;
  std::vector<std::size_t> distinct_rows() const;
  bool sorts_before(std::size_t left, std::size_t right) const;

  const BoundQuery& query_;
  std::size_t width_;  // the outputs, then the keys of ORDER BY
  std::vector<Value> values_;
  std::vector<Value> slots_;  // empty where a row is just its slots, which are then written in place
  std::size_t added_ = 0;
  std::size_t most_ = SIZE_MAX;      // rows that OFFSET and LIMIT reach, if that is few of the groups
  std::optional<std::size_t> last_;  // of the best so many, when they were last picked
};

}  // namespace clscope::query
