// Finds where a delimited file's header and data are, among titles, comments and rulers.
#pragma once

#include "engine/import/import.h"
#include "engine/import/text/sample_rows.h"
#include "engine/import/text/text_reader.h"

namespace clscope {

struct Layout {
  Dialect dialect;
  std::uint64_t header_line = 0;  // 0 for none
  std::uint64_t data_line = 1;
  std::vector<std::string> names;
  std::vector<bool> unnamed;
  std::size_t least_cells = 0;  // a row may leave out unnamed columns at the end,
  std::size_t most_cells = 0;   // or add the empty cells that most rows have
  // The header has quotes only where a cell needs them, as in an export. Quotes elsewhere then mean
  // something.
  bool quotes_sparingly = false;
  std::vector<ImportWarning> warnings;
};

// Moves `reader` on, but not past the header.
Layout detect_layout(TextReader& reader, const std::string& file, ImportOptions options,
                     const Progress& progress);

}  // namespace clscope
