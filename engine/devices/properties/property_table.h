// The one table of platform and device properties. It drives the queries, the tree, the JSON and the diff.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace clscope {

// How the driver's bytes are read, and in which unit they are shown.
enum class PropertyKind : std::uint8_t {
  Text,
  Words,    // text that lists names, set apart by blanks or semicolons
  Strings,  // an array of pointers to names, which are then spelled as Words
  Bool,
  Count,
  Bytes,
  Bits,
  Pixels,
  Megahertz,
  Nanoseconds,
  Hex,
  Version,      // a cl_version
  Flags,        // a bit field of symbols
  FlagSets,     // an array of those, spelled with semicolons between
  Choice,       // one symbol
  Choices,      // an array of 32-bit symbols
  WideChoices,  // an array of 64-bit symbols
  ChoiceSets,   // 32-bit symbols in runs, each ended by a zero
  Handles,
  Counts,         // an array of cl_uint
  Sizes,          // an array of size_t
  NamedVersions,  // an array of cl_name_version
  Uuid,
  Luid,
  PciAddress,
  AmdPciAddress,
  QueueFamilies,
};

struct Symbol {
  std::uint64_t value;
  std::string_view name;   // "CL_FP_FMA"
  std::string_view label;  // "fused multiply-add"
};

struct PropertySpec {
  std::string_view name;
  std::uint32_t code;
  PropertyKind kind;
  // It is asked for where any of these holds: an OpenCL version or a later one ("2.1"), or an extension.
  // Empty means always. A leading "<2.0" keeps it to the versions before that one. A leading "?" marks
  // what came in a later revision of its extension, and is left out where the driver does not know it.
  std::string_view needs;
  std::string_view label;
  std::string_view meaning;
  std::span<const Symbol> symbols;

  bool is_number() const { return kind >= PropertyKind::Count && kind <= PropertyKind::Version; }
  bool of_platform() const { return name.starts_with("CL_PLATFORM_"); }
};

struct PropertyGroup {
  std::string_view title;
  std::span<const PropertySpec> properties;
};

std::span<const PropertyGroup> property_table();

// Null for a name that the table lacks.
const PropertySpec* find_property_spec(std::string_view name);

}  // namespace clscope
