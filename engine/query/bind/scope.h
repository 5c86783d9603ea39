// Binds the expressions of one query: looks up names, then types each operation.
#pragma once

#include "engine/query/bind/bound_query.h"

namespace clscope::query {

class Scope {
 public:
  // `outputs` lend their aliases to names that no column has.
  Scope(BoundQuery& query, const Catalog& catalog, std::span<const syntax::Output> outputs)
      : query_(query), catalog_(catalog), outputs_(outputs) {}

  Expr bind(const syntax::Expression& expression) { return bind_with(expression, &Scope::bind); }
  // For HAVING: outside aggregates, an alias comes before a column of its name that is not a key.
  Expr bind_over_groups(const syntax::Expression& expression);

  // The table that a qualifier names.
  int table_named(const std::string& qualifier) const;

  // While set, only tables up to this one are seen, and a bare name prefers those before it.
  void set_joining(std::optional<int> table) { joining_ = table; }

  // USING makes the right table's column of this name the same as the left's.
  void merge_column(int table, const std::string& name) { merged_.emplace_back(table, name); }
  bool is_merged(int table, const std::string& name) const;

 private:
  using Binder = Expr (Scope::*)(const syntax::Expression&);
  Expr bind_with(const syntax::Expression& expression, Binder bind_operand);
  std::optional<int> find_qualifier(const std::string& qualifier) const;
  Expr find_in(int first, int end, const std::string& name) const;
  Expr bind_name(const syntax::Expression& name);
  Expr bind_subquery(const syntax::Expression& subquery);
  Expr bind_alias(const std::string& alias);
  Expr bind_operation(const syntax::Expression& expression, std::vector<Expr> operands);
  Expr bind_interval_sum(const syntax::Expression& sum, Binder bind_operand);

  BoundQuery& query_;
  const Catalog& catalog_;
  std::span<const syntax::Output> outputs_;
  std::unordered_map<const syntax::Select*, Expr> subqueries_;
  std::unordered_map<const syntax::Output*, Expr> aliases_;  // null while being bound
  std::size_t alias_depth_ = 0;
  std::optional<int> joining_;
  std::vector<std::pair<int, std::string>> merged_;
};

}  // namespace clscope::query
