#include "engine/launch/data_array.h"

#include <fmt/core.h>

#include "engine/job/error.h"
#include "engine/launch/extent.h"

namespace clscope {

DataArray image_array(const ImageLayout& layout, SharedBytes bytes, std::size_t width, std::size_t height,
                      std::size_t depth) {
  const ClType pixel = layout.format.pixel_type();
  const int dimensions = dimensions_of(layout.type);
  if (bytes.empty() || volume({width, height, depth, pixel.bytes()}) != bytes.size() ||
      (dimensions < 3 && depth != 1) || (dimensions < 2 && height != 1)) {
    throw Error(fmt::format("{} bytes are not an {} of {}x{}x{} pixels of {}", bytes.size(),
                            name_of(layout.type), width, height, depth, layout.format.name()));
  }
  return {pixel, std::move(bytes), width, dimensions == 3 ? height : 0, layout};
}

std::array<std::size_t, 3> image_size(const DataArray& image) {
  const std::size_t rows = image.elements() / image.width;
  return {image.width, image.height > 0 ? image.height : rows, image.height > 0 ? rows / image.height : 1};
}

}  // namespace clscope
