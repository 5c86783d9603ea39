#include "engine/query/bind/bound_query.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/query/bind/conversions.h"
#include "engine/query/bind/description.h"
#include "engine/query/bind/joins.h"
#include "engine/query/bind/names.h"
#include "engine/query/bind/scope.h"
#include "engine/query/scalar/text.h"
#include "engine/table/encode.h"

namespace clscope::query {
namespace {

using syntax::Kind;

std::size_t position_in(std::vector<Expr>& list, Expr wanted) {
  const std::size_t position = std::find(list.begin(), list.end(), wanted) - list.begin();
  if (position == list.size()) list.push_back(wanted);
  return position;
}

class QueryBinder {
 public:
  QueryBinder(const syntax::Select& select, const Catalog& catalog)
      : select_(select), catalog_(catalog), pool_(*query_.pool), scope_(query_, catalog, select.outputs) {}

  BoundQuery bind() {
    bind_from();
    for (const syntax::Output& output : select_.outputs) bind_output(output);
    for (const syntax::Expression& key : select_.group_by) bind_key(key);
    if (select_.having) query_.having = require_condition(pool_, scope_.bind_over_groups(*select_.having));
    for (const auto& [key, descending, nulls_first] : select_.order_by) {
      for (Expr value : key.kind == Kind::All ? query_.outputs : std::vector{output_or_expression(key, true)})
        query_.order.push_back({value, descending, nulls_first});
    }
    query_.limit = row_count(select_.limit, "LIMIT");
    query_.offset = row_count(select_.offset, "OFFSET").value_or(0);
    settle_groups();
    return std::move(query_);
  }

 private:
  static Expr without_aggregate(Expr value, const syntax::Expression& written, std::string_view clause) {
    if (!value->has_aggregate) return value;
    throw SqlError(
        fmt::format("{} cannot hold an aggregate{}", clause, clause == "WHERE" ? "; use HAVING" : ""),
        written.offset);
  }

  void add_conjuncts(std::vector<Expr>& list, const syntax::Expression& written, std::string_view clause) {
    Expr condition = require_condition(pool_, without_aggregate(scope_.bind(written), written, clause));
    if (condition->op == Op::And) {
      list.insert(list.end(), condition->operands.begin(), condition->operands.end());
    } else {
      list.push_back(condition);
    }
  }

  // The parser writes USING (k) as k = right.k, with both sides at the same place.
  void merge_using_columns(const syntax::Expression& on, int table) {
    if (on.kind == Kind::And) {
      for (const syntax::Expression& part : on.operands) merge_using_columns(part, table);
    } else if (on.kind == Kind::Binary && on.operands[0].kind == Kind::Column &&
               on.operands[1].kind == Kind::Column && on.operands[0].offset == on.operands[1].offset) {
      scope_.merge_column(table, on.operands[0].text);
    }
  }

  void bind_from() {
    for (const syntax::TableReference& reference : select_.from) {
      const NamedTable& named = table_named(catalog_.tables, reference.name, reference.offset);
      const BoundTable table{named.name, reference.alias, named.table, &named == catalog_.tables.data()};
      for (const BoundTable& earlier : query_.tables) {
        if (same_name(earlier.alias, table.alias) && (!table.alias.empty() || earlier.name == table.name)) {
          throw SqlError("two tables of this query have the same name; give each an alias of its own",
                         reference.offset);
        }
      }
      query_.tables.push_back(table);
    }
    std::vector<JoinClause> clauses;
    for (const syntax::TableReference& reference : select_.from) {
      const int table = static_cast<int>(clauses.size());
      JoinClause& clause =
          clauses.emplace_back(JoinClause{reference.join == syntax::JoinKind::Left, {}, reference.offset});
      if (!reference.on) continue;
      merge_using_columns(*reference.on, table);
      scope_.set_joining(table);
      add_conjuncts(clause.left ? clause.on : query_.conditions, *reference.on, "ON");
    }
    scope_.set_joining(std::nullopt);
    if (query_.tables.empty()) {
      static const TablePtr one_row = encode_table(1, {});
      query_.tables.push_back({.table = one_row});
    }
    if (select_.where) add_conjuncts(query_.conditions, *select_.where, "WHERE");
    arrange_joins(query_, clauses, catalog_);
  }

  void add_output(Expr value, std::string name) {
    query_.outputs.push_back(value);
    const bool keeps_unit = value->is_aggregate() && value->op != Op::Count &&
                            value->op != Op::SampleVariance && value->op != Op::PopulationVariance;
    const Expression& measured = keeps_unit ? value->operand() : *value;
    query_.columns.push_back({std::move(name), value->type, value->has_aggregate,
                              measured.op == Op::Column ? query_.column_of(measured).unit : ""});
  }

