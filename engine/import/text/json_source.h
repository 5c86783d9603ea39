// JSON Lines, or one array of objects, as a source of cells.
#pragma once

#include "engine/import/cells/cell_source.h"
#include "engine/import/input/input_file.h"

namespace clscope {

// `file` and `progress` must outlive the source.
CellSource json_source(const InputFile& file, const ImportOptions& options, const Progress& progress);

}  // namespace clscope
