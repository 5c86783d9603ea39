#include "engine/query/bind/scope.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/query/bind/conversions.h"
#include "engine/query/bind/functions.h"
#include "engine/query/bind/nearest_name.h"
#include "engine/query/bind/operators.h"
#include "engine/query/scalar/text.h"

namespace clscope::query {
namespace {

using syntax::Kind;

constexpr std::size_t kMaxAliasDepth = 8;

// A name in the same case wins over one that differs in case.
std::optional<int> find_column(const Table& table, const std::string& name) {
  for (const bool same_case : {true, false}) {
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      const std::string& known = table.columns[i].name;
      if (same_case ? known == name : same_name(known, name)) return static_cast<int>(i);
    }
  }
  return std::nullopt;
}

bool holds_text(const Column& column, const std::string& text) {
  if (!column.dictionary) return false;
  const std::size_t code = column.dictionary->lower_bound(text);
  return code < column.dictionary->size() && (*column.dictionary)[code] == text;
}

[[noreturn]] void refuse_column(const ExpressionPool& pool, const std::string& name,
                                std::span<const BoundTable> tables) {
  std::vector<std::string> names;
  for (const BoundTable& table : tables) {
    for (const Column& column : table.table->columns) {
      if (holds_text(column, name)) {
        pool.refuse(fmt::format("there is no column {}; to mean that value of {}, put it in single quotes",
                                sql_name(name), sql_name(column.name)));
      }
      names.push_back(column.name);
    }
    names.insert(names.end(), table.table->unread_columns.begin(), table.table->unread_columns.end());
  }
  pool.refuse(fmt::format("there is no column {}{}", sql_name(name), suggestion(name, names)));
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

int Scope::table_named(const std::string& qualifier) const {
  std::vector<std::string> names;
  for (const BoundTable& table : query_.tables) {
    if (same_name(shown_name(table), qualifier)) return static_cast<int>(names.size());
    names.push_back(shown_name(table));
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    const BoundTable& table = query_.tables[i];
    if (same_name(table.name, qualifier) || (table.also_t && same_name(qualifier, "t")))
      return static_cast<int>(i);
  }
  query_.pool->refuse(
      fmt::format("this query has no table {}{}", sql_name(qualifier), suggestion(qualifier, names)));
}

bool Scope::is_merged(int table, const std::string& name) const {
  return std::any_of(merged_.begin(), merged_.end(), [&](const auto& merged) {
    return merged.first == table && same_name(merged.second, name);
  });
}

Expr Scope::bind_name(const syntax::Expression& name) {
  int first = 0;
  int end = joining_ ? *joining_ + 1 : static_cast<int>(query_.tables.size());
  if (!name.qualifier.empty()) {
    first = table_named(name.qualifier);
    end = first + 1;
  }
  Expr found = nullptr;
  for (int table = first; table < end; ++table) {
    const auto index = find_column(*query_.tables[table].table, name.text);
    if (!index || (found != nullptr && is_merged(table, name.text))) continue;
    if (found != nullptr) {
      query_.pool->refuse(fmt::format("{0} is ambiguous; write {1}.{0} or {2}.{0}", sql_name(name.text),
                                      sql_name(shown_name(query_.tables[found->table])),
                                      sql_name(shown_name(query_.tables[table]))));
    }
    found = query_.column(table, *index);
  }
  if (found == nullptr && name.qualifier.empty()) found = bind_alias(name.text);
  if (found == nullptr)
    refuse_column(*query_.pool, name.text, std::span(query_.tables).subspan(first, end - first));
  return found;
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

Expr Scope::bind_interval_sum(const syntax::Expression& sum) {
  const std::size_t side = sum.operands[1].kind == Kind::Interval ? 1 : 0;
  const syntax::Expression& written = sum.operands[side];
  Expr time = bind(sum.operands[1 - side]);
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
    case Kind::Number:
      return number_literal(pool, expression.text);
    case Kind::String:
      return pool.constant(expression.text);
    case Kind::Boolean:
      return pool.constant(expression.text == "true");
    case Kind::Null:
      return pool.null();
    case Kind::Interval:
      pool.refuse("an interval is supported only added to or subtracted from a date or a timestamp");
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
  return call(pool, expression.text, std::move(operands), expression.distinct);
}

Expr Scope::bind(const syntax::Expression& expression) {
  const auto& written = expression.operands;
  if (expression.kind == Kind::Binary &&
      ((expression.text == "+" && written[0].kind == Kind::Interval) ||
       ((expression.text == "+" || expression.text == "-") && written[1].kind == Kind::Interval))) {
    return bind_interval_sum(expression);
  }
  std::vector<Expr> operands;
  const bool counts_rows = expression.kind == Kind::Call && expression.text == "count" &&
                           written.size() == 1 && written[0].kind == Kind::Star && !expression.distinct;
  if (!counts_rows) {
    for (const syntax::Expression& operand : written) operands.push_back(bind(operand));
  }
  query_.pool->move_to(expression.offset);
  return bind_operation(expression, std::move(operands));
}

}  // namespace clscope::query
