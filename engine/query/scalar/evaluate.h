// Evaluates expressions on the host: constants, look-up tables, and what is computed from aggregates.
#pragma once

#include <span>

#include "engine/query/scalar/expression.h"
#include "engine/query/sql_error.h"

namespace clscope::query {

// See Column; `value` is neither NULL nor text.
Int128 ordinal_of(const Value& value);

SqlError overflow_error(const Expression& expression);

// The operation of `expression` on the values of its operands. Throws SqlError.
Value apply(const Expression& expression, std::span<const Value> operands);

// `expression` holds no Column; its Slots refer to `slots`.
Value evaluate(const Expression& expression, std::span<const Value> slots = {});

}  // namespace clscope::query
