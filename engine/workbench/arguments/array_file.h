// A buffer's contents from a file or from a loaded table.
#pragma once

#include "engine/workbench/arguments/array_text.h"

namespace clscope {

// "FILE", "FILE:COLUMN", or "FILE:*" for every column, row by row. A .bin or .raw file is taken as it is.
DataArray array_from_file(std::string_view text, ClType type, ArraySources& sources);

DataArray array_from_column(std::string_view name, ClType type, ArraySources& sources);

// Throws Error unless the bytes make a whole number of elements.
DataArray array_of_bytes(std::string bytes, ClType type);

}  // namespace clscope
