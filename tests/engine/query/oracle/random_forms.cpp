#include "tests/engine/query/oracle/random_forms.h"

#include <fmt/args.h>
#include <fmt/format.h>

#include <array>

#include "tests/engine/query/oracle/random_expressions.h"

namespace clscope::test {
namespace {

std::vector<const PlainColumn*> columns_of(const PlainTable& table) {
  std::vector<const PlainColumn*> columns;
  columns.reserve(table.columns.size());
  for (const PlainColumn& column : table.columns) columns.push_back(&column);
  return columns;
}

class Forms {
 public:
  Forms(Dice& dice, const std::vector<PlainTable>& tables)
      : dice_(dice), of_t_(dice, columns_of(tables[0])) {}

  // Fills the holes of one of the patterns. A hole that stands twice has the same text both times.
  RandomQuery query(std::initializer_list<const char*> patterns) {
    const std::vector<std::pair<const char*, std::string>> texts{
        {"where", of_t_.condition(1).sql},
        {"also", of_t_.condition(0).sql},
        {"key", of_t_.column({Type::Integer, Type::Text, Type::Date, Type::Boolean}).sql},
        {"any", of_t_.any(0).sql},
        {"exact", of_t_.exact_number(0).sql},
        {"text", text(2)},
        {"test", text_test()},
        {"math", math()},
        {"compare", dice_.pick({"<", "<=", ">", ">=", "=", "<>"})},
        {"extreme", dice_.pick({"min", "max"})},
        {"join", dice_.pick({"JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"})},
        {"not", dice_.pick({"", "NOT"})},
        {"set", dice_.pick({"UNION", "UNION ALL", "EXCEPT", "INTERSECT"})},
        {"down", dice_.pick({"", "DESC", "NULLS FIRST"})}};
    fmt::dynamic_format_arg_store<fmt::format_context> holes;
    for (const auto& [name, filling] : texts) holes.push_back(fmt::arg(name, filling));
    const std::string sql = fmt::vformat(dice_.pick(patterns), holes);
    return {.sql = sql, .duckdb = sql, .ordered = true, .computes_with_floats = true};
  }

 private:
  // The order in which a call's arguments are evaluated differs between compilers, unlike that of a list.
  std::string one_of(std::initializer_list<const char*> patterns, const std::string& subject) {
    const std::array<std::string, 4> others{
        std::to_string(dice_.between(-8, 8)), std::to_string(dice_.between(-4, 6)),
        dice_.pick({"''", "'a'", "'an'", "'ba'", "' '", "'%'", "'_'", "'é'", "'本'", "''''"}),
        dice_.pick({"'(a+)'", "'^(b)'", "'(.)a'", "'([^a-z])'", "'(n?)$'", "'(.*)'"})};
    return fmt::format(fmt::runtime(dice_.pick(patterns)), subject, others[0], others[1], others[2],
                       others[3]);
  }

  std::string text(int depth) {
    if (depth == 0 || dice_.chance(20)) return of_t_.column({Type::Text}).sql;
    return one_of(
        {"substring({0}, {1})", "substr({0}, {1}, {2})", "substring({0} FROM {1} FOR {2})", "trim({0})",
         "ltrim({0}, {3})", "rtrim({0}, {3})", "trim(BOTH {3} FROM {0})", "replace({0}, {3}, '<>')",
         "split_part({0}, {3}, {1})", "regexp_extract({0}, {4})", "regexp_extract({0}, {4}, 1, 'i')",
         R"(regexp_replace({0}, {4}, '[\1]'))", "regexp_replace({0}, {4}, '-', 'g')"},
        text(depth - 1));
  }

  std::string text_test() {
    return one_of({"starts_with({0}, {3})", "ends_with({0}, {3})", "contains({0}, {3})",
                   "regexp_matches({0}, {4})", "regexp_matches({0}, {4}, 'i')", "regexp_full_match({0}, {4})",
                   "({0} SIMILAR TO {4})", "({0} = {3})"},
                  text(1));
  }

  std::string math() {
    return one_of({"ln({0})", "ln(abs({0}) + 1)", "log10({0})", "floor(log10(abs({0}) + 1))",
                   "exp({0} / 1e6)", "exp(k)", "power({0}, 2)", "power(abs({0}), 0.3)", "power(k, 3)",
                   "power(2, k)", "power({0}, {2})", "sign({0})"},
                  of_t_.column({Type::Integer, Type::Decimal, Type::Float}).sql);
  }

