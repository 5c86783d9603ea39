#include "engine/query/parse/expression_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/query/parse/limits.h"

#include "engine/text/ascii.h"

namespace clscope::syntax {
namespace {

using Pair = std::pair<std::string_view, std::string_view>;

template <std::size_t N>
std::string_view look_up(const std::array<Pair, N>& table, std::string_view key, std::string_view otherwise) {
  const auto found = std::ranges::find(table, key, &Pair::first);
  return found == table.end() ? otherwise : found->second;
}

constexpr auto kRefused = std::to_array<Pair>({
    {"RowExpr", "a row of values"},
    {"A_ArrayExpr", "an array"},
    {"A_Indirection", "a subscript or field"},
    {"CollateClause", "COLLATE"},
    {"GroupingSet", "ROLLUP, CUBE or GROUPING SETS"},
    {"GroupingFunc", "GROUPING"},
    {"NamedArgExpr", "a named argument"},
    {"SetToDefault", "DEFAULT"},
    {"AEXPR_OP_ANY", "ANY"},
    {"AEXPR_OP_ALL", "ALL"},
    {"AEXPR_BETWEEN_SYM", "BETWEEN SYMMETRIC"},
    {"AEXPR_NOT_BETWEEN_SYM", "BETWEEN SYMMETRIC"},
});

constexpr auto kFunctionOperators =
    std::to_array<Pair>({{"~", "regexp_matches"}, {"!~", "regexp_matches"}, {"^", "power"}});

// PostgreSQL's names and DuckDB's.
constexpr auto kTypes = std::to_array<Pair>({
    {"tinyint", "tinyint"}, {"int1", "tinyint"},  {"int2", "smallint"},       {"short", "smallint"},
    {"int4", "integer"},    {"int8", "bigint"},   {"long", "bigint"},         {"hugeint", "hugeint"},
    {"numeric", "decimal"}, {"double", "double"}, {"float8", "double"},       {"float4", "real"},
    {"bool", "boolean"},    {"date", "date"},     {"timestamp", "timestamp"}, {"datetime", "timestamp"},
    {"text", "text"},       {"varchar", "text"},  {"bpchar", "text"},         {"string", "text"},
});

Expression negated_if(bool negate, Expression expression) {
  if (!negate) return expression;
  const std::size_t offset = expression.offset;
  return make_expression(Kind::Not, "", offset, std::move(expression));
}

Expression truth(bool value, std::size_t offset) {
  return make_expression(Kind::Boolean, value ? "true" : "false", offset);
}

// True where `condition` is true; false where it is false or NULL.
Expression is_true(Expression condition, std::size_t offset) {
  return make_expression(Kind::Case, "", offset, std::move(condition), truth(true, offset),
                         truth(false, offset));
}

std::size_t count_nodes(const Expression& expression) {
  std::size_t nodes = 1;
  for (const Expression& operand : expression.operands) nodes += count_nodes(operand);
  return nodes;
}

}  // namespace

Expression ExpressionReader::read(Node node) {
  const auto [type, body] = node.typed();
  last_offset_ = body.location().value_or(last_offset_);
  if (++depth_ > kMaxNesting) throw nested_too_deeply(last_offset_);
  Expression expression = read_body(type, body, last_offset_);
  --depth_;
  return expression;
}

std::vector<Expression> ExpressionReader::read_all(Node list) {
  std::vector<Expression> expressions;
  for (const Node item : list.items()) expressions.push_back(read(item));
  return expressions;
}

Expression ExpressionReader::read_body(std::string_view type, Node body, std::size_t offset) {
  if (type == "ColumnRef") return column(body, offset);
  if (type == "A_Const") return constant(body, offset);
  if (type == "A_Expr") return operation(body, offset);
  if (type == "FuncCall") return call(body, offset);
  if (type == "SubLink") return subquery(body, offset);
  if (type == "TypeCast") return cast(body);
  if (type == "CaseExpr") return choice(body, offset);
  if (type == "BooleanTest") return truth_test(body, offset);
  if (type == "BoolExpr") {
    const std::string_view name = body["boolop"].text();
    const Kind kind = name == "AND_EXPR" ? Kind::And : name == "OR_EXPR" ? Kind::Or : Kind::Not;
    return {.kind = kind, .operands = read_all(body["args"]), .offset = offset};
  }
  if (type == "NullTest") {
    return negated_if(body["nulltesttype"].text() == "IS_NOT_NULL",
                      make_expression(Kind::IsNull, "", offset, read(body["arg"])));
  }
  const Token& token = tokens_[tokens_.index_at(offset)];
  if (type == "CoalesceExpr" || type == "MinMaxExpr") {
    return {.kind = Kind::Call,
            .text = lower_case(token.text),
            .operands = read_all(body["args"]),
            .offset = offset};
  }
  if (type == "SQLValueFunction" && token.is("user"))
    return make_expression(Kind::Column, token.text, offset);
  refuse(look_up(kRefused, type, token.text), offset);
}

Expression ExpressionReader::column(Node body, std::size_t offset) const {
  const std::vector<Node> fields = body["fields"].items();
  const std::size_t first = tokens_.index_at(offset);
  if (tokens_.is_by_all(first)) return make_expression(Kind::All, "", offset);
  if (fields.size() > 2 && fields.back()["A_Star"]) refuse("a name with a schema", offset);
  Expression name{.kind = fields.back()["A_Star"] ? Kind::Star : Kind::Column, .offset = offset};
  if (fields.size() > 1) name.qualifier = tokens_[first].text;
  for (std::size_t i = fields.size() > 1 ? 1 : 0; name.kind == Kind::Column && i < fields.size(); ++i)
    name.text += (name.text.empty() ? "" : ".") + tokens_[first + 2 * i].text;
  return name;
}

Expression ExpressionReader::constant(Node body, std::size_t offset) const {
  if (body["isnull"]) return make_expression(Kind::Null, "", offset);
  std::size_t index = tokens_.index_at(offset);
  bool negative = false;
  for (; tokens_[index].is('-') || tokens_[index].is('('); ++index) negative ^= tokens_[index].is('-');
  const Token& token = tokens_[index];
  if (token.kind == Token::Kind::Number) {
    Expression number = make_expression(Kind::Number, token.text, token.begin);
    return negative ? make_expression(Kind::Negate, "", offset, std::move(number)) : number;
  }
  if (token.kind == Token::Kind::Interval) return make_expression(Kind::Interval, token.text, offset);
  if (token.kind == Token::Kind::String) return make_expression(Kind::String, token.text, offset);
  if (body["boolval"]) return truth(token.is("true"), offset);
  return make_expression(Kind::String, lower_case(token.text), offset);  // the field of EXTRACT
}

Expression ExpressionReader::operation(Node body, std::size_t offset) {
  const std::string_view kind = body["kind"].text();
  if (kind == "AEXPR_OP") return arithmetic_or_comparison(body, offset);
  if (kind == "AEXPR_LIKE" || kind == "AEXPR_ILIKE") return like(body, offset);
  if (const std::string_view name = look_up(kRefused, kind, ""); !name.empty()) refuse(name, offset);
  Expression left = read(body["lexpr"]);
  if (kind == "AEXPR_SIMILAR") {
    const std::vector<Node> pattern = body["rexpr"]["FuncCall"]["args"].items();
    if (pattern.size() != 1) refuse("ESCAPE after SIMILAR TO", offset);
    return negated_if(
        tokens_[tokens_.index_at(offset)].is("not"),
        make_expression(Kind::Call, "regexp_full_match", offset, std::move(left), read(pattern[0])));
  }
  if (kind == "AEXPR_IN" || kind.ends_with("_BETWEEN")) {
    Expression test =
        make_expression(kind == "AEXPR_IN" ? Kind::In : Kind::Between, "", offset, std::move(left));
    for (const Node item : body["rexpr"]["List"]["items"].items()) test.operands.push_back(read(item));
    return negated_if(tokens_[tokens_.index_at(offset)].is("not"), std::move(test));
  }
  Expression right = read(body["rexpr"]);
  Expression equal = make_expression(Kind::Binary, "=", offset, repeat(left), repeat(right));
  if (kind == "AEXPR_NULLIF") {
    return make_expression(Kind::Case, "", offset, std::move(equal), make_expression(Kind::Null, "", offset),
                           std::move(left));
  }
  if (!kind.ends_with("_DISTINCT")) refuse("this operator", offset);
  Expression both_null =
      make_expression(Kind::And, "", offset, make_expression(Kind::IsNull, "", offset, std::move(left)),
                      make_expression(Kind::IsNull, "", offset, std::move(right)));
  return negated_if(
      kind == "AEXPR_DISTINCT",
      is_true(make_expression(Kind::Or, "", offset, std::move(equal), std::move(both_null)), offset));
}

Expression ExpressionReader::arithmetic_or_comparison(Node body, std::size_t offset) {
  constexpr std::array<std::string_view, 11> kOperators{"+",  "-", "*",  "/", "%", "=",
                                                        "<>", "<", "<=", ">", ">="};
  const Token& token = tokens_[tokens_.index_at(offset)];
  if (token.kind != Token::Kind::Symbol) refuse(token.text, offset);
  std::string_view name = body["name"].items().back().name();
  if (name == "*" && token.is('%')) name = "%";
  const bool prefix = !body["lexpr"];
  if (prefix && name == "+") return read(body["rexpr"]);
  if (prefix && name == "-") return make_expression(Kind::Negate, "", offset, read(body["rexpr"]));
  if (const std::string_view function = look_up(kFunctionOperators, name, ""); !prefix && !function.empty()) {
    Expression left = read(body["lexpr"]);
    return negated_if(name == "!~",
                      make_expression(Kind::Call, function, offset, std::move(left), read(body["rexpr"])));
  }
  if (prefix || std::ranges::find(kOperators, name) == kOperators.end()) {
    refuse(fmt::format("the operator {}", tokens_.sql().substr(offset, name.size())), offset);
  }
  Expression left = read(body["lexpr"]);
  return make_expression(Kind::Binary, name, offset, std::move(left), read(body["rexpr"]));
}

Expression ExpressionReader::like(Node body, std::size_t offset) {
  Expression test = make_expression(Kind::Like, body["kind"].text() == "AEXPR_LIKE" ? "like" : "ilike",
                                    offset, read(body["lexpr"]));
  // The grammar wraps a pattern and its ESCAPE in a call that it places at the word LIKE.
  if (const Node escape = body["rexpr"]["FuncCall"]; escape.location() == offset) {
    for (const Node operand : escape["args"].items()) test.operands.push_back(read(operand));
  } else {
    test.operands.push_back(read(body["rexpr"]));
  }
  return negated_if(tokens_[tokens_.index_at(offset)].is("not"), std::move(test));
}

Expression ExpressionReader::truth_test(Node body, std::size_t offset) {
  const std::string_view test = body["booltesttype"].text();
  Expression operand = read(body["arg"]);
  return negated_if(test.starts_with("IS_NOT_"),
                    test.ends_with("UNKNOWN")
                        ? make_expression(Kind::IsNull, "", offset, std::move(operand))
                        : is_true(negated_if(test.ends_with("FALSE"), std::move(operand)), offset));
}

Expression ExpressionReader::choice(Node body, std::size_t offset) {
  Expression result = make_expression(Kind::Case, "", offset);
  const std::optional<Expression> subject = body["arg"] ? std::optional(read(body["arg"])) : std::nullopt;
  for (const Node item : body["args"].items()) {
    Expression condition = read(item["CaseWhen"]["expr"]);
    if (subject) {
      const std::size_t place = condition.offset;
      condition = make_expression(Kind::Binary, "=", place, repeat(*subject), std::move(condition));
    }
    result.operands.push_back(std::move(condition));
    result.operands.push_back(read(item["CaseWhen"]["result"]));
  }
  result.operands.push_back(body["defresult"] ? read(body["defresult"])
                                              : make_expression(Kind::Null, "", offset));
  return result;
}

Expression ExpressionReader::cast(Node body) {
  const Node type = body["typeName"];
  const std::size_t type_offset = type.location().value_or(last_offset_);
  const std::size_t offset = body.location().value_or(type_offset);
  const std::size_t index = tokens_.index_at(type_offset);
  const std::string_view name = type["names"].items().back().name();
  if (type["arrayBounds"] || type["setof"]) refuse("an array type", type_offset);
  Expression value = read(body["arg"]);
  if (name == "interval" && value.kind == Kind::String && !type["typmods"]) {
    return make_expression(Kind::Interval, value.text, offset);
  }
  std::string_view known = look_up(kTypes, name, "");
  if (tokens_[index].is("float") && !tokens_[index + 1].is('(')) known = "real";  // as in DuckDB
  if (known.empty()) {
    refuse(fmt::format("the type {}", name.ends_with("tz") ? name : tokens_[index].text), type_offset);
  }
  Expression result = make_expression(Kind::Cast, known, offset, std::move(value));
  if (known == "text" || !type["typmods"]) return result;  // DuckDB gives a text's length no meaning
  if (known != "decimal") refuse(fmt::format("a precision for the type {}", known), type_offset);
  for (Expression& size : read_all(type["typmods"])) {
    if (size.kind != Kind::Number || result.operands.size() > 2) {
      throw SqlError("DECIMAL takes a precision and a scale, such as DECIMAL(10, 2)", size.offset);
    }
    result.operands.push_back(std::move(size));
  }
  if (result.operands.size() == 2) result.operands.push_back(make_expression(Kind::Number, "0", type_offset));
  return result;
}

Expression ExpressionReader::call(Node body, std::size_t offset) {
  const std::size_t index = tokens_.index_at(offset);
  Expression result = make_expression(Kind::Call, lower_case(tokens_[index].text), offset);
  if (tokens_[index + 1].is('.')) refuse("a function with a schema", offset);
  if (tokens_[index].is("at")) refuse("AT TIME ZONE", offset);
  if (!tokens_[index + 1].is('(')) refuse(body["funcname"].items().back().name(), offset);
  if (body["over"]) refuse("a window function (OVER)", tokens_.find("over", offset));
  if (body["func_variadic"]) refuse("VARIADIC", tokens_.find("variadic", offset));
  if (result.text == "extract") result.text = "date_part";
  if (result.text == "trim") result.text = body["funcname"].items().back().name();  // LEADING makes it ltrim
  if (result.text == "btrim") result.text = "trim";
  result.distinct = static_cast<bool>(body["agg_distinct"]);
  result.operands = read_all(body["args"]);
  if (body["agg_star"] || (result.text == "count" && result.operands.empty())) {
    result.operands.push_back(make_expression(Kind::Star, "", tokens_[index + 2].begin));
  }
  if (body["agg_order"]) order_within_group(body, result);
  if (body["agg_filter"]) filter(body["agg_filter"], result);
  return result;
}

void ExpressionReader::order_within_group(Node body, Expression& call) {
  const std::size_t offset = tokens_.find("order", call.offset);
  if (!body["agg_within_group"]) refuse("ORDER BY inside an aggregate", offset);
  if (call.text != "percentile_cont" && call.text != "percentile_disc") {
    refuse(fmt::format("WITHIN GROUP after {}", call.text), call.offset);
  }
  const std::vector<Node> order = body["agg_order"].items();
  if (order.size() != 1 || call.operands.size() != 1) {
    throw SqlError(call.text + " takes one fraction and orders by one expression", call.offset);
  }
  const std::string_view direction = order.front()["SortBy"]["sortby_dir"].text();
  if (direction != "SORTBY_DEFAULT" && direction != "SORTBY_ASC") refuse("a descending percentile", offset);
  call.text = call.text == "percentile_cont" ? "quantile_cont" : "quantile_disc";
  call.operands.insert(call.operands.begin(), read(order.front()["SortBy"]["node"]));
}

// Aggregates skip NULLs, so sum(x) FILTER (WHERE c) is sum(CASE WHEN c THEN x END).
void ExpressionReader::filter(Node condition, Expression& call) {
  constexpr std::array<std::string_view, 10> kAggregates{"count", "sum",    "min",    "max", "avg",
                                                         "mean",  "median", "stddev", "var", "quantile"};
  if (call.operands.empty() ||
      std::ranges::none_of(kAggregates, [&](std::string_view name) { return call.text.starts_with(name); })) {
    refuse(fmt::format("FILTER after {}", call.text), tokens_.find("filter", call.offset));
  }
  Expression& value = call.operands.front();
  const std::size_t offset = value.offset;
  if (value.kind == Kind::Star && call.text == "count") value = make_expression(Kind::Number, "1", offset);
  Expression test = read(condition);
  value = make_expression(Kind::Case, "", offset, std::move(test), std::move(value),
                          make_expression(Kind::Null, "", offset));
}

Expression ExpressionReader::repeat(const Expression& expression) {
  repeated_nodes_ += count_nodes(expression);
  if (repeated_nodes_ > kMaxRepeatedNodes) {
    throw Unsupported("the query is too large once CASE, nullif and IS DISTINCT FROM are written out",
                      expression.offset);
  }
  return expression;
}

Expression ExpressionReader::subquery(Node body, std::size_t offset) {
  if (body["subLinkType"].text() != "EXPR_SUBLINK") refuse("a subquery that gives several rows", offset);
  Expression result = make_expression(Kind::Subquery, "", offset);
  result.subquery =
      std::make_shared<Select>(read_select(body["subselect"], tokens_, tokens_.index_at(offset), *this));
  return result;
}

}  // namespace clscope::syntax
