// Binds the expressions of one query: looks up names, then types each operation.
#pragma once

#include "engine/query/bind/bound_query.h"

namespace clscope::query {

class Scope {
 public:
  // `outputs` lend their aliases to names that no column has.
  Scope(BoundQuery& query, std::span<const syntax::Output> outputs) : query_(query), outputs_(outputs) {}

  Expr bind(const syntax::Expression& expression);

  // The table that a qualifier names.
  int table_named(const std::string& qualifier) const;

  // While set, only tables up to this one are seen, and a bare name prefers those before it.
  void set_joining(std::optional<int> table) { joining_ = table; }

  // USING makes the right table's column of this name the same as the left's.
  void merge_column(int table, const std::string& name) { merged_.emplace_back(table, name); }
  bool is_merged(int table, const std::string& name) const;

 private:
  Expr bind_name(const syntax::Expression& name);
  Expr bind_alias(const std::string& alias);
  Expr bind_operation(const syntax::Expression& expression, std::vector<Expr> operands);
  Expr bind_interval_sum(const syntax::Expression& sum);

  BoundQuery& query_;
  std::span<const syntax::Output> outputs_;
  std::unordered_map<const syntax::Output*, Expr> aliases_;  // null while being bound
  std::size_t alias_depth_ = 0;
  std::optional<int> joining_;
  std::vector<std::pair<int, std::string>> merged_;
};

}  // namespace clscope::query
