// Turns a query's expressions into the instructions of one row program, with exact values.
#pragma once

#include <unordered_map>

#include "engine/query/bind/bound_query.h"
#include "engine/query/plan/joined_rows.h"

namespace clscope::query {

// What planning needs beside the query.
struct Planner {
  LookupCache& lookups;
  bool has_fp64 = true;
};

class Lowering {
 public:
  Lowering(const BoundQuery& query, const Planner& planner) : query_(query), planner_(planner) {}

  const Operand& lower(Expr expression);
  // As lower(), and the program fails for a row where the expression does.
  const Operand& checked(Expr expression);
  // As lower(), but it neither uses nor keeps what was lowered before.
  Operand lower_apart(Expr expression);
  // 1 where a condition is TRUE, or where it is FALSE.
  Slot is(const Operand& condition, bool truth);

  // The operation of `expression` on other operands; `*overflow` as for Numbers.
  Number operate(const Expression& expression, const Number& a, const Number& b, Slot* overflow = nullptr);

  void require_fp64(const Expression& expression) const;

  const BoundQuery& query() const { return query_; }
  LookupCache& lookups() { return planner_.lookups; }
  ProgramBuilder program;
  Numbers numbers{program};
  Floats floats{program};
  JoinedRows joins{*this};

 private:
  Operand lower_new(const Expression& expression);
  Operand lower_constant(const Expression& constant);
  Operand lower_strict(const Expression& expression);
  Operand lower_logic(const Expression& expression);
  Operand lower_choice(const Expression& expression);
  Operand lower_fit(const Expression& fit);
  Number operate_on_floats(const Expression& expression, const Number& a, const Number& b);

  const BoundQuery& query_;
  Planner planner_;
  std::unordered_map<Expr, Operand> lowered_;
};

}  // namespace clscope::query
