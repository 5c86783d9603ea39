// The contents of a buffer or an image, laid out as the device sees them.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "engine/launch/cl_type.h"
#include "engine/launch/image_format.h"
#include "engine/system/process/shared_bytes.h"

namespace clscope {

// Copies share the bytes.
struct DataArray {
  ClType type;  // of an image, its format's pixel_type()
  SharedBytes bytes;
  std::size_t width = 0;   // elements to a row; 0 for no rows
  std::size_t height = 0;  // rows to a slice or a layer; 0 for no slices
  std::optional<ImageLayout> image;

  std::size_t elements() const { return bytes.size() / type.bytes(); }
  // Every lane or field of every element, without any padding.
  std::size_t numbers() const { return elements() * type.lanes; }

  Scalar scalar(std::size_t index) const {
    return type.fields.empty() ? type.scalar : type.fields[index % type.lanes].scalar;
  }
  ClNumber number(std::size_t index) const {
    return load_number(scalar(index), bytes.data() + offset(index));
  }
  std::string text(std::size_t index) const { return number_text(scalar(index), number(index)); }
  // Only while the array is being made.
  void set_number(std::size_t index, ClNumber value) {
    store_number(scalar(index), value, bytes.writable() + offset(index));
  }

  // Where a number is, as in the source: "[12].y".
  std::string place(std::size_t index) const {
    return "[" + std::to_string(index / type.lanes) + "]" + type.lane_name(index % type.lanes);
  }

  // A struct as its bytes, padding included; any other array as it is.
  DataArray without_fields() const { return {type.without_fields(), bytes, width, height, image}; }

 private:
  std::size_t offset(std::size_t index) const {
    if (!type.fields.empty())
      return index / type.lanes * type.bytes() + type.fields[index % type.lanes].offset;
    if (type.lanes != 3) return index * scalar_bytes(type.scalar);
    return index / 3 * type.bytes() + index % 3 * scalar_bytes(type.scalar);
  }
};

// An image of that size in pixels, rows and slices without gaps. The layers of an array count as its last
// dimension. Throws Error where the format is unknown or the bytes do not fill it.
DataArray image_array(const ImageLayout& layout, SharedBytes bytes, std::size_t width, std::size_t height = 1,
                      std::size_t depth = 1);

// Those three numbers.
std::array<std::size_t, 3> image_size(const DataArray& image);

}  // namespace clscope
