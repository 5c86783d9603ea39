// Tells the lines that a tool prints between the rows of its table from the rows themselves.
#pragma once

#include "engine/import/text/layout.h"

namespace clscope {

enum class LineRole : std::uint8_t {
  Row,
  Header,   // once more, or its units, or a line of the text above it
  Rule,     // of dashes
  Comment,  // after # or //, or a profiler's ==PROF==
  Message,  // any other text without values
  OtherUnits
};

bool starts_comment(std::string_view cell);
bool is_rule(const SplitRows& split, const SplitRows::Row& row, const Dialect& dialect);

// For a row that has a cell that is not empty.
LineRole role_of_line(const SplitRows& split, const SplitRows::Row& row, const Layout& layout);

// Whether a quoted cell of several lines would be whole rows if its quotes were plain text, as an inch mark
// is.
bool swallows_rows(std::string_view cell, std::size_t column, const Layout& layout);

}  // namespace clscope
