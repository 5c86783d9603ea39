// Reads the clauses of a SELECT statement from PostgreSQL's tree.
#include "engine/query/parse/syntax.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/query/parse/expression_reader.h"
#include "engine/query/parse/limits.h"

#include "engine/text/ascii.h"

namespace clscope::syntax {
namespace {

struct RefusedClause {
  std::string_view field;
  std::string_view word;
  std::string_view name;
};

constexpr auto kRefusedClauses = std::to_array<RefusedClause>({
    {"withClause", "with", "WITH"},
    {"intoClause", "into", "SELECT INTO"},
    {"windowClause", "window", "WINDOW"},
    {"valuesLists", "values", "VALUES"},
    {"lockingClause", "for", "FOR UPDATE or FOR SHARE"},
    {"groupDistinct", "group", "GROUP BY DISTINCT"},
});

constexpr auto kReadFields = std::to_array<std::string_view>(
    {"distinctClause", "targetList", "fromClause", "whereClause", "groupClause", "havingClause", "sortClause",
     "limitCount", "limitOffset", "limitOption", "op"});

class SelectReader {
 public:
  // The statement starts at the token `first`.
  SelectReader(const Tokens& tokens, ExpressionReader& expressions, std::size_t first)
      : tokens_(tokens), expressions_(expressions), first_(first) {}

  Select read(Node statement) {
    const Node body = statement["SelectStmt"];
    if (!body)
      throw SqlError(fmt::format("{} is not supported; a query starts with SELECT", tokens_[0].text),
                     tokens_[0].begin);
    refuse_other_clauses(body);
    Select select;
    select.distinct = static_cast<bool>(body["distinctClause"]);
    for (const Node target : body["targetList"].items())
      select.outputs.push_back(output(target["ResTarget"]));
    if (!body["targetList"])
      select.outputs.push_back({make_expression(Kind::Star, "", tokens_[first_].begin)});
    for (const Node table : body["fromClause"].items()) add_tables(table, select.from, 0);
    select.where = optional(body["whereClause"]);
    for (const Node key : body["groupClause"].items()) select.group_by.push_back(expressions_.read(key));
    select.having = optional(body["havingClause"]);
    for (const Node key : body["sortClause"].items()) select.order_by.push_back(ordering(key["SortBy"]));
    select.limit = row_count(body["limitCount"]);
    select.offset = row_count(body["limitOffset"]);
    return select;
  }

 private:
  void refuse_other_clauses(Node body) const {
    if (const std::string_view operation = body["op"].text(); operation != "SETOP_NONE") {
      const std::string_view word = operation.substr(operation.find('_') + 1);
      refuse(word, tokens_.find(lower_case(word)));
    }
    for (const auto& [field, value] : body.fields()) {
      if (std::ranges::find(kReadFields, field) != kReadFields.end()) continue;
      const auto* clause = std::ranges::find(kRefusedClauses, field, &RefusedClause::field);
      if (clause == kRefusedClauses.end()) refuse(field, 0);
      refuse(clause->name, tokens_.find(clause->word));
    }
    if (body["limitOption"].text() == "LIMIT_OPTION_WITH_TIES") refuse("WITH TIES", tokens_.find("ties"));
    for (const Node key : body["distinctClause"].items()) {
      if (key.typed().second) refuse("DISTINCT ON", tokens_.find("distinct"));
    }
    std::size_t start = first_;
    while (tokens_[start].is('(')) ++start;
    if (tokens_[start].is("table")) refuse("TABLE", tokens_[start].begin);
    if (tokens_[start].is("select") && !body["targetList"])
      throw SqlError("SELECT needs at least one column", tokens_[start + 1].begin);
  }

  std::optional<Expression> optional(Node node) {
    if (!node) return std::nullopt;
    return expressions_.read(node);
  }

