#include "engine/import/cells/long_numbers.h"

#include <algorithm>

#include "engine/import/cells/number_text.h"

namespace clscope {
namespace {

// Nothing unless all are exact, and fit 38 digits at one scale.
std::optional<int> shared_scale(const std::vector<Value>& numbers) {
  int scale = 0;
  for (const Value& number : numbers) {
    if (!std::holds_alternative<Decimal>(number)) return std::nullopt;
    scale = std::max(scale, std::get<Decimal>(number).scale);
  }
  const auto fits = [&](const Value& number) {
    const auto& [digits, own_scale] = std::get<Decimal>(number);
    return std::max(digits, -digits) < power_of_ten(kMaxScale - scale + own_scale);
  };
  return std::ranges::all_of(numbers, fits) ? std::optional(scale) : std::nullopt;
}

}  // namespace

ColumnSource long_numbers(const ColumnSource& texts) {
  std::vector<Value> numbers(texts.dictionary ? texts.dictionary->size() : 0);
  for (std::size_t code = 0; code < numbers.size(); ++code)
    numbers[code] = parse_long_number((*texts.dictionary)[code], '.');
  const std::optional<int> scale = shared_scale(numbers);
  if (!scale) std::ranges::transform(numbers, numbers.begin(), to_double);
  ColumnSource source = source_of_values(
      texts.name, !scale ? Type::Float : (*scale > 0 ? Type::Decimal : Type::Integer), numbers);

  const auto ordinals = std::make_shared<std::vector<std::int64_t>>(numbers.size());
  std::vector<std::uint8_t> all_present(numbers.size());
  source.read(0, *ordinals, all_present);
  source.read = [ordinals, read_codes = texts.read](std::uint64_t row, std::span<std::int64_t> values,
                                                    std::span<std::uint8_t> present) {
    read_codes(row, values, present);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = present[i] != 0 ? (*ordinals)[values[i]] : 0;
  };
  source.release = texts.release;
  return source;
}

}  // namespace clscope
