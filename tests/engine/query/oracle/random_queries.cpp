#include "tests/engine/query/oracle/random_queries.h"

#include <fmt/format.h>

#include <algorithm>

#include "tests/engine/query/oracle/random_expressions.h"

namespace clscope::test {
namespace {

Term call(const std::string& pattern, Term value, bool gives_float) {
  value.sql = fmt::format(fmt::runtime(pattern), value.sql);
  value.sqlite = fmt::format(fmt::runtime(pattern), gives_float ? sqlite_as_float(value) : value.sqlite);
  if (gives_float) value.type = Type::Float;
  if (gives_float) value.scale = 0;
  return value;
}

class Builder {
 public:
  Builder(Dice& dice, std::vector<const PlainColumn*> columns, bool joins)
      : dice_(dice), expressions_(dice, std::move(columns)), joins_(joins) {}

  RandomQuery build() {
    const auto shape = dice_.between(0, 9);
    const bool lists_rows = shape <= 1;
    const bool distinct = shape == 2;
    if (lists_rows) outputs_.push_back({"id", "id"});
    const auto keys = lists_rows || distinct || shape >= 6 ? dice_.pick({1, 1, 2, 3}) : 0;
    for (int i = 0; i < keys; ++i) outputs_.push_back(lists_rows ? expressions_.any(2) : expressions_.key());
    const std::size_t unique = lists_rows ? 1 : outputs_.size();
    if (shape > 2)
      std::generate_n(std::back_inserter(outputs_), dice_.between(1, 4), [&] { return aggregate(); });

    append(distinct ? "SELECT DISTINCT " : "SELECT ");
    for (const Term& output : outputs_) write_output(output);
    write_source();
    for (int key = 1; key <= keys && shape > 2; ++key)
      append(fmt::format("{}{}", key == 1 ? " GROUP BY " : ", ", key));
    if (keys > 0 && shape > 2 && dice_.chance(25)) {
      const Term total =
          dice_.chance(50) ? count_rows() : call("sum({})", expressions_.exact_number(0), false);
      append(" HAVING ", expressions_.comparison(total, expressions_.literal_near(total)));
    }
    write_order(unique);
    query_.computes_with_floats = query_.computes_with_floats || expressions_.computes_with_floats();
    return query_;
  }

 private:
  static Term count_rows() { return {"count(*)", "count(*)", Type::Integer, 0, 1e5, Decimal{3}}; }

  void append(const std::string& both, const Term& term = {}) {
    query_.sql += both + term.sql;
    query_.sqlite += both + term.sqlite;
  }

  Term aggregate() {
    const auto number = [&] {
      return dice_.chance(25) ? expressions_.float_number(1) : expressions_.exact_number(2);
    };
    switch (dice_.between(0, 13)) {
      case 0:
      case 1:
        return count_rows();
      case 2: {
        const Term count =
            call(dice_.chance(50) ? "count({})" : "count(DISTINCT {})", expressions_.any(1), false);
        return {count.sql, count.sqlite};
      }
      case 3:
      case 4:
      case 5:
        return call(dice_.chance(50) ? "min({})" : "max({})", expressions_.any(2), false);
      case 6:
      case 7:
        return call("avg({})", number(), true);
      case 8: {
        const Term value = expressions_.column({Type::Integer, Type::Float});
        const bool spread = dice_.chance(40);
        query_.computes_with_floats = query_.computes_with_floats || (spread && value.type == Type::Float);
        return call(spread ? "stddev({})" : dice_.pick({"median({})", "quantile_cont({}, 0.75)"}), value,
                    true);
      }
      case 9: {
        const Term total = call("sum({})", expressions_.exact_number(1), false);
        return {total.sql + " / nullif(count(*), 0)", sqlite_as_float(total) + " / nullif(count(*), 0)",
                Type::Float};
      }
      default:
        return call("sum({})", number(), false);
    }
  }

  void write_output(Term output) {
    if (output.type == Type::Boolean)
      output.sqlite = fmt::format("CASE {} WHEN 1 THEN 'true' WHEN 0 THEN 'false' END", output.sqlite);
    append(query_.scales.empty() ? "" : ", ", output);
    query_.scales.push_back(output.scale);
  }

  void write_source() {
    append(" FROM t");
    std::string link = " WHERE ";
    if (joins_) {
      const std::string equality = dice_.pick({"link = code", "u.code = t.link", "s = word"});
      const std::string join = dice_.pick({" JOIN u ON ", " LEFT JOIN u ON ", ", u WHERE "});
      append(join + equality);
      if (join.starts_with(',')) link = " AND ";
      if (!join.starts_with(',') && dice_.chance(20)) append(" AND v > 10");
    }
    if (dice_.chance(85)) append(link, expressions_.condition(static_cast<int>(dice_.between(0, 2))));
  }

  // The first `unique` outputs tell the rows apart.
  void write_order(std::size_t unique) {
    query_.duckdb = query_.sql;
    if (unique == 0) return;
    query_.ordered = dice_.chance(60);
    std::vector<std::size_t> order;
    const std::size_t leading = dice_.bits() % outputs_.size();
    if (query_.ordered && leading >= unique && outputs_[leading].type != Type::Float)
      order.push_back(leading);
    for (std::size_t i = 0; i < unique; ++i) order.push_back(i);
    for (std::size_t i = 0; i < order.size(); ++i) {
      const std::string key = fmt::format("{}{}{}", i == 0 ? " ORDER BY " : ", ", order[i] + 1,
                                          query_.ordered && dice_.chance(40) ? " DESC" : "");
      const bool nulls_first = query_.ordered && dice_.chance(30);
      query_.duckdb += key + (nulls_first ? " NULLS FIRST" : "");
      query_.sqlite += key + (nulls_first ? " NULLS FIRST" : " NULLS LAST");
    }
    if (!query_.ordered) return;
    query_.sql = query_.duckdb;
    if (dice_.chance(60)) {
      append(fmt::format(" LIMIT {}", dice_.pick({0, 1, 1, 5, 5, 40, 40, 700})));
      if (dice_.chance(30)) append(" OFFSET 3");
    }
    query_.duckdb = query_.sql;
  }

  Dice& dice_;
  RandomExpressions expressions_;
  bool joins_;
  std::vector<Term> outputs_;
  RandomQuery query_;
};

}  // namespace

RandomQuery random_query(Dice& dice, const std::vector<PlainTable>& tables) {
  const bool joins = dice.chance(25);
  std::vector<const PlainColumn*> columns;
  for (std::size_t table = 0; table < (joins ? 2U : 1U); ++table) {
    for (const PlainColumn& column : tables[table].columns) columns.push_back(&column);
  }
  return Builder(dice, std::move(columns), joins).build();
}

std::string fault_in(QueryEngine& engine, const RandomQuery& query, const TextRows& expected,
                     const std::vector<int>& widths) {
  try {
    std::vector<Row> rows = rows_of(engine, query.sql);
    if (!query.ordered) sort_rows(rows);
    std::string fault = difference(rows, expected);
    std::optional<Bounds> coarser;
    for (const int bits : widths) {
      if (!fault.empty()) break;
      Bounds bounds = engine.bounds(query.sql, bits);
      fault = breach(bounds, rows) + (coarser ? loosening(*coarser, bounds) : "");
      coarser = std::move(bounds);
    }
    return fault;
  } catch (const Error& error) {
    return fmt::format("refused: {}", error.what());
  }
}

}  // namespace clscope::test
