// Remembers the last few statements, since the next one mostly differs in its literals alone. PostgreSQL's
// grammar takes half of the host's time for a query, which shows beside a scan on a GPU.
#pragma once

#include <list>

#include "engine/query/parse/syntax.h"
#include "engine/query/parse/tokens.h"

namespace clscope::syntax {

class RecentParses {
 public:
  // Gives just what syntax::parse gives.
  Select parse(std::string_view sql);

  // How many statements were made from an earlier one.
  std::uint64_t reuses() const { return reuses_; }

 private:
  struct Parse {
    explicit Parse(std::string_view text) : sql(text), tokens(sql), select(parse_tokens(tokens)) {}
    std::string sql;
    Tokens tokens;
    Select select;
  };

  std::list<Parse> parses_;  // the latest first
  std::uint64_t reuses_ = 0;
};

}  // namespace clscope::syntax
