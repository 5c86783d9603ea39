// SQL's functions and aggregates, by name.
#pragma once

#include <string>
#include <vector>

#include "engine/query/bind/expression_pool.h"
#include "engine/query/parse/syntax.h"

namespace clscope::query {

// Throws Unsupported unless the device has a function of this name.
void require_function(const std::string& name, std::size_t offset);

// count(*) arrives without arguments.
Expr call(ExpressionPool& pool, const syntax::Expression& written, std::vector<Expr> arguments);

}  // namespace clscope::query
