// The header of a NumPy .npy file.
#pragma once

#include <string>

#include "engine/import/binary/element_type.h"

namespace clscope {

// Where a table's elements lie in a file.
struct ArrayShape {
  ElementType element;
  std::uint64_t rows = 0;
  std::uint64_t columns = 1;
  bool one_dimension = true;
  bool column_major = false;
  std::size_t offset = 0;
};

// `bytes` is the whole file. Refuses one that is not a table of numbers, or is shorter than its header says.
ArrayShape parse_npy_header(std::string_view bytes, const std::string& file);

}  // namespace clscope
