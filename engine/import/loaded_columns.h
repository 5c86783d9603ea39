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
};

}  // namespace clscope
