// How large a query for the device may be. The limits keep every recursive stage after the parser within its
// stack.
#pragma once

#include <string>

#include "engine/query/sql_error.h"

namespace clscope::syntax {

constexpr std::size_t kMaxSqlBytes = 100'000;
constexpr int kMaxNesting = 200;  // parentheses, operators and calls inside one another
// Forms such as CASE x WHEN and nullif repeat an operand, which doubles it at each level.
constexpr std::size_t kMaxRepeatedNodes = 100'000;

inline Unsupported nested_too_deeply(std::size_t offset) {
  return {"the query is nested more than " + std::to_string(kMaxNesting) + " levels deep", offset};
}

}  // namespace clscope::syntax
