// What each reader returns: columns that are ready for the encoder.
#pragma once

#include <vector>

#include "engine/import/import.h"
#include "engine/table/encode.h"

namespace clscope {

struct LoadedColumns {
  std::uint64_t rows = 0;
  std::vector<ColumnSource> columns;
  std::vector<ImportWarning> warnings;
  std::vector<std::uint64_t> file_ends;  // the rows up to the end of each file
  std::vector<std::string> unread_columns;
};

}  // namespace clscope
