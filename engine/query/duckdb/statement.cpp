#include "engine/query/duckdb/statement.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "engine/query/scalar/text.h"
#include "engine/query/sql_error.h"
#include "engine/text/ascii.h"
#include "engine/text/json.h"

namespace clscope::query::duckdb {
namespace {

const Json& part(const Json& node, const char* key) {
  static const Json missing;
  const auto found = node.find(key);
  return found == node.end() ? missing : *found;
}

std::string text(const Json& node, const char* key) {
  return part(node, key).is_string() ? part(node, key).get<std::string>() : "";
}

std::size_t offset_of(const Json& node) {
  const Json& place = part(node, "query_location");
  return place.is_number_unsigned() && place < UINT32_MAX ? place.get<std::size_t>() : 0;
}

class Reader {
 public:
  Statement read(const Json& root) {
    walk(root);
    for (Reference& reference : statement_.references) {
      // A table's name as a value stands for a struct of all its columns.
      reference.needs_every_column |= has_name(values_, reference.shown_name());
      reference.may_be_a_with = has_name(all_withs_, reference.name);
      reference.may_be_filtered &= !reference.may_be_a_with;
    }
    const Json* first = &root;
    while (first->contains("left") || first->contains("children"))
      first = first->contains("left") ? &part(*first, "left") : &part(*first, "children").at(0);
    for (const Json& output : part(*first, "select_list"))
      statement_.named_outputs.push_back(output.contains("alias") ||
                                         is_one_of(text(output, "class"), {"COLUMN_REF", "STAR"}));
    return std::move(statement_);
  }

 private:
  // One SELECT: its own FROM's references, and whether it takes columns without naming them.
  struct Block {
    std::vector<std::size_t> references;
    bool takes_every_column = false;
  };

  void walk_parts(const Json& node, std::initializer_list<std::string_view> but = {}) {
    for (const auto& item : node.items()) {
      if (item.value().is_structured() && std::ranges::count(but, item.key()) == 0) walk(item.value());
    }
  }

  void walk(const Json& node) {
    const std::string type = text(node, "type");
    if (type.ends_with("_NODE")) return read_query(node, false);
    if (type == "BASE_TABLE") return add_reference(node, false);
    if (type == "TABLE_FUNCTION") require_harmless(part(node, "function"));
    if (type == "SHOW_REF" && !node.contains("query")) statement_.shows_tables = true;
    if (type == "STAR" || type == "POSITIONAL_REFERENCE" || type == "PIVOT") block_.takes_every_column = true;
    if (node.contains("relation_name")) values_.push_back(text(node, "relation_name"));
    if (type == "COLUMN_REF") add_names(part(node, "column_names"));
    // x.lower() is a function in the schema x.
    if (node.contains("function_name") && node.contains("schema"))
      add_names(Json::array({text(node, "catalog"), text(node, "schema")}));
    if (text(node, "subquery_type") == "EXISTS")
      return read_query(part(part(node, "subquery"), "node"), true);
    if (node.is_structured()) walk_parts(node);
  }

  // Any run of the parts of a.b.c may be a column.
  void add_names(const Json& parts) {
    for (auto first = parts.begin(); first != parts.end(); ++first) {
      std::string name;
      for (auto last = first; last != parts.end(); ++last)
        statement_.names.push_back(name += (last == first ? "" : ".") + last->get<std::string>());
    }
    if (!parts.empty()) values_.push_back(parts.back());
  }

  static void require_harmless(const Json& function) {
    const std::string name = lower_case(text(function, "function_name"));
    if (is_one_of(name,
                  {"range", "generate_series", "unnest", "repeat", "repeat_row", "json_each", "json_tree"}))
      return;
    throw SqlError(fmt::format("{} cannot stand in FROM: a query reads only its tables{}", name,
                               name.starts_with("read_") ? "; name a file as in FROM 'trips.csv'" : ""),
                   offset_of(function));
  }

