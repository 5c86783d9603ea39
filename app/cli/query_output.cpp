#include "app/cli/query_output.h"

#include <fmt/core.h>

#include <cmath>

#include "app/cli/terminal.h"
#include "app/cli/text_table.h"
#include "engine/text/units.h"

namespace clscope::cli {

void print_rows(const std::vector<ResultColumn>& columns, const std::vector<Row>& rows, bool with_header) {
  std::vector<TextColumn> titles;
  titles.reserve(columns.size());
  for (const ResultColumn& column : columns) {
    const Type type = column.type;
    titles.push_back({column.name, type == Type::Integer || type == Type::Decimal || type == Type::Float});
  }
  std::vector<std::vector<std::string>> cells;
  for (const Row& row : rows) {
    auto& line = cells.emplace_back();
    for (const Value& value : row) line.push_back(to_text(value));
  }
  const std::string text = text_table(titles, std::move(cells));
  print(std::string_view(text).substr(with_header ? 0 : text.find('\n', text.find('\n') + 1) + 1));
}

BoundsTable bounds_table(const Bounds& bounds) {
  BoundsTable table;
  bool aggregated = !bounds.low.empty();
  for (const ResultColumn& column : bounds.columns) {
    aggregated = aggregated || column.aggregate;
    table.columns.push_back({column.aggregate ? column.name + " low" : column.name, column.type});
    if (column.aggregate) table.columns.push_back({column.name + " high", column.type});
  }
  if (!aggregated) {
    return {{{"rows low"}, {"rows high"}}, {{Decimal{bounds.sure_rows}, Decimal{bounds.candidate_rows}}}};
  }
  for (std::size_t group = 0; group < bounds.low.size(); ++group) {
    Row& row = table.rows.emplace_back();
    for (std::size_t i = 0; i < bounds.columns.size(); ++i) {
      row.push_back(bounds.low[group][i]);
      if (bounds.columns[i].aggregate) row.push_back(bounds.high[group][i]);
    }
  }
  return table;
}

double to_nearest_microsecond(double milliseconds) { return std::round(milliseconds * 1000) / 1000; }

void print_operators(std::string_view title, const std::vector<OperatorProfile>& operators) {
  std::vector<std::vector<std::string>> rows;
  for (const OperatorProfile& step : operators) {
    const bool has_rate = step.bytes_read > 0 && step.milliseconds > 0;
    rows.push_back(
        {step.name, step.detail, format_count(step.rows_in), format_count(step.sure_rows),
         format_count(step.maybe_rows), format_count(step.refined_rows), format_bytes(step.bytes_read),
         format_milliseconds(step.milliseconds),
         has_rate ? format_rate(static_cast<double>(step.bytes_read) * 1e3 / step.milliseconds, "B/s") : "",
         step.routine.empty() ? "(host)" : step.routine});
  }
  const std::vector<TextColumn> columns{
      {std::string(title)}, {"on"},         {"rows in", true}, {"sure", true}, {"maybe", true},
      {"refined", true},    {"read", true}, {"time", true},    {"rate", true}, {"program"}};
  print("\n" + text_table(columns, std::move(rows)));
}

void write_operators(JsonWriter& json, const std::vector<OperatorProfile>& operators) {
  json.key("operators").begin_array();
  for (const OperatorProfile& step : operators) {
    json.begin_object().field("name", step.name).field("detail", step.detail).field("routine", step.routine);
    json.field("rows_in", step.rows_in)
        .field("sure_rows", step.sure_rows)
        .field("maybe_rows", step.maybe_rows);
    json.field("refined_rows", step.refined_rows).field("bytes_read", step.bytes_read);
    json.field("milliseconds", to_nearest_microsecond(step.milliseconds)).end_object();
  }
  json.end_array();
}

}  // namespace clscope::cli
