// Lowers expressions to intervals that need only the leading bits of their columns.
//
// An expression with no rule for intervals is computed exactly, which is an interval too. Which ones have
// a rule does not depend on the number of bits, so more bits never widen an interval.
#pragma once

#include "engine/query/plan/lowering.h"

namespace clscope::query {

struct Ends {
  Number low;
  Number high;
  bool is_point() const { return low.same_as(high); }
};

struct Verdict {
  Slot sure = kNone;
  Slot possible = kNone;
};

class Intervals {
 public:
  // Without `bits`, every interval is the exact value.
  Intervals(Lowering& exact, std::optional<int> bits) : exact_(exact), bits_(bits) {}

  bool is_exact() const { return !bits_; }

  // Whether the value is NULL is known exactly, from Lowering.
  const Ends& ends(Expr expression);

  // Drops the rows that have no partner in an inner join or surely fail a condition. Gives 1 for the rows
  // that are surely in, or kNone if all that are left are.
  Slot filter(std::span<const Expr> conditions);

 private:
  std::optional<Ends> by_rule(const Expression& expression);
  std::optional<Ends> of_column(const Expression& column, int bits);
  Ends of_product(const Expression& expression, const Ends& a, const Ends& b);
  Ends of_choice(const Expression& expression);
  Verdict verdict(Expr condition, bool truth);
  std::optional<Verdict> comparison(const Expression& condition);

  Lowering& exact_;
  std::optional<int> bits_;
  std::unordered_map<Expr, Ends> known_;
};

}  // namespace clscope::query
