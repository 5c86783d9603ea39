// A buffer's contents from a file or from a loaded table.
#pragma once

#include "engine/workbench/arguments/array_text.h"

namespace clscope {

// Of "FILE[:COLUMN]". Throws Error where there is no such file.
std::pair<std::filesystem::path, std::string> file_and_column(std::string_view text,
                                                              const std::filesystem::path& folder);

// "FILE", "FILE:COLUMN", or "FILE:*" for every column, row by row. A .bin or .raw file is taken as it is.
DataArray array_from_file(std::string_view text, const ClType& type, ArraySources& sources);

DataArray array_from_column(std::string_view name, const ClType& type, ArraySources& sources);

// Throws Error unless the bytes make a whole number of elements.
DataArray array_of_bytes(SharedBytes bytes, const ClType& type);

// That type if so many bytes are whole elements of it; otherwise its scalar, or else uchar.
ClType type_that_fits(const ClType& type, std::size_t bytes);

// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& file);

}  // namespace clscope
