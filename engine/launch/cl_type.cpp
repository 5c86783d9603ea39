#include "engine/launch/cl_type.h"

#include <CL/cl_half.h>
#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>

#include "engine/job/error.h"

namespace clscope {
namespace {

static_assert(std::numeric_limits<ClNumber>::digits >= 64);

struct ScalarFacts {
  std::string_view name;
  std::size_t bytes;
  ClNumber least, most;
};

template <class T>
constexpr ScalarFacts facts_for(std::string_view name) {
  return {name, sizeof(T), std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max()};
}

constexpr std::array<ScalarFacts, kScalarCount> kFacts{
    facts_for<std::int8_t>("char"),     facts_for<std::uint8_t>("uchar"),  facts_for<std::int16_t>("short"),
    facts_for<std::uint16_t>("ushort"), facts_for<std::int32_t>("int"),    facts_for<std::uint32_t>("uint"),
    facts_for<std::int64_t>("long"),    facts_for<std::uint64_t>("ulong"), {"half", 2, -65504, 65504},
    facts_for<float>("float"),          facts_for<double>("double")};

const ScalarFacts& facts(Scalar scalar) { return kFacts.at(static_cast<std::size_t>(scalar)); }

template <class T>
T load(const char* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
void store(T value, char* to) {
  std::memcpy(to, &value, sizeof value);
}

ClNumber rounded(Scalar scalar, ClNumber value) {
  std::array<char, sizeof(double)> bytes{};
  store_number(scalar, value, bytes.data());
  return load_number(scalar, bytes.data());
}

template <class T, class... Format>
std::optional<ClNumber> parse_whole(std::string_view text, Format... format) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, format...);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::optional<ClNumber> parse_magnitude(Scalar scalar, std::string_view text) {
  if (text.starts_with('-')) return std::nullopt;
  if (text.starts_with("0x") || text.starts_with("0X")) return parse_whole<std::uint64_t>(text.substr(2), 16);
  const auto value = scalar == Scalar::Double ? parse_whole<double>(text) : parse_whole<ClNumber>(text);
  if (value || !is_floating(scalar) || !text.ends_with('f')) return value;
  return parse_whole<ClNumber>(text.substr(0, text.size() - 1));  // 2.5f, as in the source
}

}  // namespace

std::string ClType::name() const {
  if (raw) return fmt::format("{} bytes", bytes());
  return std::string(facts(scalar).name) + (lanes == 1 ? "" : std::to_string(lanes));
}

std::size_t ClType::bytes() const {
  return !fields.empty() ? struct_bytes : scalar_bytes(scalar) * (lanes == 3 && !raw ? 4 : lanes);
}

std::string ClType::lane_name(std::size_t lane) const {
  if (raw) return fields.empty() ? "+" + std::to_string(lane) : fields[lane].name;
  if (lanes == 1) return {};
  return lanes <= 4 ? std::string(".") + "xyzw"[lane] : std::string(".s") + "0123456789abcdef"[lane];
}

ClType ClType::without_fields() const {
  return fields.empty() ? *this : ClType{Scalar::UChar, struct_bytes, true};
}

ClType struct_type(std::vector<StructField> fields, std::uint32_t bytes) {
  const auto count = static_cast<std::uint32_t>(fields.size());
  return {Scalar::UChar, count, true, std::move(fields), bytes};
}

std::optional<ClType> cl_type_named(std::string_view name) {
  for (int scalar = 0; scalar < kScalarCount; ++scalar) {
    for (const std::uint32_t lanes : {1, 2, 3, 4, 8, 16}) {
      const ClType type{static_cast<Scalar>(scalar), lanes};
      if (type.name() == name) return type;
    }
  }
  return std::nullopt;
}

std::size_t scalar_bytes(Scalar scalar) { return facts(scalar).bytes; }
bool is_floating(Scalar scalar) { return scalar >= Scalar::Half; }
bool is_signed(Scalar scalar) { return facts(scalar).least < 0; }

ClNumber load_number(Scalar scalar, const char* from) {
  if (scalar == Scalar::Half) return cl_half_to_float(load<std::uint16_t>(from));
  if (scalar == Scalar::Float) return load<float>(from);
  if (scalar == Scalar::Double) return load<double>(from);
  std::uint64_t bits = 0;
  std::memcpy(&bits, from, scalar_bytes(scalar));
  if (!is_signed(scalar)) return bits;
  const std::size_t unused = 64 - 8 * scalar_bytes(scalar);
  return static_cast<std::int64_t>(bits << unused) >> unused;
}

void store_number(Scalar scalar, ClNumber value, char* to) {
  if (scalar == Scalar::Half) {
    store(cl_half_from_double(static_cast<double>(value), CL_HALF_RTE), to);
  } else if (scalar == Scalar::Float) {
    store(static_cast<float>(value), to);
  } else if (scalar == Scalar::Double) {
    store(static_cast<double>(value), to);
  } else {
    const auto bits = value < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value))
                                : static_cast<std::uint64_t>(value);
    std::memcpy(to, &bits, scalar_bytes(scalar));
  }
}

void require_fit(Scalar scalar, ClNumber value) {
  const ScalarFacts& type = facts(scalar);
  if (!is_floating(scalar) && value != std::trunc(value)) {
    throw Error(
        fmt::format("{} is not a whole number, as {} needs", number_text(Scalar::Double, value), type.name));
  }
  if (value >= type.least && value <= type.most) return;
  if (is_floating(scalar) && (!std::isfinite(value) || std::isfinite(rounded(scalar, value)))) return;
  throw Error(fmt::format("{:.20g} is outside the range of {}, {} to {}", value, type.name,
                          number_text(scalar, type.least), number_text(scalar, type.most)));
}

ClNumber parse_number(Scalar scalar, std::string_view text) {
  const bool negative = text.starts_with('-');
  const auto magnitude = parse_magnitude(scalar, text.substr(negative || text.starts_with('+') ? 1 : 0));
  if (!magnitude) throw Error(fmt::format("'{}' is not a number that {} can hold", text, facts(scalar).name));
  const ClNumber value = negative ? -*magnitude : *magnitude;
  require_fit(scalar, value);
  return value;
}

std::string number_text(Scalar scalar, ClNumber value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
  if (scalar == Scalar::Double) return fmt::format("{}", static_cast<double>(value));
  if (is_floating(scalar)) return fmt::format("{}", static_cast<float>(value));
  return value < 0 ? std::to_string(static_cast<std::int64_t>(value))
                   : std::to_string(static_cast<std::uint64_t>(value));
}

}  // namespace clscope
