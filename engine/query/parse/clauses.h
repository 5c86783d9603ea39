// A statement's text cut at its WHERE and its ORDER BY, so that these can be replaced and the rest stays as
// typed.
#pragma once

#include "engine/query/parse/tokens.h"

namespace clscope::syntax {

struct Clauses {
  std::string outputs;                  // from SELECT up to FROM
  std::string from;                     // with the word; empty without one
  std::string gap = " ";                // what stands in front of WHERE
  std::vector<std::string> conditions;  // joined by AND
  std::string groups;                   // GROUP BY and HAVING; this and the next two start with their blanks
  std::string order;
  std::string tail;

  std::string condition() const;
  std::string where() const;
  std::string text() const;
};

// The tokens are those of a valid statement.
Clauses clauses_of(const Tokens& tokens);

// For a statement that only DuckDB reads: all in front of its last ORDER BY counts as `outputs`.
Clauses order_clause_of(const Tokens& tokens);

// In a statement of any dialect, the conditions of the WHERE that follows the FROM that holds this token.
std::vector<std::string> conditions_after(const Tokens& tokens, std::size_t token);

// Whether this token stands directly in a statement's FROM, or in place of one after DESCRIBE or SUMMARIZE.
bool is_in_from(const Tokens& tokens, std::size_t token);

// The text of each output of a statement's outermost SELECT.
std::vector<std::string> outputs_of(const Tokens& tokens);

}  // namespace clscope::syntax
