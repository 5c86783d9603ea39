// The type of the elements of a NumPy array or a raw file, and how they become ordinals.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "engine/import/store/piece.h"

namespace clscope {

struct ElementType {
  enum class Kind : std::uint8_t {
    Signed,
    Unsigned,
    Float,
    Boolean,
    Days,
    Seconds,
    Milliseconds,
    Microseconds,
    Nanoseconds
  };
  Kind kind = Kind::Signed;
  std::size_t bytes = 4;
  bool big_endian = false;

  Meaning meaning() const;
  bool operator==(const ElementType&) const = default;
};

// "uint8", "float32be", or OpenCL C's "uchar" and "half".
std::optional<ElementType> element_type_named(std::string_view name);

// NumPy's spelling: "<f4", "|b1", "<M8[ms]".
std::optional<ElementType> element_type_of_descriptor(std::string_view descriptor);

// Reads elements that lie `stride` bytes apart, as ColumnSource::read does. An unsigned 64-bit value comes
// out less 2^63. Throws for a time outside the years 1 to 9999.
void read_elements(const ElementType& type, const char* first, std::size_t stride,
                   std::span<std::int64_t> ordinals, std::span<std::uint8_t> present);

}  // namespace clscope
