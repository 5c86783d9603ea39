#include "ui/panels/query/sql/column_range.h"

#include <QString>
#include <algorithm>

#include "engine/query/parse/syntax.h"
#include "engine/query/query_engine.h"
#include "engine/query/scalar/text.h"
#include "ui/panels/query/sql/clauses.h"

namespace clscope {
namespace {

using query::same_name;
using syntax::Expression;
using syntax::Kind;

constexpr std::size_t kLongestRange = 2000;  // bytes; a long IN list is not worth parsing

std::vector<syntax::TableReference> tables_of(const SqlClauses& clauses) {
  try {
    return syntax::parse(clauses.head).from;
  } catch (const Error&) {
    return {};
  }
}

std::string label_of(const syntax::TableReference& table) {
  return table.alias.empty() ? table.name : table.alias;
}

std::optional<Value> literal_of(const Expression& node) {
  if (node.kind == Kind::Number) return QString::fromStdString(node.text).toDouble();
  if (node.kind == Kind::String) return node.text;
  if (node.kind == Kind::Boolean) return node.text == "true";
  if (node.kind == Kind::Cast && node.operands.front().kind == Kind::String)
    return node.operands.front().text;
  if (node.kind == Kind::Negate && node.operands.front().kind == Kind::Number) {
    return -QString::fromStdString(node.operands.front().text).toDouble();
  }
  return std::nullopt;
}

// Recognises the ranges of one column.
class RangeReader {
 public:
  RangeReader(const SqlClauses& clauses, std::string column) : column_(std::move(column)) {
    if (const auto tables = tables_of(clauses); !tables.empty()) table_ = label_of(tables.front());
  }

  std::optional<ColumnRange> read(const std::string& condition) const {
    if (condition.size() > kLongestRange) return std::nullopt;
    try {
      return read(syntax::parse_expression(condition));
    } catch (const Error&) {
      return std::nullopt;
    }
  }

 private:
  bool is_column(const Expression& node) const {
    return node.kind == Kind::Column && same_name(node.text, column_) &&
           (node.qualifier.empty() || same_name(node.qualifier, table_));
  }

  bool is_null_test(const Expression& node) const {
    return node.kind == Kind::IsNull && is_column(node.operands.front());
  }

  std::optional<ColumnRange> read(const Expression& node) const {
    if (is_null_test(node)) return ColumnRange{.values = false, .nulls = true};
    if (node.kind != Kind::Or || node.operands.size() != 2 || !is_null_test(node.operands[1])) {
      return read_values(node);
    }
    auto range = read_values(node.operands[0]);
    if (range) range->nulls = true;
    return range;
  }

  std::optional<ColumnRange> read_values(const Expression& node) const {
    if ((node.kind != Kind::Between && node.kind != Kind::Binary) || !is_column(node.operands[0])) {
      return std::nullopt;
    }
    const auto first = literal_of(node.operands[1]);
    const auto last = literal_of(node.operands.back());
    if (!first || !last) return std::nullopt;
    using End = ColumnRange::End;
    if (node.kind == Kind::Between || node.text == "=") return ColumnRange{End{*first}, End{*last}};
    if (node.text == ">" || node.text == ">=") return ColumnRange{.low = End{*first, node.text == ">"}};
    if (node.text == "<" || node.text == "<=") return ColumnRange{.high = End{*first, node.text == "<"}};
    return std::nullopt;
  }

  std::string column_;
  std::string table_;
};

void tighten(std::optional<ColumnRange::End>& end, const std::optional<ColumnRange::End>& other,
             bool upward) {
  if (!other) return;
  const bool comparable = end && end->value.index() == other->value.index();
  if (!comparable || (upward ? std::is_gt(compare(other->value, end->value))
                             : std::is_lt(compare(other->value, end->value)))) {
    end = other;
  }
}

bool names_a_table(const Expression& node) {
  return !node.qualifier.empty() || std::ranges::any_of(node.operands, names_a_table);
}

}  // namespace

std::optional<ColumnRange> range_in(const std::string& sql, const std::string& column) {
  const SqlClauses clauses = split_clauses(sql);
  const RangeReader reader(clauses, column);
  std::optional<ColumnRange> all;
  for (const std::string& condition : clauses.conditions) {
    const auto range = reader.read(condition);
    if (!range) continue;
    if (!all) all = range;
    tighten(all->low, range->low, true);
    tighten(all->high, range->high, false);
    all->values = all->values && range->values;
    all->nulls = all->nulls && range->nulls;
  }
  return all;
}

std::string with_range(const std::string& sql, const std::string& column, const std::string& condition) {
  SqlClauses clauses = split_clauses(sql);
  const RangeReader reader(clauses, column);
  std::vector<std::string> kept;
  bool placed = condition.empty();
  for (const std::string& old : clauses.conditions) {
    if (!reader.read(old)) {
      kept.push_back(old);
    } else if (!std::exchange(placed, true)) {
      kept.push_back(condition);
    }
  }
  if (!placed) kept.push_back(condition);
  if (kept == clauses.conditions) return sql;
  clauses.conditions = std::move(kept);
  return clauses.text();
}

std::string reference_in(const std::string& sql, const std::string& column) {
  const auto tables = tables_of(split_clauses(sql));
  return (tables.size() > 1 ? sql_name(label_of(tables.front())) + '.' : "") + sql_name(column);
}

bool has_plain_from(const std::string& sql) {
  const syntax::Select select = syntax::parse(sql);
  return select.from.size() == 1 && select.from.front().alias.empty() &&
         !(select.where && names_a_table(*select.where));
}

}  // namespace clscope