  // LIMIT ALL is NULL, and FETCH FIRST ROW ONLY has a 1 that nobody wrote.
  std::optional<Expression> row_count(Node node) {
    const Node constant = node["A_Const"];
    if (constant["isnull"]) return std::nullopt;
    if (constant && !constant.location()) return make_expression(Kind::Number, "1", tokens_.find("fetch"));
    return optional(node);
  }

  // Whether the token, outside parentheses, follows the last token of an output.
  bool ends_output(std::size_t index) const {
    constexpr std::array<std::string_view, 8> kClauses{"from",  "where", "group",  "having",
                                                       "order", "limit", "offset", "fetch"};
    const Token& token = tokens_[index];
    if (token.kind == Token::Kind::End || token.is(',') || token.is(';') || token.is(')')) return true;
    if (std::ranges::none_of(kClauses, [&](std::string_view word) { return token.is(word); })) return false;
    const Token& before = tokens_[index - 1];
    const bool before_is_a_name = index >= 2 && (tokens_[index - 2].is("as") || tokens_[index - 2].is('.'));
    return !before.is('.') &&
           (before_is_a_name || !(before.is("as") || before.is("within") || before.is("distinct")));
  }

  Output output(Node target) {
    Output result{.expression = expressions_.read(target["val"])};
    const std::size_t first = tokens_.index_at(target.location().value_or(0));
    std::size_t end = first;
    for (int open = 0; open > 0 || end == first || !ends_output(end); ++end) {
      open += static_cast<int>(tokens_[end].is('(')) - static_cast<int>(tokens_[end].is(')'));
    }
    if (target["name"]) {
      result.alias = tokens_[--end].text;
      if (tokens_[end - 1].is("as") && !tokens_[end - 2].is('.')) --end;
    }
    result.source = tokens_.sql().substr(tokens_[first].begin, tokens_[end - 1].end - tokens_[first].begin);
    return result;
  }

  Ordering ordering(Node key) {
    Ordering result{.expression = expressions_.read(key["node"]),
                    .descending = key["sortby_dir"].text() == "SORTBY_DESC",
                    .nulls_first = key["sortby_nulls"].text() == "SORTBY_NULLS_FIRST"};
    if (key["useOp"]) refuse("ORDER BY ... USING", tokens_.find("using", result.expression.offset));
    return result;
  }

  TableReference table(Node node, std::size_t after) const {
    const auto [type, body] = node.typed();
    if (type == "RangeSubselect") refuse("a subquery in FROM", tokens_.find("select", after));
    if (type == "RangeTableSample") refuse("TABLESAMPLE", tokens_.find("tablesample", after));
    if (type == "JoinExpr") refuse("a join nested on the right", tokens_.find("join", after));
    if (type != "RangeVar") refuse("a function in FROM", after);
    const std::size_t offset = body.location().value_or(after);
    if (body["schemaname"]) refuse("a table with a schema", offset);
    if (body["alias"]["colnames"]) refuse("renaming a table's columns", offset);
    const std::size_t index = tokens_.index_at(offset);
    if (!body["inh"] || tokens_[index + 1].is('*')) refuse("table inheritance", offset);
    TableReference result{.name = tokens_[index].text, .offset = offset};
    if (body["alias"]) result.alias = tokens_[index + (tokens_[index + 1].is("as") ? 2 : 1)].text;
    return result;
  }

  void add_tables(Node node, std::vector<TableReference>& tables, int depth) {
    const auto place = [&] {
      return tables.empty() ? tokens_.find("from", tokens_[first_].begin) : tables.back().offset;
    };
    const Node join = node["JoinExpr"];
    if (!join) {
      tables.push_back(table(node, place()));
      return;
    }
    if (depth > kMaxNesting) throw nested_too_deeply(place());
    add_tables(join["larg"], tables, depth + 1);
    const std::string_view type = join["jointype"].text();
    if (type == "JOIN_RIGHT") refuse("RIGHT JOIN", tokens_.find("right", place()));
    if (type == "JOIN_FULL") refuse("FULL JOIN", tokens_.find("full", place()));
    if (join["isNatural"]) refuse("NATURAL JOIN", tokens_.find("natural", place()));
    if (join["alias"] || join["join_using_alias"])
      refuse("an alias for a join", tokens_.find("join", place()));
    TableReference right = table(join["rarg"], place());
    right.join = type == "JOIN_LEFT" ? JoinKind::Left : JoinKind::Inner;
    right.on =
        join["usingClause"] ? equal_keys(right, join["usingClause"].items().size()) : optional(join["quals"]);
    tables.push_back(std::move(right));
  }

