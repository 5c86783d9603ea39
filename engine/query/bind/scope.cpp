#include "engine/query/bind/scope.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/query/bind/conversions.h"
#include "engine/query/bind/functions.h"
#include "engine/query/bind/names.h"
#include "engine/query/bind/nearest_name.h"
#include "engine/query/bind/operators.h"
#include "engine/query/scalar/text.h"

namespace clscope::query {
namespace {

using syntax::Kind;

constexpr std::size_t kMaxAliasDepth = 8;

[[noreturn]] void refuse_column(const ExpressionPool& pool, const std::string& name,
                                std::span<const BoundTable> bound) {
  std::vector<TablePtr> tables;
  for (const BoundTable& table : bound) tables.push_back(table.table);
  pool.refuse(missing_column(name, tables));
}

// Whether each column in it is a key, or stands within an aggregate.
bool is_grouped(Expr value, const BoundQuery& query) {
  if (value->op == Op::Column) return std::ranges::count(query.keys, value) > 0;
  return value->is_aggregate() ||
         std::ranges::all_of(value->operands, [&](Expr operand) { return is_grouped(operand, query); });
}

const std::string& shown_name(const BoundTable& table) {
  return table.alias.empty() ? table.name : table.alias;
}

}  // namespace

Expr BoundQuery::column(int table, int index) const {
  const Column& found = tables[table].table->columns[index];
  return pool->make({.op = Op::Column,
                     .type = found.type,
                     .scale = found.scale,
                     .table = table,
                     .index = index,
                     .single = found.single,
                     .composed = found.composed});
}

Expr BoundQuery::column_named(const std::string& name) const {
  const auto index = find_column(root_table(), name);
  if (!index) refuse_column(*pool, name, std::span(tables).subspan(root, 1));
  return column(root, *index);
}

std::optional<int> Scope::find_qualifier(const std::string& qualifier) const {
  const std::vector<BoundTable>& tables = query_.tables;
  auto found = std::ranges::find_if(
      tables, [&](const auto& table) { return same_name(shown_name(table), qualifier); });
  if (found == tables.end()) {
    found = std::ranges::find_if(tables, [&](const BoundTable& table) {
      return same_name(table.name, qualifier) || (table.also_t && same_name(qualifier, "t"));
    });
  }
  return found == tables.end() ? std::nullopt : std::optional<int>(found - tables.begin());
}

int Scope::table_named(const std::string& qualifier) const {
  if (const auto table = find_qualifier(qualifier)) return *table;
  std::vector<std::string> names;
  for (const BoundTable& table : query_.tables) names.push_back(shown_name(table));
  query_.pool->refuse(
      fmt::format("this query has no table {}{}", sql_name(qualifier), suggestion(qualifier, names)));
}

bool Scope::is_merged(int table, const std::string& name) const {
  return std::any_of(merged_.begin(), merged_.end(), [&](const auto& merged) {
    return merged.first == table && same_name(merged.second, name);
  });
}

Expr Scope::find_in(int first, int end, const std::string& name) const {
  Expr found = nullptr;
  for (int table = first; table < end; ++table) {
    const auto index = find_column(*query_.tables[table].table, name);
    if (!index || (found != nullptr && is_merged(table, name))) continue;
    if (found != nullptr) {
      query_.pool->refuse(fmt::format("{0} is ambiguous; write {1}.{0} or {2}.{0}", sql_name(name),
                                      sql_name(shown_name(query_.tables[found->table])),
                                      sql_name(shown_name(query_.tables[table]))));
    }
    found = query_.column(table, *index);
  }
  return found;
}

// What stands before a dot is a table, or else the start of a nested field's name, such as args.bytes.
Expr Scope::bind_name(const syntax::Expression& name) {
  const bool is_plain = name.qualifier.empty();
  const std::span tables(query_.tables);
  const int end = joining_ ? *joining_ + 1 : static_cast<int>(tables.size());
  const std::string whole = is_plain ? name.text : name.qualifier + '.' + name.text;
  const std::optional<int> table = is_plain ? std::nullopt : find_qualifier(name.qualifier);
  Expr found = table ? find_in(*table, *table + 1, name.text) : nullptr;
  if (found == nullptr) found = find_in(0, end, whole);
  if (found == nullptr && is_plain) found = bind_alias(name.text);
  if (found != nullptr) return found;
  if (table) refuse_column(*query_.pool, name.text, tables.subspan(*table, 1));
  const auto has_column = [&](const BoundTable& own) {
    return find_column(*own.table, name.text).has_value();
  };
  if (!is_plain && std::ranges::any_of(tables, has_column)) table_named(name.qualifier);
  refuse_column(*query_.pool, whole, tables.first(end));
}

Expr Scope::bind_subquery(const syntax::Expression& subquery) {
  if (const auto known = subqueries_.find(subquery.subquery.get()); known != subqueries_.end())
    return known->second;
  ExpressionPool& pool = *query_.pool;
  const BoundQuery inner = query::bind(*subquery.subquery, catalog_);
  if (inner.outputs.size() != 1)
    pool.refuse(fmt::format("this subquery must give one column, but gives {}", inner.outputs.size()));
  const std::vector<Row> rows = catalog_.first_rows(inner);
  if (rows.size() > 1) pool.refuse("this subquery must give one value, but gives several rows");
  const Expression& output = *inner.outputs.front();
  query_.holds_results = true;
  return subqueries_[subquery.subquery.get()] = pool.make(
             {.type = output.type, .scale = output.scale, .constant = rows.empty() ? Value{} : rows[0][0]});
}

Expr Scope::bind_alias(const std::string& alias) {
  for (const syntax::Output& output : outputs_) {
    if (!same_name(output.alias, alias)) continue;
    if (const auto [known, is_new] = aliases_.try_emplace(&output); !is_new) return known->second;
    if (++alias_depth_ > kMaxAliasDepth) query_.pool->refuse("aliases here refer to each other too deeply");
    Expr bound = bind(output.expression);
    --alias_depth_;
    return aliases_[&output] = bound;
  }
  return nullptr;
}

Expr Scope::bind_interval_sum(const syntax::Expression& sum, Binder bind_operand) {
  const std::size_t side = sum.operands[1].kind == Kind::Interval ? 1 : 0;
  const syntax::Expression& written = sum.operands[side];
  Expr time = (this->*bind_operand)(sum.operands[1 - side]);
  query_.pool->move_to(written.offset);
  auto interval = parse_interval(written.text);
  if (!interval) {
    query_.pool->refuse(fmt::format(
        "'{}' is not an interval; write one such as '90 days' or '1 year 2 months'", written.text));
  }
  if (sum.text == "-") *interval = {-interval->months, -interval->microseconds};
  return add_interval(*query_.pool, time, *interval);
}

Expr Scope::bind_operation(const syntax::Expression& expression, std::vector<Expr> operands) {
  ExpressionPool& pool = *query_.pool;
  switch (expression.kind) {
    case Kind::Column:
      return bind_name(expression);
    case Kind::Star:
      pool.refuse("* stands for all columns only in the SELECT list and in count(*)");
    case Kind::All:
      pool.refuse("ALL stands for the outputs only after GROUP BY and ORDER BY");
    case Kind::Subquery:
      return bind_subquery(expression);
    case Kind::Number:
      return number_literal(pool, expression.text);
    case Kind::String:
      return pool.constant(expression.text);
    case Kind::Boolean:
      return pool.constant(expression.text == "true");
    case Kind::Null:
      return pool.null();
    case Kind::Interval:
      pool.unsupported("an interval is supported only added to or subtracted from a date or a timestamp");
    case Kind::Cast:
      return cast(pool, operands[0], expression.text, std::span(operands).subspan(1));
    case Kind::Negate:
      return negated(pool, operands[0]);
    case Kind::Binary:
      return binary(pool, expression.text, operands[0], operands[1]);
    case Kind::And:
      return connected(pool, Op::And, operands);
    case Kind::Or:
      return connected(pool, Op::Or, operands);
    case Kind::Not:
      return logical_not(pool, operands[0]);
    case Kind::IsNull:
      return pool.make(Op::IsNull, Type::Boolean, std::move(operands));
    case Kind::Between:
      return connected(pool, Op::And,
                       std::array{binary(pool, ">=", operands[0], operands[1]),
                                  binary(pool, "<=", operands[0], operands[2])});
    case Kind::In:
      return in_list(pool, operands[0], std::span(operands).subspan(1));
    case Kind::Like:
      return like_test(pool, operands, expression.text == "ilike");
    case Kind::Case:
      return case_of(pool, std::move(operands));
    case Kind::Call:
      break;
  }
  return call(pool, expression, std::move(operands));
}

Expr Scope::bind_over_groups(const syntax::Expression& expression) {
  try {
    if (Expr plain = bind(expression); is_grouped(plain, query_)) return plain;
  } catch (const SqlError&) {
    // The alias may have another type than the column. Any other fault comes up again below.
  }
  const bool is_name = expression.kind == Kind::Column && expression.qualifier.empty();
  Expr aliased = is_name ? bind_alias(expression.text) : nullptr;
  return aliased != nullptr ? aliased : bind_with(expression, &Scope::bind_over_groups);
}

Expr Scope::bind_with(const syntax::Expression& expression, Binder bind_operand) {
  const auto& written = expression.operands;
  if (expression.kind == Kind::Binary &&
      ((expression.text == "+" && written[0].kind == Kind::Interval) ||
       ((expression.text == "+" || expression.text == "-") && written[1].kind == Kind::Interval))) {
    return bind_interval_sum(expression, bind_operand);
  }
  std::vector<Expr> operands;
  const bool counts_rows = expression.kind == Kind::Call && expression.text == "count" &&
                           written.size() == 1 && written[0].kind == Kind::Star && !expression.distinct;
  if (!counts_rows) {
    for (const syntax::Expression& operand : written) operands.push_back((this->*bind_operand)(operand));
  }
  query_.pool->move_to(expression.offset);
  return bind_operation(expression, std::move(operands));
}

}  // namespace clscope::query
