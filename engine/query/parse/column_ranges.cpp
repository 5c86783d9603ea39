#include "engine/query/parse/column_ranges.h"

#include <fmt/format.h>

#include <charconv>

#include "engine/query/parse/syntax.h"
#include "engine/query/scalar/text.h"

namespace clscope::syntax {
namespace {

using End = ColumnRange::End;
using query::same_name;

constexpr std::size_t kLongestRange = 8192;  // bytes; a longer list is not worth parsing again

std::optional<Value> literal_of(const Expression& node) {
  if (node.kind == Kind::String) return node.text;
  if (node.kind == Kind::Boolean) return node.text == "true";
  if (node.kind == Kind::Cast && node.operands.front().kind == Kind::String)
    return node.operands.front().text;
  const Expression& digits = node.kind == Kind::Negate ? node.operands.front() : node;
  if (digits.kind != Kind::Number) return std::nullopt;
  double number = 0;
  std::from_chars(digits.text.data(), digits.text.data() + digits.text.size(), number);
  return node.kind == Kind::Negate ? -number : number;
}

struct RangeReader {
  const std::string& table;
  const std::string& column;

  bool is_column(const Expression& node) const {
    return node.kind == Kind::Column && same_name(node.text, column) &&
           (node.qualifier.empty() || same_name(node.qualifier, table));
  }

  bool is_null_test(const Expression& node) const {
    return node.kind == Kind::IsNull && is_column(node.operands.front());
  }

  std::optional<ColumnRange> read(const Expression& node) const {
    if (is_null_test(node)) return ColumnRange{.values = false, .nulls = true};
    if (node.kind != Kind::Or || node.operands.size() != 2 || !is_null_test(node.operands[1]))
      return read_values(node);
    auto range = read_values(node.operands[0]);
    if (range) range->nulls = true;
    return range;
  }

  std::optional<ColumnRange> read_values(const Expression& node) const {
    if ((node.kind != Kind::Between && node.kind != Kind::Binary && node.kind != Kind::In) ||
        !is_column(node.operands[0]))
      return std::nullopt;
    std::vector<Value> values;
    for (std::size_t i = 1; i < node.operands.size(); ++i) {
      std::optional<Value> value = literal_of(node.operands[i]);
      if (!value) return std::nullopt;
      values.push_back(std::move(*value));
    }
    if (node.kind == Kind::In) return ColumnRange{.among = std::move(values)};
    if (node.kind == Kind::Between || node.text == "=")
      return ColumnRange{End{values.front()}, End{values.back()}};
    if (node.text == ">" || node.text == ">=") return ColumnRange{.low = End{values[0], node.text == ">"}};
    if (node.text == "<" || node.text == "<=") return ColumnRange{.high = End{values[0], node.text == "<"}};
    return std::nullopt;
  }
};

void tighten(std::optional<End>& end, const std::optional<End>& other, bool upward) {
  if (!other) return;
  const bool comparable = end && end->value.index() == other->value.index();
  if (!comparable || (upward ? std::is_gt(compare(other->value, end->value))
                             : std::is_lt(compare(other->value, end->value))))
    end = other;
}

std::vector<std::string> value_conditions(const ColumnRange& range, const std::string& subject) {
  std::vector<std::string> literals;
  literals.reserve(range.among.size());
  for (const Value& value : range.among) literals.push_back(sql_literal(value));
  if (literals.size() == 1) return {subject + " = " + literals[0]};
  if (!literals.empty()) return {fmt::format("{} IN ({})", subject, fmt::join(literals, ", "))};
  const std::string low = range.low ? sql_literal(range.low->value) : "";
  const std::string high = range.high ? sql_literal(range.high->value) : "";
  if (range.low && range.high && !range.low->open && !range.high->open)
    return {low == high ? subject + " = " + low : fmt::format("{} BETWEEN {} AND {}", subject, low, high)};
  std::vector<std::string> conditions;
  if (range.low) conditions.push_back(subject + (range.low->open ? " > " : " >= ") + low);
  if (range.high) conditions.push_back(subject + (range.high->open ? " < " : " <= ") + high);
  if (conditions.empty()) conditions.push_back(subject + " IS NOT NULL");
  return conditions;
}

}  // namespace

std::optional<ColumnRange> range_in(const std::string& condition, const std::string& table,
                                    const std::string& column) {
  if (condition.size() > kLongestRange) return std::nullopt;
  return RangeReader{table, column}.read(parse_expression(condition));
}

void narrow(ColumnRange& range, const ColumnRange& other) {
  tighten(range.low, other.low, true);
  tighten(range.high, other.high, false);
  if (!other.among.empty()) range.among = other.among;
  range.values = range.values && other.values;
  range.nulls = range.nulls && other.nulls;
}

std::vector<std::string> conditions_for(const ColumnRange& range, const std::string& subject) {
  if (!range.values) return {range.nulls ? subject + " IS NULL" : "false"};
  std::vector<std::string> conditions = value_conditions(range, subject);
  if (!range.nulls) return conditions;
  for (std::string& condition : conditions) condition = fmt::format("({} OR {} IS NULL)", condition, subject);
  return conditions;
}

}  // namespace clscope::syntax
