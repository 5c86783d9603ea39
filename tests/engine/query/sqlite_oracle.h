// SQLite over the same tables, as an independent source of answers.
#pragma once

#include <memory>

#include "tests/engine/query/oracle/random_queries.h"

struct sqlite3;

namespace clscope::test {

class SqliteOracle {
 public:
  explicit SqliteOracle(const std::vector<PlainTable>& tables);

  // An output with a scale is a decimal's digits. Throws Error where SQLite refuses.
  TextRows run(const std::string& sql, const std::vector<int>& scales = {}) const;

 private:
  void load(const PlainTable& table) const;

  std::shared_ptr<sqlite3> database_;
};

}  // namespace clscope::test
