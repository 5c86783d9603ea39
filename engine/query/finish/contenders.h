// Tells from the bounds of their sort keys which groups a LIMIT surely drops.
#pragma once

#include "engine/query/bind/bound_query.h"
#include "engine/query/finish/bounded_value.h"

namespace clscope::query {

class Contenders {
 public:
  explicit Contenders(const BoundQuery& query)
      : query_(query), best_(query.order.size()), worst_(query.order.size()) {}

  // Whether enough of the groups so far, which came in the order of their keys, surely come before this one.
  bool drops(std::span<const BoundedValue> slots, bool surely_exists);
  // The same for a group that was not dropped, once all have been seen.
  bool drops_in_the_end(std::span<const BoundedValue> slots);

 private:
  bool read_keys(std::span<const BoundedValue> slots);
  bool sorts_before(const Row& a, const Row& b) const;
  bool is_full() const;

  const BoundQuery& query_;
  Row best_;
  Row worst_;
  std::vector<Row> leaders_;  // a heap of their worst keys, the last on top
};

}  // namespace clscope::query
