// Between a ColumnRange and the condition that says the same.
#pragma once

#include "engine/query/query.h"

namespace clscope::syntax {

// Nothing unless `condition` is a plain range of that column of the table that the query calls `table`.
std::optional<ColumnRange> range_in(const std::string& condition, const std::string& table,
                                    const std::string& column);

// What both leave, as far as their literals compare.
void narrow(ColumnRange& range, const ColumnRange& other);

// Conditions on what is spelled `subject`, to be joined by AND.
std::vector<std::string> conditions_for(const ColumnRange& range, const std::string& subject);

}  // namespace clscope::syntax
