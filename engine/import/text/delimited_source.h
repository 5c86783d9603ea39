// Comma-separated text and its relatives, as a source of cells.
#pragma once

#include "engine/import/cells/cell_source.h"
#include "engine/import/input/input_file.h"

namespace clscope {

// Finds the layout and notes it in `detected`. `file` and `progress` must outlive the source.
CellSource delimited_source(const InputFile& file, const ImportOptions& options, ImportOptions& detected,
                            const Progress& progress);

}  // namespace clscope
