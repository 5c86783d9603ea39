// Cuts a query's text at its WHERE, so that conditions can be replaced and the rest stays as it was typed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clscope {

struct SqlClauses {
  std::string head;                     // SELECT and FROM
  std::string gap = " ";                // what stands in front of WHERE
  std::vector<std::string> conditions;  // joined by AND
  std::string tail;                     // GROUP BY and all that follows
  std::size_t from = 0;                 // where FROM stands in the head; 0 without one
  bool grouped = false;

  std::string where() const;  // without the word
  std::string text() const;
  std::string counting_text() const;  // a query that only counts the matching rows
};

// Accepts any text; it is for the parser to find faults.
SqlClauses split_clauses(std::string_view sql);

}  // namespace clscope
