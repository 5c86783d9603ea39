// The types that a kernel's arguments and buffers hold, and their numbers as bytes and as text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clscope {

enum class Scalar : std::uint8_t { Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double };
constexpr int kScalarCount = 11;

// Holds every 64-bit integer and every double exactly.
using ClNumber = long double;

// One number of a struct.
struct StructField {
  std::string name;     // as it follows the struct in the source: ".cells[2].pos.x"
  std::string pointer;  // as JSON nests it: "/cells/2/pos/0"
  Scalar scalar = Scalar::UChar;
  std::uint32_t offset = 0;

  bool operator==(const StructField&) const = default;
};

struct ClType {
  Scalar scalar = Scalar::UChar;
  std::uint32_t lanes = 1;          // of a struct, the number of its fields, or without them of its bytes
  bool raw = false;                 // a struct
  std::vector<StructField> fields;  // none where its layout is unknown
  std::uint32_t struct_bytes = 0;   // where it has fields

  // "float4", or "12 bytes" for a struct.
  std::string name() const;
  // A vector of three takes the room of four.
  std::size_t bytes() const;
  // "" for a scalar, ".x" to ".w" for a short vector, ".s0" to ".sf" for a long one, ".mass" for a field,
  // and "+3" in a struct of unknown layout.
  std::string lane_name(std::size_t lane) const;
  ClType without_fields() const;
  bool operator==(const ClType&) const = default;
};

ClType struct_type(std::vector<StructField> fields, std::uint32_t bytes);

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
