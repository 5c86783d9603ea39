#include "engine/query/plan/lowering.h"

#include <algorithm>

#include "engine/query/plan/column_codes.h"
#include "engine/query/plan/tabulated.h"
#include "engine/query/scalar/evaluate.h"

namespace clscope::query {
namespace {

Number truth_number(Slot slot) { return {slot, kNone, {0, 1}}; }

// The device divides such numbers with integers where it has no fp64.
bool is_exact_as_float(const Expression& expression, const Number& number) {
  return (expression.op == Op::ToFloat || expression.is_constant()) && number.is_finite_float() &&
         number.least > 1e-100 && number.greatest < 1e100;
}

}  // namespace

const Operand& Lowering::lower(Expr expression) {
  if (const auto known = lowered_.find(expression); known != lowered_.end()) return known->second;
  Operand operand = lower_new(*expression);
  return lowered_[expression] = std::move(operand);
}

const Operand& Lowering::checked(Expr expression) {
  const Operand& operand = lower(expression);
  program.report(operand.failure);
  return operand;
}

Operand Lowering::lower_apart(Expr expression) {
  std::unordered_map<Expr, Operand> outside = std::exchange(lowered_, {});
  Operand operand = lower(expression);
  lowered_ = std::move(outside);
  return operand;
}

Slot Lowering::is(const Operand& condition, bool truth) {
  return program.both(condition.present, truth ? condition.value.low : program.negation(condition.value.low));
}

void Lowering::require_fp64(const Expression& expression) const {
  if (planner_.has_fp64) return;
  throw Unsupported(
      "arithmetic on floats needs double precision (cl_khr_fp64), which this device lacks; "
      "choose another device",
      expression.offset);
}

Operand Lowering::lower_new(const Expression& expression) {
  if (tested_text(expression) != nullptr) return lower_text_test(*this, expression);
  switch (expression.op) {
    case Op::Constant:
      return lower_constant(expression);
    case Op::Column:
      return lower_column(*this, expression);
    case Op::Stretch:
      return lower_stretch(*this, expression);
    case Op::IsNull: {
      const Operand& value = lower(expression.operands[0]);
      return {truth_number(program.negation(program.or_true(value.present))), kNone, value.failure};
    }
    case Op::And:
    case Op::Or:
      return lower_logic(expression);
    case Op::Case:
    case Op::Coalesce:
      return lower_choice(expression);
    case Op::Fit:
      return lower_fit(expression);
    case Op::Calendar:
    case Op::Lower:
    case Op::Upper:
    case Op::Length:
    case Op::OfText:
    case Op::ToText:
    case Op::FromText:
      return lower_tabulated(*this, expression);
    default:
      return lower_strict(expression);
  }
}

Operand Lowering::lower_constant(const Expression& constant) {
  Operand operand{numbers.constant(0)};
  if (constant.type == Type::Text)
    operand.dictionary = lookups().single_text(constant.is_null() ? "" : to_text(constant.constant));
  if (constant.is_null()) {
    operand.present = program.constant(0);
  } else if (constant.type == Type::Float) {
    operand.value = floats.constant(std::get<double>(constant.constant));
  } else if (constant.type != Type::Text) {
    operand.value = numbers.constant(ordinal_of(constant.constant));
  }
  return operand;
}

Number Lowering::operate_on_floats(const Expression& expression, const Number& a, const Number& b) {
  switch (expression.op) {
    case Op::ToFloat:
      return floats.of_exact(a, expression.operand().scale);
    case Op::Negate:
      return floats.negate(a);
    case Op::Abs:
      return numbers.absolute(a);
    case Op::Divide:
      if (!is_exact_as_float(expression.operand(0), a) || !is_exact_as_float(expression.operand(1), b)) {
        require_fp64(expression);
      }
      return floats.divide(a, b);
    default:
      require_fp64(expression);
  }
  if (expression.op == Op::Add) return floats.add(a, b);
  if (expression.op == Op::Subtract) return floats.add(a, floats.negate(b));
  if (expression.op == Op::Power) return floats.power(a, b);
  return expression.op == Op::Multiply ? floats.multiply(a, b) : floats.function(expression.op, a);
}

Number Lowering::operate(const Expression& expression, const Number& a, const Number& b, Slot* overflow) {
  if (expression.op == Op::Reinterpret || expression.op == Op::Fit) return a;
  if (expression.type == Type::Float) return operate_on_floats(expression, a, b);
  switch (expression.op) {
    case Op::Add:
      return numbers.add(a, b, overflow);
    case Op::Subtract:
      return numbers.subtract(a, b, overflow);
    case Op::Multiply:
      return numbers.multiply(a, b, overflow);
    case Op::Negate:
      return numbers.negate(a);
    case Op::Abs:
      return numbers.absolute(a);
    case Op::Modulo:
      return numbers.remainder(a, b);
    case Op::FloorDivide:
      return numbers.floor_divide(a, numbers.constant(expression.amount));
    case Op::RoundDivide:
      return numbers.round_divide(a, expression.amount);
    case Op::FromFloat:
      return floats.to_exact(a);
    case Op::Less:
      return truth_number(numbers.less(a, b));
    case Op::Equal:
      return truth_number(numbers.equal(a, b));
    case Op::Within:
      return truth_number(numbers.within(a, expression.ranges));
    case Op::Not:
      return truth_number(program.negation(a.low));
    default:
      throw Unsupported("this expression cannot be computed for each row", expression.offset);
  }
}

Operand Lowering::lower_strict(const Expression& expression) {
  std::vector<Operand> operands;
  operands.reserve(expression.operands.size());
  for (Expr operand : expression.operands) operands.push_back(lower(operand));
  if (expression.operand().type == Type::Text) share_dictionary(*this, operands);
  const Operand& a = operands.front();
  const Operand& b = operands.back();
  Slot overflow = kNone;
  Operand result{operate(expression, a.value, b.value, &overflow), program.both(a.present, b.present),
                 program.any_failure(a.failure, b.failure)};
  if (expression.op == Op::Modulo && b.value.range.holds({0, 0})) {
    result.present =
        program.both(result.present, program.negation(numbers.equal(b.value, numbers.constant(0))));
  }
  if (overflow != kNone) {
    const Slot failure =
        program.failure_if(program.both(result.present, overflow), overflow_error(expression));
    result.failure = program.any_failure(result.failure, failure);
  }
  return result;
}

Operand Lowering::lower_fit(const Expression& fit) {
  Operand result = lower(fit.operands[0]);
  const Range allowed = fit.ranges[0];
  const Range range = result.value.range;
  if (allowed.holds(range)) return result;
  const Slot outside = program.both(result.present, numbers.within(result.value, complement(fit.ranges)));
  result.failure =
      program.any_failure(result.failure, program.failure_if(outside, SqlError(fit.text, fit.offset)));
  // A failed row still runs on, and may index a table.
  result.value = numbers.least(numbers.greatest(result.value, numbers.constant(allowed.low)),
                               numbers.constant(allowed.high));
  return result;
}

Operand Lowering::lower_logic(const Expression& expression) {
  const bool decisive = expression.op == Op::Or;
  Operand result;
  Slot decided = kNone;
  for (Expr part : expression.operands) {
    const Operand& operand = lower(part);
    const Slot undecided = decided == kNone ? kNone : program.negation(decided);
    result.failure = program.any_failure(result.failure, program.failure_only_if(undecided, operand.failure));
    result.present = program.both(result.present, operand.present);
    decided = decided == kNone ? is(operand, decisive) : program.either(decided, is(operand, decisive));
  }
  result.value = truth_number(decisive ? decided : program.negation(decided));
  if (result.present != kNone) result.present = program.either(result.present, decided);
  return result;
}

Operand Lowering::lower_choice(const Expression& expression) {
  const std::size_t stride = expression.op == Op::Case ? 2 : 1;
  std::vector<Operand> results;
  for (std::size_t i = stride - 1; i + 1 < expression.operands.size(); i += stride)
    results.push_back(lower(expression.operands[i]));
  results.push_back(lower(expression.operands.back()));
  if (expression.type == Type::Text) share_dictionary(*this, results);

  Operand result = results.back();
  for (std::size_t i = results.size() - 1; i-- > 0;) {
    const Operand& taken = results[i];
    const Operand& test = lower(expression.operands[i * stride]);
    const Slot chosen = program.or_true(expression.op == Op::Case ? is(test, true) : test.present);
    result.value = numbers.choose(chosen, taken.value, result.value);
    if (result.present != kNone || (taken.present != kNone && expression.op == Op::Case)) {
      result.present = program.operation(op_choose, chosen, program.or_true(taken.present),
                                         program.or_true(result.present));
    }
    const Slot of_branch =
        program.any_failure(program.failure_only_if(chosen, taken.failure),
                            program.failure_only_if(program.negation(chosen), result.failure));
    result.failure = program.any_failure(test.failure, of_branch);
  }
  return result;
}

}  // namespace clscope::query
