// PNG and JPEG files as arrays, and arrays as colours.
#pragma once

#include "engine/workbench/arguments/array_text.h"

namespace clscope {

bool is_picture(const std::filesystem::path& file);

// uchar4, or ushort4 for a PNG of 16 bits. Throws Error.
ClType pixel_type_of_picture(const std::filesystem::path& file);

// Floats and normalised channels get 0 to 1, and other integers the file's own numbers. A buffer of scalars
// gets the file's channels one after the other. Throws Error.
DataArray array_from_picture(const std::filesystem::path& file, const ClType& type,
                             const ArraySources& sources);

// Red, green, blue and alpha, with 1 for full: a float's 1.0, a normalised channel's most, a ushort's 65535
// and any other integer's 255. One channel is a grey.
std::array<double, 4> colour_of(const DataArray& array, std::size_t element);

struct PngFile {
  std::string bytes;
  std::size_t clipped = 0;  // the pixels with a channel that is not from 0 to full
};

// Of 8 bits to a channel; slices stand below each other. Throws Error for an array without rows.
PngFile png_of(const DataArray& array);

}  // namespace clscope