  void bind_output(const syntax::Output& output) {
    const syntax::Expression& written = output.expression;
    if (written.kind != Kind::Star) {
      Expr value = scope_.bind(written);
      const bool plain = written.kind == Kind::Column && value->op == Op::Column;
      const std::string& unaliased = plain ? query_.column_of(*value).name : output.source;
      add_output(value, output.alias.empty() ? unaliased : output.alias);
      return;
    }
    pool_.move_to(written.offset);
    if (select_.from.empty()) pool_.refuse("* needs a table; add FROM t");
    const int only = written.qualifier.empty() ? -1 : scope_.table_named(written.qualifier);
    for (int table = 0; table < std::ssize(query_.tables); ++table) {
      const auto& columns = query_.tables[table].table->columns;
      for (int index = 0; index < std::ssize(columns); ++index) {
        if (only < 0 ? !scope_.is_merged(table, columns[index].name) : table == only) {
          add_output(query_.column(table, index), columns[index].name);
        }
      }
    }
  }

  // A whole number is an output's position. In ORDER BY an output's name comes before a column's.
  Expr output_or_expression(const syntax::Expression& written, bool outputs_first) {
    if (outputs_first && written.kind == Kind::Column && written.qualifier.empty()) {
      for (std::size_t i = 0; i < query_.outputs.size(); ++i) {
        if (same_name(query_.columns[i].name, written.text)) return query_.outputs[i];
      }
    }
    Expr value = scope_.bind(written);
    if (written.kind != Kind::Number || value->type != Type::Integer) return value;
    const Int128 position = std::get<Decimal>(value->constant).digits;
    if (position < 1 || position > std::ssize(query_.outputs)) {
      pool_.refuse(
          fmt::format("there is no output number {}; the query has {}", position, query_.outputs.size()));
    }
    return query_.outputs[static_cast<std::size_t>(position) - 1];
  }

  void bind_key(const syntax::Expression& key) {
    if (key.kind != Kind::All) {
      position_in(query_.keys, without_aggregate(output_or_expression(key, false), key, "GROUP BY"));
      return;
    }
    for (Expr output : query_.outputs) {
      if (!output->has_aggregate && !output->is_constant()) position_in(query_.keys, output);
    }
  }

  std::optional<std::uint64_t> row_count(const std::optional<syntax::Expression>& written,
                                         std::string_view clause) {
    if (!written) return std::nullopt;
    Expr count = scope_.bind(*written);
    if (count->is_null()) return std::nullopt;
    if (count->is_constant() && count->is_number()) count = convert(pool_, count, Type::Integer);
    const auto* number = std::get_if<Decimal>(&count->constant);
    if (!count->is_constant() || number == nullptr || number->digits < 0) {
      throw SqlError(fmt::format("{} takes a constant number of rows, 0 or more", clause), written->offset);
    }
    return static_cast<std::uint64_t>(std::min(number->digits, Int128{1} << 62));
  }

  // The same expression over a group's keys and aggregates.
  Expr over_slots(Expr value) {
    if (value->is_constant()) return value;
    pool_.move_to(value->offset);
    std::size_t slot = std::find(query_.keys.begin(), query_.keys.end(), value) - query_.keys.begin();
    if (value->is_aggregate()) slot += position_in(query_.aggregates, value);
    if (slot < query_.keys.size() || value->is_aggregate()) {
      return pool_.make({.op = Op::Slot,
                         .type = value->type,
                         .scale = value->scale,
                         .index = static_cast<int>(slot),
                         .single = value->single,
                         .composed = value->composed});
    }
    if (value->op == Op::Column) {
      pool_.refuse(fmt::format("{} must be in GROUP BY or inside an aggregate",
                               sql_name(query_.column_of(*value).name)));
    }
    Expression copy = *value;
    for (Expr& operand : copy.operands) operand = over_slots(operand);
    pool_.move_to(value->offset);
    return pool_.make(std::move(copy));
  }

  void settle_groups() {
    const auto& outputs = query_.outputs;
    query_.grouped = !query_.keys.empty() || query_.having != nullptr ||
                     std::any_of(outputs.begin(), outputs.end(), [](Expr e) { return e->has_aggregate; }) ||
                     std::any_of(query_.order.begin(), query_.order.end(),
                                 [](const SortKey& k) { return k.value->has_aggregate; });
    query_.distinct = select_.distinct && query_.grouped;
    if (select_.distinct && !query_.grouped) {
      for (Expr output : outputs) position_in(query_.keys, output);
      query_.grouped = true;
    }
    if (!query_.grouped) return;
    for (Expr& output : query_.outputs) output = over_slots(output);
    if (query_.having != nullptr) query_.having = over_slots(query_.having);
    for (SortKey& key : query_.order) key.value = over_slots(key.value);
  }

  const syntax::Select& select_;
  const Catalog& catalog_;
  BoundQuery query_;
  ExpressionPool& pool_;
  Scope scope_;
};

}  // namespace

BoundQuery bind(const syntax::Select& select, const Catalog& catalog) {
  BoundQuery bound = QueryBinder(select, catalog).bind();
  if (!select.describes) return bound;
  const std::array description{NamedTable{"", description_of(bound)}};
  return bind({.outputs = {{.expression = {.kind = Kind::Star}}}, .from = {{.name = "t"}}}, {description});
}

}  // namespace clscope::query
