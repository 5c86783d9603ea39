// The contents of a buffer or an image, laid out as the device sees them.
#pragma once

#include <string>

#include "engine/launch/cl_type.h"

namespace clscope {

struct DataArray {
  ClType type;
  std::string bytes;
  std::size_t width = 0;  // elements to a row; 0 for no rows

  std::size_t elements() const { return bytes.size() / type.bytes(); }
  // Every lane of every element, without the padding of a vector of three.
  std::size_t numbers() const { return elements() * type.lanes; }

  ClNumber number(std::size_t index) const { return load_number(type.scalar, bytes.data() + offset(index)); }
  void set_number(std::size_t index, ClNumber value) {
    store_number(type.scalar, value, bytes.data() + offset(index));
  }
  std::string text(std::size_t index) const { return number_text(type.scalar, number(index)); }

  // "" for a scalar, ".x" to ".w" for a short vector, ".s0" to ".sf" for a long one, "+3" in a struct.
  std::string lane_name(std::size_t lane) const {
    if (type.raw) return "+" + std::to_string(lane);
    if (type.lanes == 1) return {};
    return type.lanes <= 4 ? std::string(".") + "xyzw"[lane] : std::string(".s") + "0123456789abcdef"[lane];
  }

  // Where a number is, as in the source: "[12].y".
  std::string place(std::size_t index) const {
    return "[" + std::to_string(index / type.lanes) + "]" + lane_name(index % type.lanes);
  }

 private:
  std::size_t offset(std::size_t index) const {
    if (type.lanes != 3) return index * scalar_bytes(type.scalar);
    return index / 3 * type.bytes() + index % 3 * scalar_bytes(type.scalar);
  }
};

}  // namespace clscope
