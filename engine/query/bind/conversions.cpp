#include "engine/query/bind/conversions.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/query/scalar/literals.h"
#include "engine/table/column.h"

namespace clscope::query {
namespace {

Expr fit(ExpressionPool& pool, Expr value, Range range, std::string message) {
  return pool.make({.op = Op::Fit,
                    .type = value->type,
                    .scale = value->scale,
                    .operands = {value},
                    .text = std::move(message),
                    .ranges = {range}});
}

Expr exact_of_float(ExpressionPool& pool, Expr value, Type type, int scale) {
  if (scale > 0)
    value = pool.make_alike(Op::Multiply, {value, pool.constant(static_cast<double>(power_of_ten(scale)))});
  value = pool.make_alike(type == Type::Integer ? Op::RoundEven : Op::Round, {value});
  const Int128 limit = float_ordinal(1e38);
  value = fit(pool, value, {-limit, limit},
              "overflow: a float here is not finite, or too large for an exact number");
  return reinterpret(pool, pool.make(Op::FromFloat, Type::Integer, {value}), type, scale);
}

Expr cast_to_decimal(ExpressionPool& pool, Expr value, std::span<const Expr> sizes) {
  std::array<Int128, 2> size{18, 3};
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const auto* number = std::get_if<Decimal>(&sizes[i]->constant);
    size.at(i) = number != nullptr && number->scale == 0 ? number->digits : -1;
  }
  const auto [precision, scale] = size;
  if (precision < 1 || precision > kMaxScale || scale < 0 || scale > precision) {
    pool.refuse("DECIMAL takes a precision from 1 to 38 and a scale up to the precision");
  }
  const Int128 limit = power_of_ten(static_cast<int>(precision)) - 1;
  return fit(pool, convert(pool, value, Type::Decimal, static_cast<int>(scale)), {-limit, limit},
             fmt::format("overflow: a value here does not fit DECIMAL({}, {})", precision, scale));
}

bool is_quoted_literal(const Expression& value) { return value.is_constant() && value.type == Type::Text; }

// A timestamp keeps its nanoseconds, and a literal those that it spells.
int time_scale_of(const Expression& value) {
  if (value.type == Type::Timestamp) return value.scale;
  const auto* text = std::get_if<std::string>(&value.constant);
  return text == nullptr ? 0 : parse_timestamp(*text).value_or(Timestamp{}).scale;
}

// Later ones take in earlier ones of the same family.
int rank_of(Type type) {
  constexpr std::array kOrder{Type::Boolean, Type::Integer, Type::Decimal,
                              Type::Float,   Type::Date,    Type::Timestamp};
  return static_cast<int>(std::find(kOrder.begin(), kOrder.end(), type) - kOrder.begin());
}

bool same_family(const Expression& left, const Expression& right) {
  return left.is_time() == right.is_time() && (left.type == Type::Text) == (right.type == Type::Text);
}

}  // namespace

Expr number_literal(ExpressionPool& pool, const std::string& text) {
  const auto number = parse_number(text);
  if (!number) pool.refuse(fmt::format("'{}' is not a number", text));
  if (std::holds_alternative<Decimal>(*number)) return pool.constant(*number);
  return pool.make({.type = Type::Float, .constant = to_double(*number) + 0.0, .text = text});
}

Expr reinterpret(ExpressionPool& pool, Expr value, Type type, int scale) {
  if (value->op == Op::Reinterpret) value = value->operands[0];
  if (value->type == type && value->scale == scale) return value;
  return pool.make({Op::Reinterpret, type, scale, {value}});
}

Expr as_integer(ExpressionPool& pool, Expr value) { return reinterpret(pool, value, Type::Integer); }

Expr floor_divided(ExpressionPool& pool, Expr integer, Int128 divisor) {
  if (divisor == 1) return integer;
  return pool.make({.op = Op::FloorDivide, .operands = {integer}, .amount = divisor});
}

Expr multiplied(ExpressionPool& pool, Expr integer, Int128 factor) {
  return factor == 1 ? integer : pool.make_alike(Op::Multiply, {integer, pool.integer(factor)});
}

Expr as_time(ExpressionPool& pool, Expr integer, Type type) {
  const Range calendar = type == Type::Date ? kDays : kMicroseconds;
  return reinterpret(pool, fit(pool, integer, calendar, "a date here lies outside the years 1 to 9999"),
                     type);
}

Expr rescale(ExpressionPool& pool, Expr value, int scale, Rounding rounding) {
  if (scale == value->scale) return value;
  const int kept = std::max(scale, 0);
  const Type type = kept > 0 ? Type::Decimal : value->type;
  Expr digits = as_integer(pool, value);
  if (scale > value->scale) {
    digits = multiplied(pool, digits, power_of_ten(scale - value->scale));
  } else if (value->scale - scale > kMaxScale) {
    digits = multiplied(pool, digits, 0);
  } else {
    digits = pool.make({.op = rounding == Rounding::Down ? Op::FloorDivide : Op::RoundDivide,
                        .operands = {digits},
                        .amount = power_of_ten(value->scale - scale)});
    digits = multiplied(pool, digits, power_of_ten(kept - scale));
  }
  return reinterpret(pool, digits, type, kept);
}