  Dice& dice_;
  RandomExpressions of_t_;
};

std::string duckdb_type(const PlainColumn& column) {
  if (column.type == Type::Decimal) return fmt::format("DECIMAL(9,{})", column.scale);
  if (column.type == Type::Float) return "DOUBLE";
  return column.type == Type::Integer ? "BIGINT" : std::string(type_name(column.type));
}

}  // namespace

RandomQuery random_device_form(Dice& dice, const std::vector<PlainTable>& tables) {
  return Forms(dice, tables)
      .query({
          "SELECT {text}, count(*), count_if({test}) FROM t WHERE {where} GROUP BY ALL ORDER BY ALL {down}",
          "SELECT id, {text}, {test} FROM t WHERE {also} ORDER BY ALL {down} LIMIT 50",
          "SELECT count(*), {extreme}({text}) FROM t WHERE {not} {test}",
          "SELECT id, {math} FROM t WHERE {where} ORDER BY 1",
          "SELECT k, sum(abs({math})), {extreme}({math}), count_if({also}) FROM t GROUP BY ALL ORDER BY 1",
          "SELECT k, ln(count(*)), power(sum({exact}), 2) FROM t WHERE {where} GROUP BY ALL ORDER BY 1",
          "SELECT count(*), sum(d) FROM t WHERE {any} {compare} (SELECT {extreme}({any}) FROM t WHERE "
          "{where})",
          "SELECT count(*) FROM t WHERE {exact} > (SELECT avg({exact}) + 1e-2 FROM t WHERE {also}) AND "
          "{where}",
          "SELECT id, {exact} - (SELECT sum(v) FROM u), (SELECT {any} FROM t WHERE id = 7) FROM t ORDER BY "
          "ALL",
          "SELECT {key}, count(*) FROM t GROUP BY ALL HAVING count(*) * 40 > (SELECT count(*) FROM t) ORDER "
          "BY ALL",
          "SELECT k, sum(j) j, count(s) s FROM t GROUP BY k HAVING j {compare} 900 OR s < 9 ORDER BY 1",
          "SELECT k + 5 AS k, count(*) FROM t GROUP BY t.k HAVING k {compare} 2 ORDER BY ALL",
      });
}

RandomQuery random_duckdb_form(Dice& dice, const std::vector<PlainTable>& tables) {
  return Forms(dice, tables)
      .query({
          "SELECT id, {any}, lag({exact}) OVER (ORDER BY id) FROM t WHERE {where} AND {test} ORDER BY id",
          "FROM t WHERE {where} QUALIFY rank() OVER (PARTITION BY {key} ORDER BY id) = 1 OR {also} ORDER BY "
          "id",
          "WITH a AS (SELECT {key} x, d FROM t WHERE {where} OR {also}) SELECT x, sum(d) FROM a GROUP BY x "
          "ORDER BY x",
          "WITH t AS (SELECT id + 1 AS id FROM t WHERE {where}) SELECT count(*), sum(id) FROM t WHERE id % 2 "
          "= 0",
          "SELECT {key} FROM t WHERE {where} {set} SELECT {key} FROM t WHERE {also} ORDER BY 1",
          "SELECT count(*), sum(e) FROM t WHERE {where} AND i {not} IN (SELECT i FROM t WHERE {also})",
          "SELECT word FROM u WHERE v > 5 AND {not} EXISTS (FROM t WHERE link = code AND {where}) ORDER BY 1",
          "SELECT count(*) FROM t a WHERE {also} AND d >= (SELECT max(d) FROM t b WHERE b.k = a.k AND "
          "{where})",
          "SELECT count(*), count(id), sum(v) FROM (FROM u) {join} t ON r = label WHERE {where}",
          "SELECT count(*), count(id), sum(v) FROM t {join} u ON r < label WHERE {also} AND (v IS NULL OR v "
          "> 9)",
          "SELECT count(*), sum(b.d) FROM t a, t b WHERE a.k < b.k AND a.id < 20 AND b.j % 3 = 0",
          "SELECT k, flag, count(*), grouping(k) FROM t WHERE {where} GROUP BY CUBE (k, flag) ORDER BY ALL",
      });
}

std::string duckdb_literals(const PlainTable& table) {
  std::vector<std::string> columns;
  for (const PlainColumn& column : table.columns) {
    std::vector<std::string> cells;
    cells.reserve(column.values.size());
    for (const Value& value : column.values)
      cells.push_back(is_null(value) ? "NULL" : sql_literal(to_text(value)));
    columns.push_back(fmt::format("unnest([{}]::VARCHAR[])::{} AS {}", fmt::join(cells, ","),
                                  duckdb_type(column), column.name));
  }
  return fmt::format("SELECT {}", fmt::join(columns, ","));
}

}  // namespace clscope::test
