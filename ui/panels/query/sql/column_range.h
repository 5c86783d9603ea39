// The range that a query's WHERE gives one column. The text is the only record of what is brushed.
#pragma once

#include <optional>
#include <string>

#include "engine/table/value.h"

namespace clscope {

// The ends are doubles, booleans or texts, as the literals were written; a date is its text.
struct ColumnRange {
  struct End {
    Value value;
    bool open = false;
  };
  std::optional<End> low;
  std::optional<End> high;
  bool values = true;
  bool nulls = false;
};

// `column` belongs to the first table of `sql`. Nothing if no condition is a plain range of it.
std::optional<ColumnRange> range_in(const std::string& sql, const std::string& column);

// `sql` with `condition` in place of the column's range; an empty condition removes the range.
std::string with_range(const std::string& sql, const std::string& column, const std::string& condition);

// The column as a condition of `sql` has to spell it.
std::string reference_in(const std::string& sql, const std::string& column);

// Whether FROM names one table and no alias, and no condition names a table.
bool has_plain_from(const std::string& sql);

}  // namespace clscope
