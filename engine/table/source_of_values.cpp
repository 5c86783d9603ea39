#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "engine/table/calendar.h"
#include "engine/table/encode.h"

namespace clscope {
namespace {

std::shared_ptr<Dictionary> dictionary_of(const std::vector<Value>& values) {
  std::vector<std::string_view> texts;
  for (const Value& value : values) {
    if (const auto* text = std::get_if<std::string>(&value)) texts.push_back(*text);
  }
  std::sort(texts.begin(), texts.end());
  texts.erase(std::unique(texts.begin(), texts.end()), texts.end());
  auto dictionary = std::make_shared<Dictionary>();
  for (const std::string_view text : texts) dictionary->append(text);
  return dictionary;
}

Error too_wide(const ColumnSource& source) {
  return Error(
      fmt::format("The values of column \"{}\" need more than 38 digits at one scale.", source.name));
}

Int128 ordinal_of(const Value& value, const ColumnSource& source) {
  switch (source.type) {
    case Type::Integer:
    case Type::Decimal: {
      const auto& number = std::get<Decimal>(value);
      Int128 digits = 0;
      if (__builtin_mul_overflow(number.digits, power_of_ten(source.scale - number.scale), &digits)) {
        throw too_wide(source);
      }
      return digits;
    }
    case Type::Float:
      return float_ordinal(std::get<double>(value));
    case Type::Boolean:
      return std::get<bool>(value) ? 1 : 0;
    case Type::Date:
      return std::get<Date>(value).days;
    case Type::Timestamp:
      return floor_divide(std::get<Timestamp>(value).in_nanoseconds(),
                          power_of_ten(kNanosecondScale - source.scale));
    case Type::Text:
      return source.dictionary->lower_bound(std::get<std::string>(value));
  }
  return 0;
}

}  // namespace

ColumnSource source_of_values(std::string name, Type type, const std::vector<Value>& values) {
  ColumnSource source{std::move(name), type};
  if (type == Type::Text) source.dictionary = dictionary_of(values);
  for (const Value& value : values) {
    if (const auto* number = std::get_if<Decimal>(&value))
      source.scale = std::max(source.scale, number->scale);
    if (const auto* time = std::get_if<Timestamp>(&value)) source.scale = std::max(source.scale, time->scale);
  }

  struct Cells {
    std::vector<Int128> ordinals;
    std::vector<std::uint8_t> present;
  };
  auto cells = std::make_shared<Cells>();
  auto low = static_cast<Int128>(~UInt128{0} >> 1);
  Int128 high = -low;
  for (const Value& value : values) {
    cells->present.push_back(is_null(value) ? 0 : 1);
    cells->ordinals.push_back(is_null(value) ? 0 : ordinal_of(value, source));
    if (is_null(value)) continue;
    low = std::min(low, cells->ordinals.back());
    high = std::max(high, cells->ordinals.back());
  }
  using Narrow = std::numeric_limits<std::int64_t>;
  if (low < high && (static_cast<UInt128>(high) - static_cast<UInt128>(low)) >> 64 != 0) {
    std::vector<Int128> sorted;
    for (std::size_t row = 0; row < values.size(); ++row) {
      if (cells->present[row] != 0) sorted.push_back(cells->ordinals[row]);
    }
    std::ranges::sort(sorted);
    sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
    for (Int128& ordinal : cells->ordinals)
      ordinal = std::ranges::lower_bound(sorted, ordinal) - sorted.begin();
    source.wide_ordinals = std::make_shared<std::vector<Int128>>(std::move(sorted));
  } else if (low < Narrow::min() || high > Narrow::max()) {
    source.offset = low < 0 ? low - Narrow::min() : high - Narrow::max();
  }

  source.read = [cells, offset = source.offset](std::uint64_t first_row, std::span<std::int64_t> ordinals,
                                                std::span<std::uint8_t> present) {
    for (std::size_t i = 0; i < ordinals.size(); ++i) {
      ordinals[i] = static_cast<std::int64_t>(cells->ordinals[first_row + i] - offset);
      present[i] = cells->present[first_row + i];
    }
  };
  return source;
}

}  // namespace clscope
