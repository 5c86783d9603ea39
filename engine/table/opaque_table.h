// A table as programs see it: immutable, shared and opaque. Its values are read through queries.
// This header is installed as table.h, in place of the one that has the layout of planes.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "engine/table/value.h"

namespace clscope {

struct Table;
using TablePtr = std::shared_ptr<const Table>;

struct ColumnSummary {
  std::string name;
  Type type = Type::Integer;
  std::uint64_t nulls = 0;
};

std::uint64_t row_count(const Table& table);
std::vector<ColumnSummary> column_summaries(const Table& table);

}  // namespace clscope
