#include "engine/import/binary/element_type.h"

#include <array>
#include <cstring>
#include <limits>
#include <utility>

#include "engine/import/cells/time_text.h"
#include "engine/import/problems.h"
#include "engine/table/encode.h"
#include "engine/text/ascii.h"

namespace clscope {
namespace {

using Kind = ElementType::Kind;

struct Spelling {
  std::string_view descriptor;
  std::string_view name;
  std::string_view opencl_name;
  Kind kind;
  std::size_t bytes;
};

constexpr auto kSpellings = std::to_array<Spelling>({
    {"i1", "int8", "char", Kind::Signed, 1},
    {"i2", "int16", "short", Kind::Signed, 2},
    {"i4", "int32", "int", Kind::Signed, 4},
    {"i8", "int64", "long", Kind::Signed, 8},
    {"u1", "uint8", "uchar", Kind::Unsigned, 1},
    {"u2", "uint16", "ushort", Kind::Unsigned, 2},
    {"u4", "uint32", "uint", Kind::Unsigned, 4},
    {"u8", "uint64", "ulong", Kind::Unsigned, 8},
    {"f2", "float16", "half", Kind::Float, 2},
    {"f4", "float32", "float", Kind::Float, 4},
    {"f8", "float64", "double", Kind::Float, 8},
    {"f16", {}, {}, Kind::Float, 16},
    {"b1", "bool", {}, Kind::Boolean, 1},
    {"M8[D]", {}, {}, Kind::Days, 8},
    {"M8[s]", {}, {}, Kind::Seconds, 8},
    {"M8[ms]", {}, {}, Kind::Milliseconds, 8},
    {"M8[us]", {}, {}, Kind::Microseconds, 8},
    {"M8[ns]", {}, {}, Kind::Nanoseconds, 8},
});

double half_to_double(std::uint16_t bits) {
  const int exponent = bits >> 10 & 0x1f;
  const int mantissa = bits & 0x3ff;
  double magnitude = exponent == 0 ? std::ldexp(mantissa, -24) : std::ldexp(mantissa + 0x400, exponent - 25);
  if (exponent == 0x1f) magnitude = mantissa == 0 ? HUGE_VAL : std::numeric_limits<double>::quiet_NaN();
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

struct Elements {
  const char* first;
  std::size_t stride;
  bool swapped;
  std::span<std::int64_t> ordinals;

  template <class T, class Convert>
  void read(const Convert& convert) const {
    const char* at = first;
    const std::size_t step = stride;
    std::array<char, sizeof(T)> bytes{};
    T value{};
    if (!swapped) {
      for (std::int64_t& ordinal : ordinals) {
        std::memcpy(&value, std::exchange(at, at + step), sizeof value);
        ordinal = convert(value);
      }
      return;
    }
    for (std::int64_t& ordinal : ordinals) {
      std::reverse_copy(at, at + sizeof value, bytes.begin());
      std::memcpy(&value, bytes.data(), sizeof value);
      ordinal = convert(value);
      at += step;
    }
  }

  template <class Signed>
  void read_integers(bool is_signed) const {
    if (is_signed) return read<Signed>([](Signed value) { return std::int64_t{value}; });
    constexpr std::uint64_t kOffset = sizeof(Signed) == 8 ? std::uint64_t{1} << 63 : 0;
    read<std::make_unsigned_t<Signed>>(
        [](std::uint64_t value) { return static_cast<std::int64_t>(value - kOffset); });
  }

  void read_floats(std::size_t bytes, std::span<std::uint8_t> present) const {
    // The bits of -0.0, which are the ordinal of no float.
    constexpr std::int64_t kMinusZero = std::numeric_limits<std::int64_t>::min();
    bool has_minus_zero = false;
    const auto ordinal = [&](double value) {
      const bool is_minus_zero = std::bit_cast<std::int64_t>(value) == kMinusZero;
      has_minus_zero |= is_minus_zero;
      return is_minus_zero ? kMinusZero : float_ordinal(value);
    };
    if (bytes == 2) read<std::uint16_t>([&](std::uint16_t bits) { return ordinal(half_to_double(bits)); });
    if (bytes == 4) read<float>(ordinal);
    if (bytes == 8) read<double>(ordinal);
    if (bytes > 8) read<long double>([&](long double value) { return ordinal(static_cast<double>(value)); });
    for (std::size_t i = 0; has_minus_zero && i < ordinals.size(); ++i) {
      if (ordinals[i] != kMinusZero) continue;
      ordinals[i] = 0;
      if (present[i] != 0) present[i] = kNegativeZero;
    }
  }
};

void scale_times(Kind kind, std::span<std::int64_t> ordinals, std::span<std::uint8_t> present) {
  constexpr std::int64_t kNotATime = std::numeric_limits<std::int64_t>::min();
  std::int64_t factor = kind == Kind::Days ? kMicrosecondsPerDay : 1;
  if (kind == Kind::Seconds) factor = 1'000'000;
  if (kind == Kind::Milliseconds) factor = 1'000;
  for (std::size_t i = 0; i < ordinals.size(); ++i) {
    present[i] = ordinals[i] != kNotATime ? 1 : 0;
    if (present[i] == 0 || kind == Kind::Nanoseconds) continue;
    const Int128 instant = Int128{ordinals[i]} * factor;
    if (!is_in_calendar(instant)) refuse("The array has a time outside the years 1 to 9999.");
    if (kind != Kind::Days) ordinals[i] = static_cast<std::int64_t>(instant);
  }
}

}  // namespace

Meaning ElementType::meaning() const {
  if (kind == Kind::Signed || kind == Kind::Unsigned)
    return {Type::Integer, 0, kind == Kind::Unsigned && bytes == 8};
  if (kind == Kind::Float) return {.type = Type::Float, .is_single = bytes <= sizeof(float)};
  if (kind == Kind::Boolean) return {Type::Boolean};
  return {kind == Kind::Days ? Type::Date : Type::Timestamp,
          kind == Kind::Nanoseconds ? kNanosecondScale : 0};
}

std::optional<ElementType> element_type_named(std::string_view name) {
  for (const Spelling& spelling : kSpellings) {
    for (const std::string_view known : {spelling.name, spelling.opencl_name}) {
      if (known.empty() || !name.starts_with(known)) continue;
      const std::string_view order = name.substr(known.size());
      if (is_one_of(order, {"", "le", "be"}))
        return ElementType{spelling.kind, spelling.bytes, order == "be"};
    }
  }
  return std::nullopt;
}

std::optional<ElementType> element_type_of_descriptor(std::string_view descriptor) {
  const bool big_endian = take_prefix(descriptor, ">");
  if (!big_endian && !take_prefix(descriptor, "<") && !take_prefix(descriptor, "|"))
    take_prefix(descriptor, "=");
  for (const Spelling& spelling : kSpellings) {
    if (descriptor == spelling.descriptor && spelling.bytes <= sizeof(long double))
      return ElementType{spelling.kind, spelling.bytes, big_endian};
  }
  return std::nullopt;
}

void read_elements(const ElementType& type, const char* first, std::size_t stride,
                   std::span<std::int64_t> ordinals, std::span<std::uint8_t> present) {
  const Elements elements{first, stride, type.big_endian, ordinals};
  if (type.kind == Kind::Float) return elements.read_floats(type.bytes, present);
  if (type.kind == Kind::Boolean)
    return elements.read<std::uint8_t>([](std::uint8_t value) { return value != 0 ? 1 : 0; });
  const bool is_signed = type.kind != Kind::Unsigned;
  if (type.bytes == 1) elements.read_integers<std::int8_t>(is_signed);
  if (type.bytes == 2) elements.read_integers<std::int16_t>(is_signed);
  if (type.bytes == 4) elements.read_integers<std::int32_t>(is_signed);
  if (type.bytes == 8) elements.read_integers<std::int64_t>(is_signed);
  if (type.kind >= Kind::Days) scale_times(type.kind, ordinals, present);
}

}  // namespace clscope
