// Parts of dates and timestamps, and differences between them.
#pragma once

#include <string>

#include "engine/query/bind/expression_pool.h"

namespace clscope::query {

// Each takes the part's name as the SQL wrote it.
Expr date_part(ExpressionPool& pool, const std::string& part, Expr time);
Expr date_trunc(ExpressionPool& pool, const std::string& part, Expr time);

// How many boundaries of the part lie between the two.
Expr date_diff(ExpressionPool& pool, const std::string& part, Expr from, Expr to);

}  // namespace clscope::query
