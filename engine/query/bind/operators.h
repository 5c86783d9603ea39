// SQL's arithmetic, comparisons and logic, typed and reduced to expressions.
#pragma once

#include <span>
#include <string_view>

#include "engine/query/bind/expression_pool.h"
#include "engine/query/scalar/literals.h"

namespace clscope::query {

// `symbol` is one of + - * / % = <> < <= > >=.
Expr binary(ExpressionPool& pool, std::string_view symbol, Expr left, Expr right);
Expr negated(ExpressionPool& pool, Expr value);
Expr add_interval(ExpressionPool& pool, Expr time, const Interval& interval);

// `op` is And or Or.
Expr connected(ExpressionPool& pool, Op op, std::span<const Expr> conditions);
Expr logical_not(ExpressionPool& pool, Expr condition);

// Whether the ordinal of `value` is in `ranges`.
Expr within(ExpressionPool& pool, Expr value, Ranges ranges);
Expr in_list(ExpressionPool& pool, Expr value, std::span<const Expr> list);

// The operands are the value, the pattern and perhaps the escape character.
Expr like_test(ExpressionPool& pool, std::span<const Expr> operands, bool ignore_case);

// The operands are as for Op::Case.
Expr case_of(ExpressionPool& pool, std::vector<Expr> operands);

}  // namespace clscope::query
