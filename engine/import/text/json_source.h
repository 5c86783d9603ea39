// The rows of a JSON file as a source of cells.
#pragma once

#include "engine/import/cells/cell_source.h"
#include "engine/import/input/input_file.h"

namespace clscope {

// Finds the rows, and notes their key in `detected`. `file` and `progress` must outlive the source.
CellSource json_source(const InputFile& file, const ImportOptions& options, ImportOptions& detected,
                       const Progress& progress);

}  // namespace clscope
