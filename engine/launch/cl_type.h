// The types that a kernel's arguments and buffers hold, and their numbers as bytes and as text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace clscope {

enum class Scalar : std::uint8_t { Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double };
constexpr int kScalarCount = 11;

// Holds every 64-bit integer and every double exactly.
using ClNumber = long double;

struct ClType {
  Scalar scalar = Scalar::UChar;
  std::uint32_t lanes = 1;
  bool raw = false;  // a struct: `lanes` bytes whose layout is unknown

  // "float4", or "12 bytes" for a struct.
  std::string name() const;
  // A vector of three takes the room of four.
  std::size_t bytes() const;
  bool operator==(const ClType&) const = default;
};

// Nothing unless it is the name of a built-in scalar or vector type.
std::optional<ClType> cl_type_named(std::string_view name);

std::size_t scalar_bytes(Scalar scalar);
bool is_floating(Scalar scalar);
bool is_signed(Scalar scalar);

ClNumber load_number(Scalar scalar, const char* from);
// A float is rounded to the nearest, and an integer wraps.
void store_number(Scalar scalar, ClNumber value, char* to);

// Throws Error where the type cannot hold the value: a fraction in an integer, or one out of range.
void require_fit(Scalar scalar, ClNumber value);

// A decimal or 0x number, "nan" or "inf", which the type must be able to hold. Throws Error.
ClNumber parse_number(Scalar scalar, std::string_view text);

// The fewest digits that give the value back; "NaN", "Infinity" and "-Infinity".
std::string number_text(Scalar scalar, ClNumber value);

}  // namespace clscope
