// The round widths that bins may have, their edges, and their names.
#pragma once

#include <string>
#include <vector>

#include "engine/table/value.h"

namespace clscope::query {

// Values as whole numbers: digits at a decimal `scale`, which may be negative, or parts of a day since 1970.
struct Grid {
  int scale = 0;
  Int128 per_day = 0;  // 0 for numbers
};

struct BinWidth {
  Int128 units = 0;  // of the grid; for months, their mean length
  int months = 0;
};

// Rising, and up to any span. Each takes a whole number of `step`s, or of `months` if those are not 0.
std::vector<BinWidth> round_widths(const Grid& grid, Int128 step, int months);

// The edge at or below `value`, and the one after an edge.
Int128 edge_below(const Grid& grid, const BinWidth& width, Int128 value);
Int128 next_edge(const Grid& grid, const BinWidth& width, Int128 edge);

std::string width_name(const Grid& grid, const BinWidth& width);
// Throws Error.
BinWidth width_named(const Grid& grid, const std::string& name);

}  // namespace clscope::query
