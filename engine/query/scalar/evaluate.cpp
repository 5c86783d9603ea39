#include "engine/query/scalar/evaluate.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/query/scalar/calendar_parts.h"
#include "engine/query/scalar/literals.h"
#include "engine/query/scalar/text.h"
#include "engine/table/calendar.h"
#include "engine/table/column.h"

namespace clscope::query {
namespace {

Value typed(const Expression& expression, Int128 ordinal) {
  return value_of_ordinal(ordinal, expression.type, expression.scale, nullptr);
}

// As on the device, a result has no negative zero.
Value float_result(const Expression& expression, double x, double y) {
  switch (expression.op) {
    case Op::Add:
      return x + y + 0.0;
    case Op::Subtract:
      return x - y + 0.0;
    case Op::Multiply:
      return x * y + 0.0;
    case Op::Divide:
      return x / y + 0.0;
    case Op::Negate:
      return 0.0 - x;
    case Op::Abs:
      return std::fabs(x);
    case Op::Floor:
      return std::floor(x) + 0.0;
    case Op::Round:
      return std::round(x) + 0.0;
    case Op::RoundEven:
      return std::nearbyint(x) + 0.0;
    case Op::RoundSingle:
      return double{static_cast<float>(x)} + 0.0;
    case Op::Root:
      return std::sqrt(x);
    case Op::Ln:
      return std::log(x);
    case Op::Log10:
      return std::log10(x);
    case Op::Exp:
      return std::exp(x);
    case Op::Power:
      return std::pow(x, y) + 0.0;
    default:
      return x;
  }
}

Value exact_result(const Expression& expression, Int128 x, Int128 y) {
  Int128 result = x;
  bool overflowed = false;
  switch (expression.op) {
    case Op::Add:
      overflowed = __builtin_add_overflow(x, y, &result);
      break;
    case Op::Subtract:
      overflowed = __builtin_sub_overflow(x, y, &result);
      break;
    case Op::Multiply:
      overflowed = __builtin_mul_overflow(x, y, &result);
      break;
    case Op::Negate:
      result = -x;
      break;
    case Op::Abs:
      result = x < 0 ? -x : x;
      break;
    case Op::Modulo:
      return y == 0 ? Value{} : typed(expression, x % y);
    case Op::FloorDivide:
      result = floor_divide(x, expression.amount);
      break;
    case Op::RoundDivide:
      result = x / expression.amount + x % expression.amount / (expression.amount / 2);
      break;
    case Op::Calendar:
      result = calendar_part(expression.text)(static_cast<std::int64_t>(x),
                                              static_cast<std::int64_t>(expression.amount));
      break;
    default:
      break;
  }
  if (overflowed || result < kLowest) throw overflow_error(expression);
  return typed(expression, result);
}

std::optional<Value> exact_of_text(const Expression& expression, const std::string& text) {
  if (!parse_number(text)) return std::nullopt;
  const Range tenths = ordinals_at(text, expression.scale + 1);
  if (tenths.low == kHighest || tenths.high == kLowest) return std::nullopt;
  const Int128 digits = tenths.high < 0 ? tenths.low : tenths.high;
  return typed(expression, digits / 10 + digits % 10 / 5);
}

Value from_text(const Expression& expression, const std::string& text) {
  std::optional<Value> value;
  if (expression.is_exact_number()) {
    value = exact_of_text(expression, text);
  } else if (expression.type == Type::Float) {
    if (const auto number = parse_number(text)) value = to_double(*number) + 0.0;
  } else if (expression.type == Type::Boolean) {
    if (const auto truth = parse_boolean(text)) value = *truth;
  } else if (const auto time = parse_timestamp(text)) {
    value = expression.type == Type::Date
                ? Value{Date{floor_divide(time->microseconds, kMicrosecondsPerDay)}}
                : typed(expression, expression.scale == 0 ? time->microseconds : time->in_nanoseconds());
  }
  if (value) return *value;
  throw SqlError(fmt::format("'{}' is not a valid {}{}", text, type_name(expression.type),
                             expression.is_time() ? "; write it as YYYY-MM-DD or YYYY-MM-DD HH:MM:SS" : ""),
                 expression.offset);
}

std::string sql_text(const Value& value) {
  const auto* number = std::get_if<double>(&value);
  std::string text = number != nullptr && !std::isfinite(*number) ? fmt::to_string(*number) : to_text(value);
  if (std::holds_alternative<Timestamp>(value)) std::replace(text.begin(), text.end(), 'T', ' ');
  return text == "-nan" ? "nan" : text;
}

bool is_true(const Value& value) { return value == Value{true}; }

}  // namespace

Int128 ordinal_of(const Value& value) {
  if (const auto* number = std::get_if<Decimal>(&value)) return number->digits;
  if (const auto* number = std::get_if<double>(&value)) return float_ordinal(*number);
  if (const auto* date = std::get_if<Date>(&value)) return date->days;
  if (const auto* time = std::get_if<Timestamp>(&value))
    return time->scale == 0 ? time->microseconds : time->in_nanoseconds();
  return std::get<bool>(value) ? 1 : 0;
}

SqlError overflow_error(const Expression& expression) {
  return {
      "overflow: this result does not fit an exact number of 38 digits; cast to DOUBLE for an approximate "
      "one",
      expression.offset};
}

Value apply(const Expression& expression, std::span<const Value> operands) {
  if (std::any_of(operands.begin(), operands.end(), is_null)) return {};
  const Value& x = operands.front();
  const Value& y = operands.back();
  switch (expression.op) {
    case Op::Less:
      return std::is_lt(compare(x, y));
    case Op::Equal:
      return std::is_eq(compare(x, y));
    case Op::Within:
      return contains(expression.ranges, ordinal_of(x));
    case Op::Not:
      return !std::get<bool>(x);
    case Op::Like:
      return like(std::get<std::string>(x), expression.text);
    case Op::InTexts:
      return std::any_of(expression.operands.begin() + 1, expression.operands.end(),
                         [&](Expr text) { return text->constant == x; });
    case Op::Lower:
      return lower_case(std::get<std::string>(x));
    case Op::Upper:
      return upper_case(std::get<std::string>(x));
    case Op::Length:
      return Decimal{character_count(std::get<std::string>(x))};
    case Op::OfText:
      return expression.function(std::get<std::string>(x));
    case Op::ToText:
      return sql_text(x);
    case Op::FromText:
      return from_text(expression, std::get<std::string>(x));
    case Op::Fit:
      if (!contains(expression.ranges, ordinal_of(x))) throw SqlError(expression.text, expression.offset);
      return x;
    case Op::FromFloat:
      return Decimal{static_cast<Int128>(std::get<double>(x))};
    default:
      return expression.type == Type::Float ? float_result(expression, to_double(x), to_double(y))
                                            : exact_result(expression, ordinal_of(x), ordinal_of(y));
  }
}

Value evaluate(const Expression& expression, std::span<const Value> slots) {
  const auto& operands = expression.operands;
  switch (expression.op) {
    case Op::Constant:
      return expression.constant;
    case Op::Slot:
      return slots[expression.index];
    case Op::IsNull:
      return is_null(evaluate(*operands[0], slots));
    case Op::And:
    case Op::Or: {
      Value decisive = expression.op == Op::Or;
      bool unknown = false;
      for (Expr operand : operands) {
        const Value value = evaluate(*operand, slots);
        if (value == decisive) return decisive;
        unknown = unknown || is_null(value);
      }
      return unknown ? Value{} : Value{expression.op == Op::And};
    }
    case Op::Case:
      for (std::size_t i = 0; i + 1 < operands.size(); i += 2) {
        if (is_true(evaluate(*operands[i], slots))) return evaluate(*operands[i + 1], slots);
      }
      return evaluate(*operands.back(), slots);
    case Op::Coalesce:
      for (Expr operand : operands) {
        if (Value value = evaluate(*operand, slots); !is_null(value)) return value;
      }
      return {};
    default: {
      const std::size_t count = operands.size() > 1 && expression.op != Op::InTexts ? 2 : 1;
      std::array<Value, 2> values;
      for (std::size_t i = 0; i < count; ++i) values[i] = evaluate(*operands[i], slots);
      return query::apply(expression, std::span(values.data(), count));
    }
  }
}

}  // namespace clscope::query
