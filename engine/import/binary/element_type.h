// The type of the elements of a NumPy array or a raw file, and how they become ordinals.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/import/store/piece.h"

namespace clscope {

struct ElementType {
  enum class Kind : std::uint8_t { Signed, Unsigned, Float, Boolean, Time, Duration, Bytes, Unicode };
  Kind kind = Kind::Signed;
  std::size_t bytes = 4;
  bool big_endian = false;
  // A time or a duration counts in so many of NumPy's unit, such as "ms".
  std::string_view time_unit;
  std::int64_t units_per_tick = 1;

  Meaning meaning() const;
  std::string unit() const;  // of a duration
  bool is_finer_than_nanoseconds() const;
  bool operator==(const ElementType&) const = default;
};

// "uint8", "float32be", or OpenCL C's "uchar" and "half".
std::optional<ElementType> element_type_named(std::string_view name);

// NumPy's spelling: "<f4", "|b1", "<M8[ms]", "<U8".
std::optional<ElementType> element_type_of_descriptor(std::string_view descriptor);

// Reads elements that lie `stride` bytes apart, as ColumnSource::read does. An unsigned 64-bit value comes
// out less 2^63. Throws for a time outside the years 1 to 9999.
void read_elements(const ElementType& type, const char* first, std::size_t stride,
                   std::span<std::int64_t> ordinals, std::span<std::uint8_t> present);

// Of the kinds Bytes and Unicode.
std::string read_text_element(const ElementType& type, const char* at);

}  // namespace clscope
