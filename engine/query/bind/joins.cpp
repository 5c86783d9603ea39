#include "engine/query/bind/joins.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "engine/query/bind/operators.h"
#include "engine/query/scalar/evaluate.h"

namespace clscope::query {
namespace {

// Sees through the scaling that gives a column the type of what it is compared with.
std::optional<Join> key_in(const Expression& side) {
  if (side.op == Op::Column) return Join{.table = side.table, .key = side.index};
  if (side.op == Op::Reinterpret) return key_in(side.operand());
  if (side.op != Op::Multiply || side.type != Type::Integer || !side.operand(1).is_constant() ||
      side.operand(1).is_null()) {
    return std::nullopt;
  }
  auto join = key_in(side.operand());
  if (!join || join->key_factor != 1) return std::nullopt;
  join->key_factor = ordinal_of(side.operand(1).constant);
  return join->key_factor > 0 && join->key_factor <= power_of_ten(18) ? join : std::nullopt;
}

// One attempt to reach every table from one root.
class Attempt {
 public:
  Attempt(const BoundQuery& query, std::span<const JoinClause> clauses, const Catalog& catalog, int root)
      : query_(query),
        clauses_(clauses),
        catalog_(catalog),
        reached_(clauses.size()),
        conditions_(query.conditions) {
    reached_[root] = true;
    for (std::size_t before = 0; before != joins_.size() + 1;) {
      before = joins_.size() + 1;
      for (std::size_t table = 0; table < clauses.size(); ++table) {
        if (!reached_[table]) reach(static_cast<int>(table));
      }
    }
  }

  bool complete() const { return joins_.size() + 1 == clauses_.size(); }

  void apply_to(BoundQuery& query) {
    query.joins = std::move(joins_);
    query.conditions = std::move(conditions_);
  }

  Unsupported failure() const {
    const auto table = std::find(reached_.begin(), reached_.end(), false) - reached_.begin();
    if (!duplicate_.empty()) return {duplicate_, clauses_[table].offset};
    return {fmt::format(
                "this join is not supported: {} needs an equality between one of its columns, a unique key, "
                "and a value of the same kind from the other tables",
                sql_name(query_.tables[table].name)),
            clauses_[table].offset};
  }

 private:
  bool can_evaluate(const Expression& value, int also = -1) const {
    bool known = true;
    for_each_column(value, [&](const Expression& column) {
      known = known && (reached_[column.table] || column.table == also);
    });
    return known;
  }

  std::optional<Join> join_by(const Expression& condition, int table) {
    for (std::size_t side = 0; side < 2 && condition.op == Op::Equal; ++side) {
      auto join = key_in(condition.operand(side));
      if (!join || join->table != table || !can_evaluate(condition.operand(1 - side))) continue;
      const BoundTable& joined = query_.tables[table];
      if (const Value twice = catalog_.duplicate(joined.table, join->key); !is_null(twice)) {
        duplicate_ = fmt::format(
            "a join is supported only to a unique key, but {}.{} holds {} more than once",
            sql_name(joined.name), sql_name(joined.table->columns[join->key].name), sql_literal(twice));
        continue;
      }
      join->probe = condition.operands[1 - side];
      return join;
    }
    return std::nullopt;
  }

  void reach(int table) {
    const JoinClause& clause = clauses_[table];
    std::vector<Expr> on = clause.on;
    if (!std::all_of(on.begin(), on.end(), [&](Expr part) { return can_evaluate(*part, table); })) return;
    std::vector<Expr>& candidates = clause.left ? on : conditions_;
    for (auto condition = candidates.begin(); condition != candidates.end(); ++condition) {
      auto join = join_by(**condition, table);
      if (!join) continue;
      candidates.erase(condition);
      join->left = clause.left;
      if (!on.empty()) join->condition = connected(*query_.pool, Op::And, on);
      joins_.push_back(*join);
      reached_[table] = true;
      return;
    }
  }

  const BoundQuery& query_;
  std::span<const JoinClause> clauses_;
  const Catalog& catalog_;
  std::vector<bool> reached_;
  std::vector<Expr> conditions_;
  std::vector<Join> joins_;
  std::string duplicate_;
};

}  // namespace

void arrange_joins(BoundQuery& query, std::span<const JoinClause> clauses, const Catalog& catalog) {
  if (clauses.size() < 2) return;
  // The largest table is the likeliest to hold the repeated keys, and the best one to scan.
  std::vector<int> roots(clauses.size());
  std::iota(roots.begin(), roots.end(), 0);
  std::erase_if(roots, [&](int table) { return clauses[table].left; });
  std::stable_sort(roots.begin(), roots.end(),
                   [&](int a, int b) { return query.tables[a].table->rows > query.tables[b].table->rows; });
  for (const int root : roots) {
    Attempt attempt(query, clauses, catalog, root);
    if (!attempt.complete()) continue;
    query.root = root;
    attempt.apply_to(query);
    return;
  }
  throw Attempt(query, clauses, catalog, 0).failure();
}

}  // namespace clscope::query
