// Splits delimited text into rows and cells.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/import/import_options.h"

namespace clscope {

// The bytes of a line that a cell takes.
struct Stretch {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

struct Dialect {
  char separator = ',';
  char quote = '"';  // 0 for none
  bool backslash_escapes = false;
  bool trims = true;  // the blanks and NULs around a cell without quotes
  // Of the names above aligned text. They show which cells a short row lacks.
  std::vector<Stretch> columns;

  bool splits_at_blanks() const { return separator == kBlanks || separator == kWideBlanks; }
};

struct QuoteFault {
  std::uint32_t opening_line = 0;  // like every line here, counted from the text's first as 0
  std::optional<std::uint32_t>
      closing_line;  // where a quote is followed by more text; nothing if none closes
};

class SplitRows {
 public:
  // Takes the quotes out of `text` in place; the cells point into it. Stops at the first fault.
  void split(std::string& text, const Dialect& dialect, std::size_t most_rows = ~std::size_t{0});

  struct Cell {
    std::uint32_t start = 0;
    std::uint32_t size = 0;
  };
  struct Row {
    std::uint32_t first_cell = 0;
    std::uint32_t cells = 0;
    std::uint32_t line = 0;
    bool is_blank_line = false;
    bool spans_lines = false;
  };

  // Without data() for a cell that is empty or past the row's end.
  std::string_view cell(const Row& row, std::size_t column) const {
    const Cell found = column < row.cells ? cells[row.first_cell + column] : Cell{};
    return {found.size == 0 ? nullptr : text_ + found.start, found.size};
  }
  // Without data() unless the cell stood in double quotes.
  std::string_view quoted_cell(const Row& row, std::size_t column) const {
    const Cell found = column < row.cells ? cells[row.first_cell + column] : Cell{};
    if (found.start == 0 || text_[found.start - 1] != '"') return {};
    return {text_ + found.start, found.size};
  }
  // The number of cells up to the last one that is not empty.
  std::uint32_t used_cells(const Row& row) const {
    std::uint32_t used = row.cells;
    while (used > 0 && cells[row.first_cell + used - 1].size == 0) --used;
    return used;
  }

  std::vector<Stretch> stretches(const Row& row) const;

  std::vector<Row> rows;
  std::vector<Cell> cells;  // there may be spare ones at the end
  std::optional<QuoteFault> fault;

 private:
  void align(Row& row, const std::vector<Stretch>& columns);

  const char* text_ = nullptr;
};

// The length of the whole rows at the start of `text`, which starts at a row; 0 if there is none.
std::size_t whole_rows_length(std::string_view text, const Dialect& dialect);

}  // namespace clscope
