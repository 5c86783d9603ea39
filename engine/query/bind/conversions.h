// Casts, written or implied, and the common type of several expressions.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "engine/query/bind/expression_pool.h"

namespace clscope::query {

enum class Rounding : std::uint8_t { Nearest, Down };

// A number as the SQL spells it.
Expr number_literal(ExpressionPool& pool, const std::string& text);

Expr reinterpret(ExpressionPool& pool, Expr value, Type type, int scale = 0);
Expr as_integer(ExpressionPool& pool, Expr value);
Expr floor_divided(ExpressionPool& pool, Expr integer, Int128 divisor);
Expr multiplied(ExpressionPool& pool, Expr integer, Int128 factor);

// A day number or microseconds as a date or a timestamp, which fails outside the calendar.
Expr as_time(ExpressionPool& pool, Expr integer, Type type);

// An exact number at another scale; a negative scale rounds to tens, hundreds and so on.
Expr rescale(ExpressionPool& pool, Expr value, int scale, Rounding rounding = Rounding::Nearest);

// Converts as CAST does, and refuses what SQL cannot convert.
Expr convert(ExpressionPool& pool, Expr value, Type type, int scale = 0);

// CAST to the type that the parser names, with a decimal's precision and scale.
Expr cast(ExpressionPool& pool, Expr value, const std::string& type, std::span<const Expr> sizes);

// A quoted literal takes the type of what it is compared with.
Expr adapt_literal(ExpressionPool& pool, Expr literal, const Expression& other);

// Converts all to one type and scale. `action` names what needs it, for the error.
void unify(ExpressionPool& pool, std::span<Expr> values, std::string_view action);

// Refuses a value that is not a number; a boolean counts as 0 or 1 and a quoted literal is read.
Expr require_number(ExpressionPool& pool, Expr value, std::string_view action);
Expr require_condition(ExpressionPool& pool, Expr value);

}  // namespace clscope::query
