// What shows that a statement is beyond the device before any of its tables is read.
#pragma once

#include "engine/query/parse/syntax.h"

namespace clscope::query {

// Throws Unsupported for an unknown function, a join without an equality, and a subquery that names an outer
// table.
void refuse_unsupported_forms(const syntax::Select& statement);

// Throws Unsupported for a column in a subquery that none of its own tables has.
void refuse_outer_columns(
    const syntax::Select& statement,
    const std::function<bool(const syntax::TableReference&, const std::string&)>& has_column);

}  // namespace clscope::query