Expr convert(ExpressionPool& pool, Expr value, Type type, int scale) {
  if (value->type == type && value->scale == scale) return value;
  if (value->is_null()) return pool.null(type, scale);
  if (type == Type::Text) return pool.make(Op::ToText, type, {value});
  if (value->type == Type::Text) return pool.make({Op::FromText, type, scale, {value}});
  if (value->is_time() != (type == Type::Date || type == Type::Timestamp)) {
    pool.refuse(fmt::format("cannot convert {} to {}", type_name(value->type), type_name(type)));
  }
  switch (type) {
    case Type::Date:
      return reinterpret(
          pool,
          floor_divided(pool, as_integer(pool, value), kMicrosecondsPerDay * power_of_ten(value->scale)),
          type);
    case Type::Timestamp: {
      if (scale < value->scale)
        return reinterpret(pool, floor_divided(pool, as_integer(pool, value), 1000), type);
      const Int128 factor = power_of_ten(scale) * (value->type == Type::Date ? kMicrosecondsPerDay : 1);
      return reinterpret(pool, multiplied(pool, as_integer(pool, value), factor), type, scale);
    }
    case Type::Boolean:
      return pool.make({.op = Op::Within, .type = type, .operands = {value}, .ranges = complement({{0, 0}})});
    case Type::Float:
      return pool.make(Op::ToFloat, type, {value});
    default:
      if (value->type == Type::Float) return exact_of_float(pool, value, type, scale);
      return reinterpret(pool, rescale(pool, value, scale), type, scale);
  }
}

Expr cast(ExpressionPool& pool, Expr value, const std::string& type, std::span<const Expr> sizes) {
  constexpr std::array<std::pair<std::string_view, int>, 4> kIntegers{
      {{"tinyint", 8}, {"smallint", 16}, {"integer", 32}, {"bigint", 64}}};
  constexpr std::array<std::pair<std::string_view, Type>, 6> kPlain{{{"hugeint", Type::Integer},
                                                                     {"double", Type::Float},
                                                                     {"boolean", Type::Boolean},
                                                                     {"date", Type::Date},
                                                                     {"timestamp", Type::Timestamp},
                                                                     {"text", Type::Text}}};
  for (const auto& [name, bits] : kIntegers) {
    if (name != type) continue;
    const Int128 limit = Int128{1} << (bits - 1);
    return fit(pool, convert(pool, value, Type::Integer), {-limit, limit - 1},
               fmt::format("overflow: a value here does not fit the {} bits of type {}", bits, name));
  }
  for (const auto& [name, plain] : kPlain) {
    if (name == type)
      return convert(pool, value, plain, plain == Type::Timestamp ? time_scale_of(*value) : 0);
  }
  if (type == "decimal") return cast_to_decimal(pool, value, sizes);
  if (type != "real") pool.unsupported(fmt::format("the type {} is not supported", type));
  return pool.make_alike(Op::RoundSingle, {convert(pool, value, Type::Float)});
}

Expr adapt_literal(ExpressionPool& pool, Expr literal, const Expression& other) {
  if (!is_quoted_literal(*literal) || literal->is_null() || other.type == Type::Text) return literal;
  const auto& text = std::get<std::string>(literal->constant);
  if (other.is_number()) return number_literal(pool, text);
  return convert(pool, literal, other.type, other.type == Type::Timestamp ? time_scale_of(*literal) : 0);
}

void unify(ExpressionPool& pool, std::span<Expr> values, std::string_view action) {
  const auto* typed = std::to_address(std::find_if(values.begin(), values.end(), [](Expr value) {
    return !value->is_null() && !is_quoted_literal(*value);
  }));
  Expr widest = typed == values.data() + values.size() ? nullptr : *typed;
  int scale = 0;
  for (Expr& value : values) {
    if (value->is_null()) continue;
    if (widest == nullptr) widest = value;
    value = adapt_literal(pool, value, *widest);
    if (!same_family(*value, *widest)) {
      pool.refuse(fmt::format("cannot {} {} and {}; add a CAST", action, type_name(widest->type),
                              type_name(value->type)));
    }
    if (rank_of(value->type) > rank_of(widest->type)) widest = value;
    scale = std::max(scale, value->scale);
  }
  if (widest == nullptr) widest = values.front();
  for (Expr& value : values)
    value = convert(pool, value, widest->type, widest->type == Type::Float ? 0 : scale);
}

Expr require_number(ExpressionPool& pool, Expr value, std::string_view action) {
  if (value->is_number()) return value;
  if (value->is_null()) return pool.null();
  if (value->type == Type::Boolean) return as_integer(pool, value);
  if (is_quoted_literal(*value)) return number_literal(pool, std::get<std::string>(value->constant));
  pool.refuse(fmt::format("{} needs a number, but this is {}", action, type_name(value->type)));
}

Expr require_condition(ExpressionPool& pool, Expr value) {
  if (!value->is_null() && (value->is_time() || (value->type == Type::Text && !value->is_constant()))) {
    pool.refuse(fmt::format("a condition is needed here, but this is {}", type_name(value->type)));
  }
  return convert(pool, value, Type::Boolean);
}

}  // namespace clscope::query
