// A call of one of SQL's functions while it is bound, and the form in which functions are listed.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/query/bind/expression_pool.h"

namespace clscope::query {

struct Call {
  ExpressionPool& pool;
  const std::string& name;
  std::vector<Expr> arguments;
  bool distinct = false;

  // Each of these refuses an argument of another kind.
  Expr number(std::size_t position = 0) const;
  Expr real(std::size_t position = 0) const;
  Expr text() const;
  std::string part() const;
  Decimal constant(std::size_t position, std::string_view meaning) const;

  Expr aggregate(Op op, Type type, int scale, std::vector<Expr> operands, Value fraction = {}) const;
  Expr aggregate_alike(Op op, Expr value) const { return aggregate(op, value->type, value->scale, {value}); }
  Expr variance(Op op) const { return aggregate(op, Type::Float, 0, {number()}); }
};

struct Function {
  std::vector<std::string> names;
  std::size_t fewest;
  std::size_t most;
  Expr (*bind)(Call&);
};

// Those of a text and constants, which the host computes once for each entry of a dictionary.
std::span<const Function> text_functions();

}  // namespace clscope::query
