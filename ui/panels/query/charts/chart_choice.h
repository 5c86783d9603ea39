// Which chart shows a query: what the user chose, completed from the shape of the result.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/query/query_engine.h"

namespace clscope {

enum class ChartKind : std::uint8_t { Automatic, Histogram, Bars, Line, Scatter, Density };

struct ChartChoice {
  ChartKind kind = ChartKind::Automatic;
  std::string x;  // column names; empty to have them chosen
  std::string y;
  bool operator==(const ChartChoice&) const = default;
};

struct ResultShape {
  QueryEngine::Outline outline;
  std::vector<ResultColumn> columns;
  std::vector<ResultColumn> table_columns;  // of the first table
  bool one_row = false;                     // aggregates without groups
  std::uint64_t rows = 0;                   // at most
  std::optional<std::size_t> sorted_by;     // the column that orders the groups
  bool stands_alone = false;  // it has no bounds and no table, so every chart is of its own rows
};

struct ChosenChart {
  ChartChoice choice;     // never Automatic
  bool of_table = false;  // drawn from the matching rows of the table, not from the result
  std::vector<std::string> x_options;
  std::vector<std::string> y_options;
};

ChosenChart choose_chart(const ChartChoice& wish, const ResultShape& shape);

constexpr std::size_t kLinkedColumns = 4;  // of a new table

// Up to `count` columns whose histograms say most, in the table's order.
std::vector<std::string> telling_columns(const Table& table, std::size_t count);

}  // namespace clscope
