// Parquet and Arrow IPC files as columns, read by the Arrow importer in a child process.
#pragma once

#include <span>

#include "engine/import/input/input_file.h"
#include "engine/import/loaded_columns.h"

namespace clscope {

// `format` is Parquet or Arrow. The files' rows follow each other; columns are matched by name.
LoadedColumns arrow_columns(std::span<const InputFile> files, FileFormat format, const ImportOptions& options,
                            const Progress& progress);

}  // namespace clscope
