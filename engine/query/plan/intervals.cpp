#include "engine/query/plan/intervals.h"

#include <algorithm>
#include "engine/query/plan/column_codes.h"

namespace clscope::query {

const Ends& Intervals::ends(Expr expression) {
  if (const auto known = known_.find(expression); known != known_.end()) return known->second;
  const Operand& operand = exact_.lower(expression);
  std::optional<Ends> result;
  if (bits_ && operand.failure == kNone &&
      (expression->type != Type::Float || operand.value.is_finite_float())) {
    result =
        exact_.query().is_root_column(*expression) ? of_column(*expression, *bits_) : by_rule(*expression);
  }
  return known_[expression] = result.value_or(Ends{operand.value, operand.value});
}

std::optional<Ends> Intervals::of_column(const Expression& column, int bits) {
  const Column& stored = exact_.query().column_of(column);
  ProgramBuilder& program = exact_.program;
  if (column.type == Type::Float || stored.position_codes) {
    if (bits > stored.position_bits) return std::nullopt;
    const Slot prefix = leading_planes(exact_, stored.first_plane, bits);
    const TablePtr& table = exact_.query().tables[column.table].table;
    if (stored.position_codes) {
      const LookupPtr codes = exact_.lookups().scale_edges(table, column.index, bits);
      return Ends{ordinal_of_code(exact_, stored, program.look_up(codes, prefix)),
                  ordinal_of_code(exact_, stored, program.look_up(codes->second, prefix))};
    }
    const LookupPtr lows = exact_.lookups().float_edges(table, column.index, bits);
    return Ends{Floats::of_lookup(program.look_up(lows, prefix), *lows),
                Floats::of_lookup(program.look_up(lows->second, prefix), *lows->second)};
  }
  if (bits >= stored.code_bits) return std::nullopt;
  const int residual = stored.code_bits - bits;
  const Slot low = program.operation(op_shift_left, leading_planes(exact_, stored.first_plane, bits),
                                     program.constant(residual));
  const Slot high = program.operation(
      op_bit_or, low, program.constant(static_cast<std::int64_t>(~std::uint64_t{0} >> (64 - residual))));
  const Slot last = program.constant(static_cast<std::int64_t>(stored.max_code));
  const Slot clipped =
      program.operation(op_choose, program.operation(op_less_unsigned, high, last), high, last);
  return Ends{ordinal_of_code(exact_, stored, low), ordinal_of_code(exact_, stored, clipped)};
}

Ends Intervals::of_product(const Expression& expression, const Ends& a, const Ends& b) {
  const auto corner = [&](const Number& x, const Number& y) { return exact_.operate(expression, x, y); };
  if (a.low.range.low >= 0 && b.low.range.low >= 0) {
    return expression.op == Op::Divide ? Ends{corner(a.low, b.high), corner(a.high, b.low)}
                                       : Ends{corner(a.low, b.low), corner(a.high, b.high)};
  }
  Ends result{corner(a.low, b.low), corner(a.low, b.low)};
  for (const Number& other : {corner(a.low, b.high), corner(a.high, b.low), corner(a.high, b.high)}) {
    result = {exact_.numbers.least(result.low, other), exact_.numbers.greatest(result.high, other)};
  }
  return result;
}

Ends Intervals::of_choice(const Expression& expression) {
  const std::size_t stride = expression.op == Op::Case ? 2 : 1;
  Ends result = ends(expression.operands.back());
  for (std::size_t i = expression.operands.size() - 1; i > 0; i -= stride) {
    const Operand& test = exact_.lower(expression.operands[i - stride]);
    const Slot chosen = expression.op == Op::Case ? exact_.is(test, true) : test.present;
    const Ends& taken = ends(expression.operands[i - 1]);
    result = {exact_.numbers.choose(chosen, taken.low, result.low),
              exact_.numbers.choose(chosen, taken.high, result.high)};
  }
  return result;
}

std::optional<Ends> Intervals::by_rule(const Expression& expression) {
  if (expression.operands.empty() || expression.type == Type::Text) return std::nullopt;
  if (expression.op == Op::Case || expression.op == Op::Coalesce) return of_choice(expression);
  const Ends& a = ends(expression.operands.front());
  const Ends& b = ends(expression.operands.back());
  if (a.is_point() && b.is_point()) return std::nullopt;
  const auto at = [&](const Number& x, const Number& y) { return exact_.operate(expression, x, y); };
  switch (expression.op) {
    case Op::Add:
    case Op::FloorDivide:
    case Op::RoundDivide:
    case Op::Reinterpret:
    case Op::Fit:
    case Op::ToFloat:
    case Op::FromFloat:
    case Op::Floor:
    case Op::Round:
    case Op::RoundEven:
    case Op::RoundSingle:
    case Op::Root:
      return Ends{at(a.low, b.low), at(a.high, b.high)};
    case Op::Subtract:
      return Ends{at(a.low, b.high), at(a.high, b.low)};
    case Op::Negate:
      return Ends{at(a.high, a.high), at(a.low, a.low)};
    case Op::Multiply:
    case Op::Divide:
      return of_product(expression, a, b);
    case Op::Abs: {
      Numbers& numbers = exact_.numbers;
      const Number nearest = numbers.greatest(a.low, numbers.least(a.high, numbers.constant(0)));
      return Ends{numbers.absolute(nearest),
                  numbers.greatest(numbers.absolute(a.low), numbers.absolute(a.high))};
    }
    default:
      return std::nullopt;
  }
}

// Whether it is true, NULLs aside.
std::optional<Verdict> Intervals::comparison(const Expression& condition) {
  const bool compares = condition.op == Op::Less || condition.op == Op::Equal ||
                        (condition.op == Op::Within && condition.ranges.size() <= kComparedRanges);
  if (!compares || condition.operand().type == Type::Text) return std::nullopt;
  const Ends& a = ends(condition.operands.front());
  const Ends& b = ends(condition.operands.back());
  if (a.is_point() && b.is_point()) return std::nullopt;
  ProgramBuilder& program = exact_.program;
  Numbers& numbers = exact_.numbers;
  if (condition.op == Op::Less) return Verdict{numbers.less(a.high, b.low), numbers.less(a.low, b.high)};
  if (condition.op == Op::Equal) {
    return Verdict{
        program.both(numbers.equal(a.low, b.high), numbers.equal(a.high, b.low)),
        program.negation(program.either(numbers.less(a.high, b.low), numbers.less(b.high, a.low)))};
  }
  Verdict result{program.constant(0), program.constant(0)};
  for (const Range& range : condition.ranges) {
    const auto reaches = [&](const Number& above, const Number& below) {
      return program.both(numbers.within(above, {{range.low, kHighest}}),
                          numbers.within(below, {{kLowest, range.high}}));
    };
    result = {program.either(result.sure, reaches(a.low, a.high)),
              program.either(result.possible, reaches(a.high, a.low))};
  }
  return result;
}

Verdict Intervals::verdict(Expr condition, bool truth) {
  ProgramBuilder& program = exact_.program;
  const Operand& operand = exact_.lower(condition);
  if (bits_ && operand.failure == kNone) {
    if (condition->op == Op::Not) return verdict(condition->operands[0], !truth);
    if (condition->op == Op::And || condition->op == Op::Or) {
      const Operation join = (condition->op == Op::And) == truth ? op_bit_and : op_bit_or;
      Verdict all = verdict(condition->operands[0], truth);
      for (Expr part : std::span(condition->operands).subspan(1)) {
        const Verdict next = verdict(part, truth);
        all = {program.operation(join, all.sure, next.sure),
               program.operation(join, all.possible, next.possible)};
      }
      return all;
    }
    if (const auto compared = comparison(*condition)) {
      const Verdict asked =
          truth ? *compared : Verdict{program.negation(compared->possible), program.negation(compared->sure)};
      return {program.both(operand.present, asked.sure), program.both(operand.present, asked.possible)};
    }
  }
  const Slot holds = exact_.is(operand, truth);
  return {holds, holds};
}

Slot Intervals::filter(std::span<const Expr> conditions) {
  ProgramBuilder& program = exact_.program;
  for (const Join& join : exact_.query().joins) {
    if (!join.left) program.effect(op_keep, 0, exact_.joins.of(join.table).matched);
  }
  Slot sure = bits_ ? program.operation(op_is_sure) : kNone;
  for (Expr condition : conditions) {
    exact_.checked(condition);
    const Verdict passes = verdict(condition, true);
    program.effect(op_keep, 0, passes.possible);
    if (passes.sure != passes.possible) sure = program.both(sure, passes.sure);
  }
  return sure;
}

}  // namespace clscope::query
