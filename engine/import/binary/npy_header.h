// The header of a NumPy .npy file.
#pragma once

#include <string>
#include <vector>

#include "engine/import/binary/element_type.h"

namespace clscope {

// One number, time or text within an item of an array.
struct ArrayField {
  std::string name;  // "ms", "position_2" or "z.real"; empty where it is the whole item
  ElementType element;
  std::size_t offset = 0;
};

// Where an array's items lie in a file.
struct ArrayShape {
  std::vector<ArrayField> fields;
  std::size_t item_bytes = 0;
  std::vector<std::uint64_t> sizes;  // of the axes
  bool is_structured = false;
  bool column_major = false;
  std::size_t offset = 0;
};

// `bytes` is the whole file. Refuses one that holds objects, or is not as long as its header says.
ArrayShape parse_npy_header(std::string_view bytes, const std::string& file);

// The place in the file of the item that has this place in row-major order.
std::uint64_t stored_place(const ArrayShape& shape, std::uint64_t index);

}  // namespace clscope
