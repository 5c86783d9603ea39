// A NumPy file as an array of any shape, bit for bit, where the importer would make a table of it.
#pragma once

#include "engine/import/binary/npy_header.h"
#include "engine/workbench/arguments/array_text.h"

namespace clscope {

class NpyArray {
 public:
  // Nothing for any file but a whole array of numbers; the importer reads or explains those.
  static std::optional<NpyArray> open(const std::filesystem::path& file);

  const Extent& shape() const { return layout_.sizes; }

  // In row-major order. A last dimension that fits the lanes becomes the lanes, and an image's missing
  // alpha is opaque. Throws Error where a number does not fit.
  DataArray as_array(const ClType& type, const ArraySources& sources) const;

 private:
  ClNumber number(std::uint64_t index) const;

  std::string name_;
  std::string bytes_;
  ArrayShape layout_;
  ElementType element_;
  Scalar scalar_ = Scalar::UChar;
};

// The start of a file whose data are the array's numbers, without padding.
std::string npy_header(const DataArray& data);

}  // namespace clscope
