#include "engine/query/bind/expression_pool.h"

#include <fmt/format.h>

#include <array>

#include "engine/query/scalar/evaluate.h"

namespace clscope::query {
namespace {

constexpr std::size_t kMaxOperations = 200'000;

template <class... T>
void append_bytes(std::string& key, const T&... values) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): an operand is identified by its address.
  (key.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
}

std::string identity_of(const Expression& e) {
  std::string key;
  key.reserve(128);
  append_bytes(key, e.op, e.type, e.scale, e.amount, e.table, e.index, e.distinct, e.operands.size(),
               e.ranges.size(), e.text.size(), e.constant.index());
  for (Expr operand : e.operands) append_bytes(key, operand);
  for (const Range& range : e.ranges) append_bytes(key, range);
  return key + e.text + to_text(e.constant);
}

}  // namespace

void ExpressionPool::refuse(const std::string& message) const { throw SqlError(message, offset_); }

Expr ExpressionPool::make(Expression expression) {
  expression.offset = offset_;
  expression.size = 1;
  expression.has_aggregate = expression.is_aggregate();
  bool foldable = !expression.operands.empty() && !expression.is_aggregate();
  for (Expr operand : expression.operands) {
    expression.size += operand->size;
    expression.has_aggregate = expression.has_aggregate || operand->has_aggregate;
    foldable = foldable && operand->is_constant();
  }
  if (expression.size > kMaxOperations) {
    refuse(fmt::format("this expression has more than {} operations", kMaxOperations));
  }
  if (foldable) {
    return make({.type = expression.type, .scale = expression.scale, .constant = evaluate(expression)});
  }
  auto& known = expressions_[identity_of(expression)];
  if (!known) known = std::make_unique<Expression>(std::move(expression));
  return known.get();
}

Expr ExpressionPool::make_alike(Op op, std::vector<Expr> operands) {
  const Expression& first = *operands.front();
  return make({op, first.type, first.scale, std::move(operands)});
}

Expr ExpressionPool::constant(Value value) {
  constexpr std::array kTypes{Type::Integer, Type::Integer,   Type::Float, Type::Boolean,
                              Type::Date,    Type::Timestamp, Type::Text};
  const auto* number = std::get_if<Decimal>(&value);
  const int scale = number != nullptr ? number->scale : 0;
  const Type type = scale > 0 ? Type::Decimal : kTypes.at(value.index());
  return make({.type = type, .scale = scale, .constant = std::move(value)});
}

}  // namespace clscope::query
