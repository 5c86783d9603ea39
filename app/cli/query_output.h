// Prints the results of `query`: rows, bounds and operators, for people, as CSV and as JSON.
#pragma once

#include "app/cli/json_writer.h"
#include "engine/query/results.h"

namespace clscope::cli {

// A table in several parts has its header over the first.
void print_rows(const std::vector<ResultColumn>& columns, const std::vector<Row>& rows, bool with_header);

struct BoundsTable {
  std::vector<ResultColumn> columns;
  std::vector<Row> rows;
};

// Each group key once, and each aggregate's low and high side by side. For a query without aggregates,
// the bounds of its number of matching rows.
BoundsTable bounds_table(const Bounds& bounds);

// For a time in JSON, where further digits are noise.
double to_nearest_microsecond(double milliseconds);

void print_operators(std::string_view title, const std::vector<OperatorProfile>& operators);
void write_operators(JsonWriter& json, const std::vector<OperatorProfile>& operators);

}  // namespace clscope::cli
