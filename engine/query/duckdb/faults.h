// Makes one message with a place out of what the device and DuckDB each have against a query.
#pragma once

#include "engine/query/duckdb/handover.h"

namespace clscope::query::duckdb {

// Why the device gave the query up.
struct Obstacle {
  const SqlError& error;
  bool was_parsed = false;

  // As opposed to something that the device knows to be SQL, and cannot do.
  bool may_be_a_mistake() const { return dynamic_cast<const Unsupported*>(&error) == nullptr; }
  // Completes "There are no bounds, because".
  std::string reason() const;
};

// `tokens` is null for a text that has none that clscope knows.
[[noreturn]] void refuse_without_duckdb(const Obstacle& obstacle);
[[noreturn]] void refuse_statement(const Obstacle& obstacle, const syntax::Tokens* tokens);
[[noreturn]] void refuse_syntax(const Obstacle& obstacle, const syntax::Tokens* tokens,
                                const Refusal& refusal);
// Where DuckDB gives no place, as before 2.0: the first mention of the name that it did not find, or else 0.
std::size_t guessed_offset(const Refusal& refusal, const syntax::Tokens* tokens);
[[noreturn]] void refuse_meaning(const Obstacle& obstacle, const syntax::Tokens* tokens,
                                 const Refusal& refusal, std::size_t offset,
                                 std::span<const Handover> tables);

}  // namespace clscope::query::duckdb
