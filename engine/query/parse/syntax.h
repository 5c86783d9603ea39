// A SELECT statement as it was written, before any name is looked up.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clscope::syntax {

class Tokens;
struct Select;

enum class Kind : std::uint8_t {
  Column,    // text: the name; qualifier: what stands before its first dot, a table or a part of the name
  Star,      // qualifier: the table, if given
  All,       // of GROUP BY ALL and ORDER BY ALL
  Subquery,  // one that gives a single value
  Number,    // text: as written, without a sign ("12", "0.05", "1e-3")
  String,    // text
  Boolean,   // text: "true" or "false"
  Null,      //
  Interval,  // text: "90 day" for both INTERVAL '90' DAY and INTERVAL '90 day'
  Cast,      // text: the type in lower case; operands: the value, then Numbers for (precision, scale)
  Negate,    //
  Binary,    // text: + - * / % = <> < <= > >=
  And,       // two or more operands
  Or,        // two or more operands
  Not,       // also wraps NOT IN, NOT BETWEEN, NOT LIKE and IS NOT NULL
  IsNull,    //
  Between,   // operands: the value, the low end, the high end
  In,        // operands: the value, then the list
  Like,      // text: "like" or "ilike"; operands: the value, the pattern, and the ESCAPE text if given
  Case,      // operands: condition, result, condition, result, ..., the ELSE result (Null if absent)
  Call,      // text: the function in lower case; count(*) has one Star operand. EXTRACT(year FROM x) is
             // date_part('year', x), and percentile_cont(q) WITHIN GROUP (ORDER BY x) is quantile_cont(x, q).
};

struct Expression {
  Kind kind = Kind::Null;
  std::string text;
  std::string qualifier;
  std::vector<Expression> operands;
  bool distinct = false;   // Call: count(DISTINCT x)
  std::size_t offset = 0;  // bytes from the start of the SQL
  std::shared_ptr<const Select> subquery;

  bool operator==(const Expression&) const = default;
};

struct Output {
  Expression expression;
  std::string alias;   // empty if none; keeps the case it was written in
  std::string source;  // the expression's text as written, which names an output without an alias

  bool operator==(const Output&) const = default;
};

enum class JoinKind : std::uint8_t { Inner, Left };

// A table after a comma is an inner join without `on`. USING (k) becomes an `on` of Column k against
// Column alias.k.
struct TableReference {
  std::string name;
  std::string alias;
  JoinKind join = JoinKind::Inner;
  std::optional<Expression> on;
  std::size_t offset = 0;

  const std::string& shown_name() const { return alias.empty() ? name : alias; }
  bool operator==(const TableReference&) const = default;
};

struct Ordering {
  Expression expression;
  bool descending = false;
  bool nulls_first = false;

  bool operator==(const Ordering&) const = default;
};

struct Select {
  bool describes = false;  // its columns are asked for, not its rows
  bool distinct = false;
  std::vector<Output> outputs;
  std::vector<TableReference> from;  // may be empty
  std::optional<Expression> where;
  std::vector<Expression> group_by;
  std::optional<Expression> having;
  std::vector<Ordering> order_by;
  std::optional<Expression> limit;
  std::optional<Expression> offset;

  bool operator==(const Select&) const = default;
};

// Throws SqlError for text that is not one supported SELECT statement.
Select parse(std::string_view sql);
Select parse_tokens(const Tokens& tokens);

// Calls `visit` with an expression and all within it, but for those within a subquery.
using Visitor = std::function<void(const Expression&)>;
void for_each_part(const Expression& expression, const Visitor& visit);
void for_each_part(const Select& select, const Visitor& visit);

// The statement, then its subqueries at any depth.
std::vector<const Select*> selects_in(const Select& select);

// One expression alone, such as the condition of a WHERE.
Expression parse_expression(std::string_view sql);

}  // namespace clscope::syntax
