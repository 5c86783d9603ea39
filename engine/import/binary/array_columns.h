// NumPy arrays and raw dumps as columns, which the encoder reads straight from the mapped files.
#pragma once

#include <span>

#include "engine/import/input/input_file.h"
#include "engine/import/loaded_columns.h"

namespace clscope {

// `format` is Npy or Raw. The files' rows follow each other. The columns' names start with `stem`, if given.
LoadedColumns array_columns(std::span<const InputFile> files, FileFormat format, const ImportOptions& options,
                            const Progress& progress, std::string_view stem = {});

}  // namespace clscope
