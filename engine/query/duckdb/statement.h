// What a statement reads, from the tree that DuckDB's parser gives.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/query/duckdb/process.h"

namespace clscope::query::duckdb {

// One mention of a table.
struct Reference {
  std::string name;
  std::string alias;
  std::size_t offset = 0;
  bool needs_every_column = false;
  // A row of it that fails its SELECT's WHERE cannot change the result, as it could in an outer join or a
  // sample.
  bool may_be_filtered = false;
  bool may_be_a_with = false;  // one of that name is defined somewhere out of sight

  const std::string& shown_name() const { return alias.empty() ? name : alias; }
};

struct Statement {
  std::vector<Reference> references;
  std::vector<std::string> names;  // that may stand for columns
  // For each output, whether it has a name of its own. Empty if a * hides their number.
  std::vector<bool> named_outputs;
  bool shows_tables = false;
};

// Nothing unless it is one SELECT. Throws Refusal for its syntax, and SqlError for a part that writes, or
// that reads anything but tables.
std::optional<Statement> read_statement(Process& process, const std::string& sql);

}  // namespace clscope::query::duckdb