  void read_query(const Json& node, bool only_exists) {
    const std::string type = text(node, "type");
    if (!is_one_of(type, {"SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE", "CTE_NODE"})) {
      throw SqlError(fmt::format("{} is not supported; a query only reads", type.substr(0, type.find('_'))),
                     0);
    }
    const std::size_t outer_withs = withs_.size();
    Block outer = std::exchange(block_, {});
    for (const Json& with : part(part(node, "cte_map"), "map")) {
      walk(with);
      withs_.push_back(all_withs_.emplace_back(text(with, "key")));
    }
    walk(part(node, "left"));
    if (node.contains("cte_name")) withs_.push_back(text(node, "cte_name"));
    walk(part(node, "select_list"));
    // EXISTS (SELECT * ...) looks at no column, unless another clause counts them by position.
    if (only_exists && !node.contains("group_expressions") && !node.contains("modifiers") &&
        text(node, "aggregate_handling") == "STANDARD_HANDLING" && part(node, "select_list").size() == 1 &&
        text(part(node, "select_list")[0], "type") == "STAR" && part(node, "select_list")[0].size() <= 4)
      block_.takes_every_column = false;
    read_from(part(node, "from_table"), !node.contains("sample"));
    walk_parts(node, {"cte_map", "left", "select_list", "from_table"});
    for (const std::size_t reference : block_.references)
      statement_.references[reference].needs_every_column |= block_.takes_every_column;
    block_ = std::move(outer);
    withs_.resize(outer_withs);
  }

  void read_from(const Json& node, bool may_filter) {
    const std::string type = text(node, "type");
    if (type == "BASE_TABLE") return add_reference(node, may_filter);
    if (type != "JOIN") return walk(node);
    const std::string kind = text(node, "join_type");
    may_filter = may_filter && !node.contains("sample") &&
                 is_one_of(text(node, "ref_type"), {"REGULAR", "CROSS", "NATURAL"});
    read_from(part(node, "left"), may_filter && is_one_of(kind, {"INNER", "LEFT", "SEMI", "ANTI"}));
    read_from(part(node, "right"), may_filter && kind == "INNER");
    for (const Json& name : part(node, "using_columns")) statement_.names.push_back(name);
    block_.takes_every_column |= text(node, "ref_type") == "NATURAL";
    walk_parts(node, {"left", "right"});
  }

  void add_reference(const Json& node, bool may_filter) {
    std::string name = text(node, "table_name");
    const std::string schema = text(node, "schema_name");
    if (schema.empty() && has_name(withs_, name)) return;
    if (!schema.empty() && !equals_ignoring_case(schema, "main")) {
      throw SqlError(
          fmt::format("there is no table {}.{}; a file's name goes in single quotes", schema, name),
          offset_of(node));
    }
    const bool renames_columns = node.contains("column_name_alias");
    block_.references.push_back(statement_.references.size());
    statement_.references.push_back({std::move(name), text(node, "alias"), offset_of(node), renames_columns,
                                     may_filter && !renames_columns && !node.contains("sample")});
    walk_parts(node);
  }

  Statement statement_;
  Block block_;
  std::vector<std::string> withs_;  // in sight
  std::vector<std::string> all_withs_;
  std::vector<std::string> values_;  // the names that stand alone, or last
};

}  // namespace

std::optional<Statement> read_statement(Process& process, const std::string& sql) {
  const std::string json =
      process
          .rows(fmt::format(
              "SELECT json_serialize_sql({}, skip_empty := true, skip_null := true, skip_default := true)",
              text_expression(sql)))
          .at(0)
          .at(0);
  if (json.starts_with("{\"error\":true")) {
    if (json.find("Only SELECT") != std::string::npos) return std::nullopt;
    throw Refusal(json);
  }
  // DuckDB writes a literal such as 1e999 as a word that is not JSON.
  const Json tree = Json::parse(replaced(json, ":Infinity", ":0"), nullptr, false);
  if (tree.is_discarded()) throw Error("cannot read what DuckDB's parser made of the query");
  const Json& statements = part(tree, "statements");
  if (statements.size() != 1) return std::nullopt;
  return Reader().read(part(statements[0], "node"));
}

}  // namespace clscope::query::duckdb
