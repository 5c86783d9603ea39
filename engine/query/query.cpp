#include "engine/query/query.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/query/bind/unsupported_forms.h"
#include "engine/query/parse/clauses.h"
#include "engine/query/parse/column_ranges.h"
#include "engine/query/parse/syntax.h"
#include "engine/query/scalar/text.h"
#include "engine/query/sql_error.h"

namespace clscope {
namespace {

using query::same_name;
using syntax::Expression;
using syntax::Kind;

bool same_expression(const Expression& a, const Expression& b) {
  return a.kind == b.kind && a.subquery == b.subquery && a.distinct == b.distinct &&
         same_name(a.text, b.text) && std::ranges::equal(a.operands, b.operands, same_expression);
}

bool has_star(const syntax::Select& select) {
  return std::ranges::any_of(select.outputs,
                             [](const auto& output) { return output.expression.kind == Kind::Star; });
}

}  // namespace

struct Query::Parsed {
  explicit Parsed(std::string text) : sql(std::move(text)) {
    std::optional<syntax::Tokens> tokens;
    try {
      syntax::Select read = syntax::parse_tokens(tokens.emplace(sql));
      query::refuse_unsupported_forms(read);
      select = std::move(read);
      if (has_parts()) clauses = syntax::clauses_of(*tokens);
    } catch (const SqlError&) {
      fault = std::current_exception();
      if (!tokens) return;
      const syntax::Token& start = (*tokens)[0];
      if (tokens->size() > 2 && (start.is("select") || start.is("with") || start.is("from") || start.is('(')))
        clauses = syntax::order_clause_of(*tokens);
    }
  }

  bool has_parts() const { return !fault && !select.describes; }
  std::string first_table() const { return select.from.empty() ? "" : select.from[0].shown_name(); }
  std::string spelling_of(const std::string& column) const {
    return (select.from.size() > 1 ? sql_name(first_table()) + '.' : "") + sql_name(column);
  }
  Query with_conditions(std::vector<std::string> conditions) const {
    syntax::Clauses changed = clauses;
    changed.conditions = std::move(conditions);
    return changed.text();
  }

