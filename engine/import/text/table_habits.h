// Learns from a table's first rows what its other rows are measured against.
#pragma once

#include "engine/import/text/layout.h"

namespace clscope {

// Whether the row, which stands under the header, gives the columns' units.
bool is_row_of_units(const SampleRows& sample, std::size_t index);

// The place of the first row from `data` on that is the header of another table.
std::optional<std::size_t> next_table(const SampleRows& sample, std::size_t data);

// The rows from `data` on are the table's. The layout has its names already.
void learn_habits(const SampleRows& sample, std::size_t data, Layout& layout);

}  // namespace clscope
