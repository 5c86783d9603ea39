// Owns a query's expressions, shares equal ones and folds constants.
#pragma once

#include <string>
#include <unordered_set>

#include "engine/query/scalar/expression.h"

namespace clscope::query {

class ExpressionPool {
 public:
  // Expressions made from now on, and errors, point at this place in the SQL.
  void move_to(std::size_t offset) { offset_ = offset; }
  [[noreturn]] void refuse(const std::string& message) const;
  [[noreturn]] void unsupported(const std::string& message) const;

  Expr make(Expression expression);
  Expr make(Op op, Type type, std::vector<Expr> operands) { return make({op, type, 0, std::move(operands)}); }
  // An operation whose result has the type and scale of its first operand.
  Expr make_alike(Op op, std::vector<Expr> operands);

  Expr constant(Value value);
  Expr integer(Int128 value) { return constant(Decimal{value}); }
  Expr null(Type type = Type::Integer, int scale = 0) { return make({Op::Constant, type, scale}); }

 private:
  // The hash, and whether two are the same but for their place in the SQL.
  struct Identity {
    std::size_t operator()(const Expression& e) const;
    bool operator()(const Expression& left, const Expression& right) const;
  };

  std::unordered_set<Expression, Identity, Identity> expressions_;
  std::size_t offset_ = 0;
};

}  // namespace clscope::query