  std::string sql;
  std::exception_ptr fault;
  syntax::Select select;
  syntax::Clauses clauses;
};

Query::Query(std::string sql) : parsed_(std::make_shared<Parsed>(std::move(sql))) {}

const std::string& Query::sql() const { return parsed_->sql; }

const syntax::Select& Query::select() const {
  if (parsed_->fault) std::rethrow_exception(parsed_->fault);
  return parsed_->select;
}

std::optional<ColumnRange> Query::range_of(const std::string& column) const {
  std::optional<ColumnRange> all;
  for (const std::string& condition : parsed_->clauses.conditions) {
    const auto range = syntax::range_in(condition, parsed_->first_table(), column);
    if (range) syntax::narrow(all ? *all : all.emplace(*range), *range);
  }
  return all;
}

Query Query::with_range(const std::string& column, const std::optional<ColumnRange>& range) const {
  std::vector<std::string> added;
  if (range) added = syntax::conditions_for(*range, parsed_->spelling_of(column));
  std::vector<std::string> kept;
  const auto place_range = [&] { std::ranges::move(std::exchange(added, {}), std::back_inserter(kept)); };
  for (const std::string& old : parsed_->clauses.conditions) {
    syntax::range_in(old, parsed_->first_table(), column) ? place_range() : kept.push_back(old);
  }
  place_range();
  return !parsed_->has_parts() || kept == parsed_->clauses.conditions
             ? *this
             : parsed_->with_conditions(std::move(kept));
}

Query Query::with_value(std::size_t output, const std::string& name, const Value& value) const {
  const ColumnRange range =
      is_null(value) ? ColumnRange{.values = false, .nulls = true} : ColumnRange{.among = {value}};
  if (!parsed_->has_parts()) return *this;
  if (has_star(parsed_->select) || output >= parsed_->select.outputs.size()) return with_range(name, range);
  const syntax::Output& key = parsed_->select.outputs[output];
  const Kind kind = key.expression.kind;
  if (kind == Kind::Column && key.expression.qualifier.empty() && parsed_->select.from.size() == 1)
    return with_range(key.expression.text, range);
  const std::string subject =
      kind == Kind::Column || kind == Kind::Call ? key.source : fmt::format("({})", key.source);
  const std::string condition = syntax::conditions_for(range, subject).front();
  std::vector<std::string> conditions = parsed_->clauses.conditions;
  if (std::ranges::count(conditions, condition) > 0) return *this;
  conditions.push_back(condition);
  return parsed_->with_conditions(std::move(conditions));
}

Query Query::without_conditions() const {
  return parsed_->has_parts() ? parsed_->with_conditions({}) : *this;
}

std::string Query::condition() const { return parsed_->clauses.condition(); }

bool Query::differs_only_in_rows(const Query& other) const {
  return !parsed_->clauses.text().empty() && parsed_->clauses.outputs == other.parsed_->clauses.outputs &&
         parsed_->clauses.from == other.parsed_->clauses.from;
}

std::optional<Query::Order> Query::order() const {
  if (parsed_->fault && !parsed_->clauses.order.empty()) {
    const Query alone("SELECT 1" + parsed_->clauses.order);
    return alone.parsed_->fault ? std::nullopt : alone.order();
  }
  const syntax::Select& select = parsed_->select;
  if (select.order_by.empty()) return std::nullopt;
  const auto& [key, descending, nulls_first] = select.order_by.front();
  if (key.kind == Kind::All) return Order{0, descending};
  if (key.kind == Kind::Number) return Order{std::strtoul(key.text.c_str(), nullptr, 10) - 1, descending};
  for (std::size_t i = 0; i < select.outputs.size() && select.outputs[i].expression.kind != Kind::Star; ++i) {
    const syntax::Output& output = select.outputs[i];
    if ((key.kind == Kind::Column && same_name(key.text, output.alias)) ||
        same_expression(key, output.expression))
      return Order{i, descending};
  }
  return std::nullopt;
}

Query Query::ordered_by(Order order) const {
  if (parsed_->clauses.text().empty()) return *this;
  syntax::Clauses clauses = parsed_->clauses;
  clauses.order = fmt::format("{}ORDER BY {}{}", clauses.gap.ends_with('\n') ? '\n' : ' ', order.output + 1,
                              order.descending ? " DESC" : "");
  return clauses.text();
}

bool Query::has_groups() const { return parsed_->select.distinct || !parsed_->select.group_by.empty(); }

Query Query::counting() const {
  const syntax::Clauses& clauses = parsed_->clauses;
  return clauses.from.empty() ? *this
                              : Query(fmt::format("SELECT count(*) {}{}", clauses.from, clauses.where()));
}

Query Query::commonest(const std::string& column, std::size_t count) const {
  if (!parsed_->has_parts()) return *this;
  return fmt::format("SELECT {}, count(*) {}{} GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT {}",
                     parsed_->spelling_of(column), parsed_->clauses.from, parsed_->clauses.where(), count);
}

std::optional<std::vector<std::string>> Query::column_names() const {
  if (parsed_->fault) return std::nullopt;
  std::vector<std::string> names;
  for (const syntax::Select* select : syntax::selects_in(parsed_->select)) {
    if (has_star(*select)) return std::nullopt;
    for_each_part(*select, [&](const Expression& part) {
      if (part.kind != Kind::Column) return;
      names.push_back(part.text);
      if (!part.qualifier.empty()) names.push_back(part.qualifier + '.' + part.text);
    });
  }
  return names;
}

std::vector<std::string> Query::file_names() const {
  std::vector<std::string> names;
  try {
    const syntax::Tokens tokens(sql(), syntax::Dialect::Duckdb);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (tokens.may_name_a_file(i) && syntax::is_in_from(tokens, i)) names.push_back(tokens[i].text);
    }
  } catch (const SqlError&) {
    return {};
  }
  return names;
}

}  // namespace clscope
