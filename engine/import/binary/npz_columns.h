// The arrays of a NumPy .npz archive, side by side as the columns of one table.
#pragma once

#include <span>

#include "engine/import/input/input_file.h"
#include "engine/import/loaded_columns.h"

namespace clscope {

// Of the array that the options name, or else of all that have the commonest number of rows.
LoadedColumns npz_columns(std::span<const InputFile> files, const ImportOptions& options,
                          const Progress& progress);

}  // namespace clscope
