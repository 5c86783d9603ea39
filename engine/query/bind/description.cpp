#include "engine/query/bind/description.h"

#include <fmt/format.h>

#include "engine/table/encode.h"

namespace clscope::query {
namespace {

constexpr int kNarrowDigits = 18;

std::string sql_type(Type type, int scale, bool single, bool is_narrow) {
  switch (type) {
    case Type::Integer:
      return is_narrow ? "BIGINT" : "HUGEINT";
    case Type::Decimal:
      return fmt::format("DECIMAL({},{})", is_narrow ? kNarrowDigits : kMaxScale, scale);
    case Type::Float:
      return single ? "FLOAT" : "DOUBLE";
    case Type::Boolean:
      return "BOOLEAN";
    case Type::Date:
      return "DATE";
    case Type::Timestamp:
      return scale > 0 ? "TIMESTAMP_NS" : "TIMESTAMP";
    default:
      return "VARCHAR";
  }
}

}  // namespace

std::string sql_type(const Column& column) {
  const Int128 most = column.type == Type::Integer ? INT64_MAX : power_of_ten(kNarrowDigits) - 1;
  const bool fits = Range{-most, most}.holds({column.ordinal(0), column.ordinal(column.max_code)});
  return sql_type(column.type, column.scale, column.single, fits && column.scale <= kNarrowDigits);
}

TablePtr description_of(const BoundQuery& query) {
  std::vector<Value> names;
  std::vector<Value> types;
  for (Expr output : query.outputs) {
    names.emplace_back(query.columns[names.size()].name);
    if (output->op == Op::Slot && output->index < std::ssize(query.keys)) output = query.keys[output->index];
    types.emplace_back(output->op == Op::Column
                           ? sql_type(query.column_of(*output))
                           : sql_type(output->type, output->scale, output->single, false));
  }
  std::vector<ColumnSource> columns{
      source_of_values("column_name", Type::Text, names), source_of_values("column_type", Type::Text, types),
      source_of_values("null", Type::Text, std::vector<Value>(names.size(), std::string("YES")))};
  for (const char* name : {"key", "default", "extra"})
    columns.push_back(source_of_values(name, Type::Text, std::vector<Value>(names.size())));
  return encode_table(names.size(), columns);
}

}  // namespace clscope::query