  Expression equal_keys(const TableReference& right, std::size_t keys) const {
    const std::size_t start = tokens_.index_at(tokens_.find("using", right.offset));
    Expression all = make_expression(Kind::And, "", tokens_[start].begin);
    for (std::size_t key = 1; key <= keys; ++key) {
      const Token& name = tokens_[start + 2 * key];
      const Expression left_key = make_expression(Kind::Column, name.text, name.begin);
      Expression right_key = left_key;
      right_key.qualifier = right.shown_name();
      all.operands.push_back(make_expression(Kind::Binary, "=", name.begin, left_key, std::move(right_key)));
    }
    return keys == 1 ? all.operands.front() : all;
  }

  const Tokens& tokens_;
  ExpressionReader& expressions_;
  std::size_t first_;
};

}  // namespace

Select parse(std::string_view sql) { return parse_tokens(Tokens(sql)); }

Select parse_tokens(const Tokens& tokens) {
  // FROM t stands for SELECT * FROM t, and so does the t of DESCRIBE t.
  const std::size_t first = tokens.describes() ? 1 : 0;
  const Token& start = tokens[first];
  const bool is_table =
      tokens.describes() && !start.is("select") && !start.is("with") && !start.is("table") && !start.is('(');
  const ParseTree tree(start.is("from") ? "SELECT " : is_table ? "SELECT FROM " : "", tokens);
  ExpressionReader expressions(tokens);
  Select select = SelectReader(tokens, expressions, first).read(tree.statement());
  select.describes = tokens.describes();
  return select;
}

Select read_select(Node statement, const Tokens& tokens, std::size_t first, ExpressionReader& expressions) {
  return SelectReader(tokens, expressions, first).read(statement);
}

void for_each_part(const Expression& expression, const Visitor& visit) {
  visit(expression);
  for (const Expression& operand : expression.operands) for_each_part(operand, visit);
}

void for_each_part(const Select& select, const Visitor& visit) {
  for (const Output& output : select.outputs) for_each_part(output.expression, visit);
  for (const TableReference& table : select.from) {
    if (table.on) for_each_part(*table.on, visit);
  }
  for (const auto* clause : {&select.where, &select.having, &select.limit, &select.offset}) {
    if (*clause) for_each_part(**clause, visit);
  }
  for (const Expression& key : select.group_by) for_each_part(key, visit);
  for (const Ordering& key : select.order_by) for_each_part(key.expression, visit);
}

std::vector<const Select*> selects_in(const Select& select) {
  std::vector<const Select*> selects{&select};
  for (std::size_t i = 0; i < selects.size(); ++i) {
    for_each_part(*selects[i], [&](const Expression& part) {
      if (part.subquery) selects.push_back(part.subquery.get());
    });
  }
  return selects;
}

Expression parse_expression(std::string_view sql) {
  const Tokens tokens(sql);
  const ParseTree tree("SELECT WHERE ", tokens);
  const Node body = tree.statement()["SelectStmt"];
  for (const auto& [field, value] : body.fields()) {
    if (field != "whereClause" && field != "limitOption" && field != "op") {
      throw SqlError("one expression is expected here, without further clauses", 0);
    }
  }
  return ExpressionReader(tokens).read(body["whereClause"]);
}

}  // namespace clscope::syntax
