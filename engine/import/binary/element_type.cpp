#include "engine/import/binary/element_type.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_half.h>

#include <array>
#include <cstring>
#include <limits>
#include <utility>

#include "engine/import/limits.h"
#include "engine/import/problems.h"
#include "engine/table/calendar.h"
#include "engine/table/encode.h"
#include "engine/table/time_text.h"
#include "engine/text/pieces.h"
#include "engine/text/utf8.h"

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
});

struct TimeUnit {
  std::string_view name;
  Int128 attoseconds = 0;
  int months = 0;
};

constexpr Int128 kNanosecond = 1'000'000'000;
constexpr Int128 kAttosInSecond = kNanosecond * kNanosecond;
constexpr Int128 kDay = 86'400 * kAttosInSecond;

constexpr auto kTimeUnits = std::to_array<TimeUnit>({{"Y", kDay, 12},
                                                     {"M", kDay, 1},
                                                     {"W", 7 * kDay},
                                                     {"D", kDay},
                                                     {"h", 3600 * kAttosInSecond},
                                                     {"m", 60 * kAttosInSecond},
                                                     {"s", kAttosInSecond},
                                                     {"ms", kAttosInSecond / 1000},
                                                     {"us", 1000 * kNanosecond},
                                                     {"ns", kNanosecond},
                                                     {"ps", 1'000'000},
                                                     {"fs", 1000},
                                                     {"as", 1}});

const TimeUnit& time_unit_of(const ElementType& type) {
  return *std::ranges::find(kTimeUnits, type.time_unit, &TimeUnit::name);
}

// "M8[ms]", "m8[10s]", or "M8" for an array of nothing but NaT.
std::optional<ElementType> time_type_of(std::string_view code, bool big_endian) {
  constexpr std::uint64_t kMostUnits = 1'000'000;
  ElementType type{code[0] == 'M' ? Kind::Time : Kind::Duration, 8, big_endian};
  code = code.size() == 2 ? "ns" : trimmed(code.substr(2), "[]");
  const std::size_t digits = std::min(code.find_first_not_of("0123456789"), code.size());
  const std::uint64_t count = digits == 0 ? 1 : whole_number(code.substr(0, digits)).value_or(0);
  const auto* unit = std::ranges::find(kTimeUnits, code.substr(digits), &TimeUnit::name);
  if (unit == kTimeUnits.end() || count == 0 || count > kMostUnits) return std::nullopt;
  type.time_unit = unit->name;
  type.units_per_tick = static_cast<std::int64_t>(count);
  return type;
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
    if (bytes == 2) read<std::uint16_t>([&](std::uint16_t bits) { return ordinal(cl_half_to_float(bits)); });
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

void scale_times(const ElementType& type, std::span<std::int64_t> ordinals, std::span<std::uint8_t> present) {
  constexpr std::int64_t kNotATime = std::numeric_limits<std::int64_t>::min();
  const TimeUnit& unit = time_unit_of(type);
  const Meaning meaning = type.meaning();
  const Int128 step = meaning.type == Type::Date ? kDay
                      : meaning.scale > 0        ? kNanosecond
                                                 : 1000 * kNanosecond;
  const bool is_time = type.kind == Kind::Time;
  const Int128 factor = type.units_per_tick * (is_time ? std::max<Int128>(unit.attoseconds / step, 1) : 1);
  const Int128 divisor = is_time ? std::max<Int128>(step / unit.attoseconds, 1) : 1;
  for (std::size_t i = 0; i < ordinals.size(); ++i) {
    present[i] = ordinals[i] != kNotATime ? 1 : 0;
    if (present[i] == 0) continue;
    Int128 ordinal = ordinals[i] * factor;
    if (divisor > 1) ordinal = floor_divide(ordinal, divisor);
    if (is_time && unit.months > 0) {
      const auto months = static_cast<int>(std::clamp<Int128>(ordinal * unit.months, -100'000, 100'000));
      const int years = floor_divide(months, 12);
      ordinal = days_of({1970 + years, months - 12 * years + 1, 1}).value_or(0);
    }
    const bool fits = ordinal >= INT64_MIN && ordinal <= INT64_MAX;
    if (!fits || (is_time && meaning.scale == 0 &&
                  !is_in_calendar(ordinal * (meaning.type == Type::Date ? kMicrosecondsPerDay : 1))))
      refuse(is_time ? "The array has a time outside the years 1 to 9999."
                     : "The array has a duration past 64 bits.");
    ordinals[i] = static_cast<std::int64_t>(ordinal);
  }
}

}  // namespace

Meaning ElementType::meaning() const {
  if (kind == Kind::Signed || kind == Kind::Unsigned)
    return {Type::Integer, 0, kind == Kind::Unsigned && bytes == 8};
  if (kind == Kind::Float) return {.type = Type::Float, .is_single = bytes <= sizeof(float)};
  if (kind == Kind::Boolean) return {Type::Boolean};
  if (kind != Kind::Time) return {kind == Kind::Duration ? Type::Integer : Type::Text};
  const Int128 attoseconds = time_unit_of(*this).attoseconds;
  return {attoseconds >= kDay ? Type::Date : Type::Timestamp,
          attoseconds <= kNanosecond ? kNanosecondScale : 0};
}

std::string ElementType::unit() const {
  if (kind != Kind::Duration) return {};
  constexpr std::array kLongNames{"years", "months", "weeks", "days", "h", "min"};
  const std::size_t index = &time_unit_of(*this) - kTimeUnits.data();
  return std::string(index < kLongNames.size() ? kLongNames[index] : time_unit);
}

bool ElementType::is_finer_than_nanoseconds() const {
  return kind == Kind::Time && time_unit_of(*this).attoseconds < kNanosecond;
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
  if (descriptor.starts_with("M8") || descriptor.starts_with("m8"))
    return time_type_of(descriptor, big_endian);
  if (const bool is_unicode = take_prefix(descriptor, "U"); is_unicode || take_prefix(descriptor, "S")) {
    const std::uint64_t length = whole_number(descriptor).value_or(0);
    if (length == 0 || length > kMaxCellBytes / 4) return std::nullopt;
    return ElementType{is_unicode ? Kind::Unicode : Kind::Bytes, length * (is_unicode ? 4 : 1), big_endian};
  }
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
  if (type.kind == Kind::Time || type.kind == Kind::Duration) scale_times(type, ordinals, present);
}

std::string read_text_element(const ElementType& type, const char* at) {
  std::string text;
  if (type.kind == Kind::Bytes) text = valid_utf8({at, type.bytes});
  for (std::size_t i = 0; type.kind == Kind::Unicode && i < type.bytes; i += sizeof(char32_t)) {
    char32_t code = 0;
    std::memcpy(&code, at + i, sizeof code);
    append_character(text, type.big_endian ? __builtin_bswap32(code) : code);
  }
  // NumPy pads with NULs.
  return text.erase(text.find_last_not_of('\0') + 1);
}

}  // namespace clscope
