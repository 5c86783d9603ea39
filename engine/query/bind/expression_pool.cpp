#include "engine/query/bind/expression_pool.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <tuple>

#include "engine/query/scalar/evaluate.h"
#include "engine/table/accents.h"

namespace clscope::query {
namespace {

constexpr std::size_t kMaxOperations = 200'000;

auto plain_fields(const Expression& e) {
  return std::tie(e.op, e.type, e.scale, e.amount, e.table, e.index, e.distinct, e.operands, e.ranges,
                  e.text);
}

// Doubles go by their bits, so that NaN is itself and -0.0 is not 0.0.
bool same_constant(const Value& left, const Value& right) {
  const auto* first = std::get_if<double>(&left);
  const auto* second = std::get_if<double>(&right);
  if (first == nullptr || second == nullptr) return left == right;
  return std::bit_cast<std::uint64_t>(*first) == std::bit_cast<std::uint64_t>(*second);
}

std::uint64_t hash_of(const Value& constant) {
  if (const auto* number = std::get_if<Decimal>(&constant)) return static_cast<std::uint64_t>(number->digits);
  if (const auto* text = std::get_if<std::string>(&constant)) return std::hash<std::string>{}(*text);
  return std::bit_cast<std::uint64_t>(to_double(constant));
}

// Whether it only rounds to 32 bits, or picks from such floats.
bool is_single(const Expression& e) {
  constexpr std::array kPicking{Op::Negate,          Op::Abs, Op::Case, Op::Coalesce, Op::Min, Op::Max,
                                Op::DiscreteQuantile};
  if (e.op == Op::RoundSingle) return true;
  return std::ranges::count(kPicking, e.op) > 0 && std::ranges::any_of(e.operands, &Expression::single) &&
         std::ranges::all_of(e.operands, [](Expr operand) {
           const double number = to_double(operand->constant);
           return operand->single || operand->type != Type::Float || operand->is_null() ||
                  (operand->is_constant() && static_cast<float>(number) == number);
         });
}

}  // namespace

std::size_t ExpressionPool::Identity::operator()(const Expression& e) const {
  std::uint64_t hash = hash_of(e.constant);
  const auto add = [&](auto part) {
    hash = std::rotl(hash * 0x9e37'79b9'7f4a'7c15, 29) + static_cast<std::uint64_t>(part);
  };
  add(e.op);
  add(e.index);
  add(e.amount);
  for (Expr operand : e.operands) add(std::hash<Expr>{}(operand));
  for (const Range& range : e.ranges) {
    add(range.low);
    add(range.high);
  }
  return hash;
}

bool ExpressionPool::Identity::operator()(const Expression& left, const Expression& right) const {
  return plain_fields(left) == plain_fields(right) && same_constant(left.constant, right.constant);
}

void ExpressionPool::refuse(const std::string& message) const { throw SqlError(message, offset_); }

void ExpressionPool::unsupported(const std::string& message) const { throw Unsupported(message, offset_); }

Expr ExpressionPool::make(Expression expression) {
  expression.offset = offset_;
  expression.size = 1;
  expression.has_aggregate = expression.is_aggregate();
  bool foldable = !expression.operands.empty() && !expression.is_aggregate();
  for (Expr operand : expression.operands) {
    expression.size += operand->size;
    expression.has_aggregate = expression.has_aggregate || operand->has_aggregate;
    expression.composed = expression.composed || operand->composed;
    foldable = foldable && operand->is_constant();
  }
  for (Expr& operand : expression.operands) {
    const auto* text = std::get_if<std::string>(&operand->constant);
    if (text == nullptr || !expression.composed) continue;
    if (std::optional<std::string> composed = composed_accents(*text))
      operand = constant(std::move(*composed));
  }
  expression.single = expression.single || is_single(expression);
  if (expression.size > kMaxOperations) {
    unsupported(fmt::format("an expression of more than {} operations is not supported", kMaxOperations));
  }
  if (foldable) {
    return make({.type = expression.type, .scale = expression.scale, .constant = evaluate(expression)});
  }
  return &*expressions_.insert(std::move(expression)).first;
}

Expr ExpressionPool::make_alike(Op op, std::vector<Expr> operands) {
  const Expression& first = *operands.front();
  return make({op, first.type, first.scale, std::move(operands)});
}

Expr ExpressionPool::constant(Value value) {
  constexpr std::array kTypes{Type::Integer, Type::Integer,   Type::Float, Type::Boolean,
                              Type::Date,    Type::Timestamp, Type::Text};
  const auto* number = std::get_if<Decimal>(&value);
  int scale = number != nullptr ? number->scale : 0;
  const Type type = scale > 0 ? Type::Decimal : kTypes.at(value.index());
  if (const auto* time = std::get_if<Timestamp>(&value)) scale = time->scale;
  return make({.type = type, .scale = scale, .constant = std::move(value)});
}

}  // namespace clscope::query
