// SQL's functions and aggregates, by name.
#pragma once

#include <string>
#include <vector>

#include "engine/query/bind/expression_pool.h"

namespace clscope::query {

// count(*) arrives without arguments.
Expr call(ExpressionPool& pool, const std::string& name, std::vector<Expr> arguments, bool distinct);

}  // namespace clscope::query
