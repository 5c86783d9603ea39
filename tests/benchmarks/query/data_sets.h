// The tables that the benchmark generates.
#pragma once

#include <string>
#include <vector>

#include "engine/table/encode.h"

namespace clscope::benchmark {

struct GeneratedTable {
  std::string name;
  std::uint64_t rows = 0;
  std::vector<ColumnSource> columns;
  std::vector<std::string> sql_types;  // each column's type in DuckDB
};

using DataSet = std::vector<GeneratedTable> (*)(std::uint64_t rows);

// t(value): uniform over 32 bits.
std::vector<GeneratedTable> uniform(std::uint64_t rows);
// t(value): uniform over 12 bits, so that very many rows fit.
std::vector<GeneratedTable> narrow(std::uint64_t rows);
// lineitem and part, with the columns of Q1, Q6 and Q14; lineitem with those of Q6 alone.
std::vector<GeneratedTable> tpch(std::uint64_t rows);
std::vector<GeneratedTable> tpch_q6(std::uint64_t rows);
// t(latitude, longitude): six decimals, around 200 centres of unequal weight, in no order.
std::vector<GeneratedTable> points(std::uint64_t rows);
// t(value, skewed, ratio, key, category, city, taken): a column for each hard case.
std::vector<GeneratedTable> mixed(std::uint64_t rows);
// t(a, b, c, d): four numbers of different widths and shapes.
std::vector<GeneratedTable> four_measures(std::uint64_t rows);

// Counts the rows of a column whose ordinal lies in a range, with plain loops on all cores.
std::uint64_t count_between(const ColumnSource& column, std::uint64_t rows, std::int64_t low,
                            std::int64_t high);

}  // namespace clscope::benchmark
