#include "engine/query/bind/operators.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/query/bind/conversions.h"
#include "engine/query/scalar/evaluate.h"
#include "engine/query/scalar/text.h"
#include "engine/table/accents.h"
#include "engine/table/calendar.h"
#include "engine/table/column.h"

namespace clscope::query {
namespace {

// A literal with a fraction means the double that the same digits in a file would be. A whole number
// keeps its true value even where no double holds it.
Range float_ordinals_at(const Expression& constant) {
  const double nearest = to_double(constant.constant);
  const Int128 ordinal = float_ordinal(nearest);
  if (constant.type != Type::Integer || std::abs(nearest) > 1e38) return {ordinal, ordinal};
  const Int128 whole = ordinal_of(constant.constant);
  const auto rounded = static_cast<Int128>(nearest);
  return {ordinal + (rounded < whole ? 1 : 0), ordinal - (rounded > whole ? 1 : 0)};
}

// Where a constant lies among the ordinals of `value`, as ordinals_at() says it; nothing for other types.
std::optional<Range> place_of(const Expression& constant, const Expression& value) {
  if (!constant.is_constant() || constant.is_null()) return std::nullopt;
  if (value.single && constant.is_exact_number()) {
    const Int128 ordinal = float_ordinal(static_cast<float>(to_double(constant.constant)));
    return Range{ordinal, ordinal};
  }
  if (value.type == Type::Float && constant.is_number()) return float_ordinals_at(constant);
  if (value.is_exact_number() && constant.type == Type::Float) {
    return ordinals_at(constant.text.empty() ? to_text(constant.constant) : constant.text, value.scale);
  }
  if (value.is_exact_number() && constant.is_exact_number()) {
    return ordinals_at(std::get<Decimal>(constant.constant), value.scale);
  }
  if (!(value.is_time() && constant.is_time()) &&
      !(value.type == Type::Boolean && constant.type == value.type)) {
    return std::nullopt;
  }
  const auto unit_of = [](const Expression& time) {
    return time.type == Type::Date ? Int128{kMicrosecondsPerDay} * 1000
                                   : power_of_ten(kNanosecondScale - time.scale);
  };
  const Int128 instant = ordinal_of(constant.constant) * unit_of(constant);
  const Int128 unit = unit_of(value);
  return Range{-floor_divide(-instant, unit), floor_divide(instant, unit)};
}

// `op` is Less or Equal.
Expr compared(ExpressionPool& pool, Op op, Expr left, Expr right) {
  left = adapt_literal(pool, left, *right);
  right = adapt_literal(pool, right, *left);
  if (const auto place = place_of(*right, *left)) {
    return within(pool, left, {op == Op::Equal ? *place : Range{kLowest, place->low - 1}});
  }
  if (const auto place = place_of(*left, *right)) {
    return within(pool, right, op == Op::Equal ? Ranges{*place} : complement({{kLowest, place->high}}));
  }
  std::array<Expr, 2> both{left, right};
  unify(pool, both, "compare");
  if (op == Op::Equal && both[0]->is_constant()) std::swap(both[0], both[1]);
  const bool with_text =
      op == Op::Equal && both[1]->is_constant() && !both[1]->is_null() && both[1]->type == Type::Text;
  return pool.make(with_text ? Op::InTexts : op, Type::Boolean, {both[0], both[1]});
}

Expr comparison(ExpressionPool& pool, std::string_view symbol, Expr left, Expr right) {
  if (left->is_null() || right->is_null()) return pool.null(Type::Boolean);
  if (symbol == ">" || symbol == "<=") std::swap(left, right);
  Expr test = compared(pool, symbol == "=" || symbol == "<>" ? Op::Equal : Op::Less, left, right);
  return symbol.size() == 2 ? logical_not(pool, test) : test;
}

Expr date_arithmetic(ExpressionPool& pool, std::string_view symbol, Expr left, Expr right) {
  if (symbol == "+" && !left->is_time()) std::swap(left, right);
  const Op op = symbol == "+" ? Op::Add : Op::Subtract;
  if (left->type == Type::Date && (symbol == "+" || symbol == "-")) {
    if (right->type == Type::Integer)
      return as_time(pool, pool.make_alike(op, {as_integer(pool, left), right}), Type::Date);
    right = adapt_literal(pool, right, *left);
    if (right->type == Type::Date && op == Op::Subtract) {
      return pool.make_alike(op, {as_integer(pool, left), as_integer(pool, right)});
    }
  }
  pool.unsupported(
      fmt::format("{} {} {} is not supported; {}", type_name(left->type), symbol, type_name(right->type),
                  right->is_time() ? "for the time between two, use date_diff('second', earlier, later)"
                                   : "add or subtract an interval, such as INTERVAL '1' DAY"));
}

Expr arithmetic(ExpressionPool& pool, std::string_view symbol, Expr left, Expr right) {
  if (left->is_time() || right->is_time()) return date_arithmetic(pool, symbol, left, right);
  std::array<Expr, 2> both{require_number(pool, left, symbol), require_number(pool, right, symbol)};
  if (symbol == "/") {
    return pool.make_alike(Op::Divide,
                           {convert(pool, both[0], Type::Float), convert(pool, both[1], Type::Float)});
  }
  if (symbol == "*" && both[0]->is_exact_number() && both[1]->is_exact_number()) {
    const int scale = both[0]->scale + both[1]->scale;
    if (scale > kMaxScale)
      pool.refuse("overflow: this product has more than 38 decimal places; cast to DOUBLE");
    const Type type = both[0]->type == both[1]->type ? both[0]->type : Type::Decimal;
    return pool.make({Op::Multiply, type, scale, {both[0], both[1]}});
  }
  unify(pool, both, "combine");
  if (symbol == "%") {
    if (both[0]->type == Type::Float) pool.unsupported("% is not supported on floats; cast to DECIMAL");
    return pool.make_alike(Op::Modulo, {both[0], both[1]});
  }
  if (symbol == "*") return pool.make_alike(Op::Multiply, {both[0], both[1]});
  return pool.make_alike(symbol == "+" ? Op::Add : Op::Subtract, {both[0], both[1]});
}

}  // namespace

Expr within(ExpressionPool& pool, Expr value, Ranges ranges) {
  return pool.make({.op = Op::Within,
                    .type = Type::Boolean,
                    .operands = {value},
                    .ranges = normalized(std::move(ranges))});
}

Expr binary(ExpressionPool& pool, std::string_view symbol, Expr left, Expr right) {
  const bool compares = symbol.find_first_of("<=>") != std::string_view::npos;
  return compares ? comparison(pool, symbol, left, right) : arithmetic(pool, symbol, left, right);
}

Expr negated(ExpressionPool& pool, Expr value) {
  if (value->is_constant() && !value->text.empty() && value->text[0] != '-')
    return number_literal(pool, '-' + value->text);
  return pool.make_alike(Op::Negate, {require_number(pool, value, "-")});
}

Expr add_interval(ExpressionPool& pool, Expr time, const Interval& interval) {
  if (!time->is_time() && !time->is_constant()) {
    pool.refuse(
        fmt::format("an interval is added to a date or a timestamp, but this is {}", type_name(time->type)));
  }
  const auto shifted = [&](Expr value, Expr by) { return pool.make_alike(Op::Add, {value, by}); };
  Expr instant = as_integer(pool, convert(pool, time, Type::Timestamp));
  if (interval.months != 0) {
    Expr day = as_integer(pool, convert(pool, time, Type::Date));
    Expr moved = pool.make({.op = Op::Calendar,
                            .operands = {day},
                            .text = "add_months",
                            .amount = std::clamp<Int128>(interval.months, -200'000, 200'000)});
    Expr start = multiplied(pool, moved, kMicrosecondsPerDay);
    instant = time->type == Type::Date
                  ? start
                  : shifted(start, pool.make_alike(Op::Subtract,
                                                   {instant, multiplied(pool, day, kMicrosecondsPerDay)}));
  }
  instant = shifted(instant, pool.integer(interval.microseconds));
  if (time->type != Type::Timestamp || time->scale == 0) return as_time(pool, instant, Type::Timestamp);
  Expr whole = multiplied(pool, as_integer(pool, convert(pool, time, Type::Timestamp)), 1000);
  Expr nanoseconds = pool.make_alike(Op::Subtract, {as_integer(pool, time), whole});
  instant = multiplied(pool, as_integer(pool, as_time(pool, instant, Type::Timestamp)), 1000);
  return reinterpret(pool, shifted(instant, nanoseconds), Type::Timestamp, kNanosecondScale);
}

Expr connected(ExpressionPool& pool, Op op, std::span<const Expr> conditions) {
  std::vector<Expr> operands;
  for (Expr condition : conditions) {
    if (condition->op == op) {
      operands.insert(operands.end(), condition->operands.begin(), condition->operands.end());
    } else {
      operands.push_back(require_condition(pool, condition));
    }
  }
  if (operands.empty()) return pool.constant(op == Op::And);
  return operands.size() == 1 ? operands[0] : pool.make(op, Type::Boolean, std::move(operands));
}

Expr logical_not(ExpressionPool& pool, Expr condition) {
  if (condition->op == Op::Within) return within(pool, condition->operands[0], complement(condition->ranges));
  return pool.make_alike(Op::Not, {require_condition(pool, condition)});
}

Expr in_list(ExpressionPool& pool, Expr value, std::span<const Expr> list) {
  Ranges ranges;
  std::vector<Expr> texts{value};
  std::vector<Expr> tests;
  for (Expr item : list) {
    Expr test = comparison(pool, "=", value, item);
    if (test->op == Op::Within && test->operands[0] == value) {
      ranges.insert(ranges.end(), test->ranges.begin(), test->ranges.end());
    } else if (test->op == Op::InTexts && test->operands[0] == value) {
      texts.push_back(item);
    } else {
      tests.push_back(test);
    }
  }
  if (tests.size() + texts.size() <= list.size()) tests.push_back(within(pool, value, std::move(ranges)));
  if (texts.size() > 1) tests.push_back(pool.make(Op::InTexts, Type::Boolean, std::move(texts)));
  return connected(pool, Op::Or, tests);
}

Expr like_test(ExpressionPool& pool, std::span<const Expr> operands, bool ignore_case) {
  for (Expr operand : operands) {
    if (operand->is_null()) return pool.null(Type::Boolean);
    if (operand->type != Type::Text) {
      pool.refuse(
          fmt::format("LIKE needs text, but this is {}; add a CAST to TEXT", type_name(operand->type)));
    }
  }
  if (!operands[1]->is_constant() || !operands.back()->is_constant()) {
    pool.unsupported("a LIKE pattern that is not a constant is not supported");
  }
  const std::string escape = operands.size() > 2 ? to_text(operands[2]->constant) : "";
  if (character_count(escape) > 1) pool.refuse("ESCAPE takes one character");
  std::string written = to_text(operands[1]->constant);
  if (operands[0]->composed) written = composed_accents(written).value_or(written);
  const auto pattern = like_pattern(written, escape);
  if (!pattern) pool.refuse("this LIKE pattern ends in its escape character");
  return pool.make({.op = Op::Like,
                    .type = Type::Boolean,
                    .operands = {ignore_case ? pool.make_alike(Op::Lower, {operands[0]}) : operands[0]},
                    .text = ignore_case ? lower_case(*pattern) : *pattern});
}

Expr case_of(ExpressionPool& pool, std::vector<Expr> operands) {
  std::vector<Expr> results;
  for (std::size_t i = 1; i < operands.size(); i += 2) results.push_back(operands[i]);
  results.push_back(operands.back());
  unify(pool, results, "choose between");
  for (std::size_t i = 1; i < operands.size(); i += 2) {
    operands[i - 1] = require_condition(pool, operands[i - 1]);
    operands[i] = results[i / 2];
  }
  operands.back() = results.back();
  return pool.make({Op::Case, results[0]->type, results[0]->scale, std::move(operands)});
}

}  // namespace clscope::query
