#include "ui/panels/query/state/result_table.h"

#include <algorithm>

#include "engine/table/encode.h"
#include "ui/models/value_text.h"

namespace clscope {
namespace {

constexpr auto kName = "/result";  // no file's stem
constexpr std::uint64_t kMostBarRows = 200;
constexpr std::uint64_t kMostBinnedRows = 5'000'000;

}  // namespace

ResultShape shape_of_result(const Answer& answer) {
  ResultShape shape{.columns = answer.columns,
                    .one_row = answer.row_count == 1,
                    .rows = answer.row_count,
                    .stands_alone = true};
  const bool has_key = answer.row_count <= kMostBarRows || is_time(shape.columns.front().type);
  for (ResultColumn& column : shape.columns) {
    if (!is_number(column.type)) continue;
    column.aggregate = has_key && &column != shape.columns.data();
    shape.outline.output_columns = {column.name};  // what a query computes tends to come last
  }
  return shape;
}

ResultTable::ResultTable(QueryEngine& engine, const Answer& answer, const std::vector<std::string>& columns,
                         const Progress& progress)
    : engine_(engine) {
  if (answer.row_count > kMostBinnedRows)
    throw Error(
        "This chart takes a result of up to 5,000,000 rows. Export a larger one, and open that file.");
  std::vector<ColumnSource> sources;
  for (const std::string& name : columns) {
    const auto column = std::ranges::find(answer.columns, name, &ResultColumn::name);
    if (column == answer.columns.end()) continue;
    std::vector<Value> values;
    const auto keep = [&](std::span<const Value> row) {
      values.push_back(row[column - answer.columns.begin()]);
    };
    engine.for_each_row(answer, 0, answer.row_count, keep, progress);
    sources.push_back(source_of_values(name, column->type, values));
  }
  engine.add_table(kName, encode_table(answer.row_count, sources, progress));
}

ResultTable::~ResultTable() { engine_.remove_table(kName); }

Query ResultTable::query() { return counting_query(kName); }

}  // namespace clscope
