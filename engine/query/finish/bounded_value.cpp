#include "engine/query/finish/bounded_value.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "engine/query/scalar/evaluate.h"

namespace clscope::query {
namespace {

bool is_finite(const Value& value) {
  const auto* number = std::get_if<double>(&value);
  return number != nullptr ? std::isfinite(*number) : !is_null(value);
}

bool holds_zero(const BoundedValue& value) {
  return std::is_lteq(compare(value.low, Decimal{})) && std::is_gteq(compare(value.high, Decimal{}));
}

void include(BoundedValue& bounds, const Value& value) {
  if (is_null(value)) return;
  if (is_null(bounds.low) || std::is_lt(compare(value, bounds.low))) bounds.low = value;
  if (is_null(bounds.high) || std::is_gt(compare(value, bounds.high))) bounds.high = value;
}

// Whether the operation takes its extremes at the ends of its operands; Abs also does at 0.
bool is_monotone(const Expression& expression, const BoundedValue& last) {
  if (expression.op == Op::Divide) return !holds_zero(last);
  return expression.op >= Op::Add && expression.op <= Op::Exp && expression.op != Op::Modulo;
}

BoundedValue of_coalesce(const std::vector<BoundedValue>& operands) {
  BoundedValue result;
  for (const BoundedValue& operand : operands) {
    if (is_null(operand.low) && operand.may_be_null) return BoundedValue::unknown();
    include(result, operand.low);
    include(result, operand.high);
    if (!is_null(operand.low) && !operand.may_be_null) return result;
  }
  result.may_be_null = !is_null(result.low);
  return result;
}

BoundedValue of_case(const std::vector<BoundedValue>& operands) {
  for (std::size_t i = 0; i + 1 < operands.size(); i += 2) {
    if (!operands[i].is_certain()) return BoundedValue::unknown();
    if (operands[i].low == Value{true}) return operands[i + 1];
  }
  return operands.back();
}

BoundedValue of_certain(const Expression& expression, const std::vector<BoundedValue>& operands) {
  std::vector<Expression> constants(operands.size());
  Expression certain = expression;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    constants[i].constant = operands[i].low;
    certain.operands[i] = &constants[i];
  }
  const Value value = evaluate(certain);
  return {value, value};
}

BoundedValue of_corners(const Expression& expression, const BoundedValue& a, const BoundedValue& b) {
  BoundedValue result{.may_be_null = a.may_be_null || b.may_be_null};
  for (const Value* x : {&a.low, &a.high}) {
    for (const Value* y : {&b.low, &b.high}) {
      if (!is_finite(*x) || !is_finite(*y)) return BoundedValue::unknown();
      const std::array ends{*x, *y};
      const Value corner = query::apply(expression, std::span(ends).first(expression.operands.size()));
      if (!is_finite(corner)) return BoundedValue::unknown();
      include(result, corner);
    }
  }
  if (expression.op == Op::Abs && holds_zero(a)) {
    result.low = expression.type == Type::Float ? Value{0.0} : Value{Decimal{0, expression.scale}};
  }
  return result;
}

}  // namespace

BoundedValue evaluate_bounds(const Expression& expression, std::span<const BoundedValue> slots) {
  if (expression.op == Op::Slot) return slots[expression.index];
  if (expression.is_constant()) return {expression.constant, expression.constant};
  std::vector<BoundedValue> operands;
  operands.reserve(expression.operands.size());
  for (Expr operand : expression.operands) operands.push_back(evaluate_bounds(*operand, slots));
  if (expression.op == Op::Coalesce) return of_coalesce(operands);
  if (expression.op == Op::Case) return of_case(operands);
  try {
    if (std::all_of(operands.begin(), operands.end(), std::mem_fn(&BoundedValue::is_certain)))
      return of_certain(expression, operands);
    if (is_monotone(expression, operands.back()))
      return of_corners(expression, operands.front(), operands.back());
  } catch (const SqlError&) {
    // An end that overflows says nothing of the value; the exact answer reports its own errors.
    return BoundedValue::unknown();
  }
  return BoundedValue::unknown();
}

}  // namespace clscope::query
