// Finds where a delimited file's header and data are, among titles, comments and units.
#pragma once

#include "engine/import/import.h"
#include "engine/import/text/sample_rows.h"
#include "engine/import/text/text_reader.h"

namespace clscope {

struct Layout {
  Dialect dialect;
  std::uint64_t header_line = 0;  // 0 for none
  std::uint64_t data_line = 1;
  std::optional<std::uint64_t> last_line;  // where another table follows
  std::vector<std::string> names;
  std::vector<std::string> units;  // if it has a row of them
  std::vector<bool> unnamed;
  std::size_t least_cells = 0;  // a row may leave out unnamed columns at the end,
  std::size_t most_cells = 0;   // or add the empty cells that most rows have
  // The header has quotes only where a cell needs them, as in an export. Quotes elsewhere then mean
  // something.
  bool quotes_sparingly = false;
  bool quotes_mark_text = false;  // and the rows leave some cells bare
  bool has_quoted_cells = false;

  std::vector<std::vector<std::string>> head;  // the header and the lines around it, which a log may repeat
  std::vector<bool> value_columns;             // up to the last one
  std::size_t fewest_whole_cells = 0;          // of the first rows
  bool ends_with_unit = false;                 // a row does
  FileHabits habits;
  std::vector<ImportWarning> warnings;

  bool has_values() const { return !value_columns.empty(); }
  bool holds_values(std::size_t column) const {
    return column < value_columns.size() && value_columns[column];
  }
};

// Moves `reader` on, but not past the header.
Layout detect_layout(TextReader& reader, const std::string& file, ImportOptions options,
                     const Progress& progress);

}  // namespace clscope
