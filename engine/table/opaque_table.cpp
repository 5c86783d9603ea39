#include "engine/table/opaque_table.h"

#include "engine/table/table.h"

namespace clscope {

std::uint64_t row_count(const Table& table) { return table.rows; }

std::vector<ColumnSummary> column_summaries(const Table& table) {
  std::vector<ColumnSummary> summaries;
  summaries.reserve(table.columns.size());
  for (const Column& column : table.columns) summaries.push_back({column.name, column.type, column.nulls});
  return summaries;
}

}  // namespace clscope
