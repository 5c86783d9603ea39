// The first rows of a delimited file in one dialect, with what each cell looks like.
#pragma once

#include <string>
#include <vector>

#include "engine/import/text/row_splitter.h"

namespace clscope {

enum class CellKind : std::uint8_t { Missing, Value, Word };

// Value for a number, a date, a time of day or a truth value.
CellKind kind_of_cell(std::string_view text);

struct SampleRow {
  std::uint64_t line = 0;
  std::uint64_t next_line = 0;
  std::vector<std::string> cells;
  std::vector<CellKind> kinds;
  std::vector<Stretch> stretches;  // between wide blanks
  std::size_t used = 0;            // cells up to the last that is not empty
  std::size_t filled = 0;          // cells that are not empty
  std::size_t quoted = 0;          // those of them that stand in quotes, on one line
  bool is_comment = false;
  bool follows_empty_row = false;
};

struct SampleRows {
  Dialect dialect;
  std::vector<SampleRow> rows;  // without the empty ones and rules
  bool has_fault = false;       // which ended the rows early
  std::size_t width = 1;        // the commonest number of cells above one

  SampleRows(std::string text, std::uint64_t first_line, const Dialect& dialect);

  // Those of the widest row of names, if a row below it has fewer cells.
  std::vector<Stretch> stretches_of_names() const;

  // Drops the rows from `end` on.
  void cut(std::size_t end);

  // Of a row that may start with a comment's #.
  std::vector<std::string> cells_without_mark(const SampleRow& row) const;

  // For each column, whether most of its cells are values. Only the later rows of the common width count.
  std::vector<bool> value_columns() const;

 private:
  void find_width();
  void find_labels();
};

}  // namespace clscope
