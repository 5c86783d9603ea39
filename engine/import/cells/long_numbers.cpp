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
  return with_values(texts, !scale ? Type::Float : (*scale > 0 ? Type::Decimal : Type::Integer), numbers);
}

ColumnSource with_values(const ColumnSource& texts, Type type, const std::vector<Value>& values) {
  struct ByCode {
    std::vector<std::int64_t> ordinals;
    std::vector<std::uint8_t> present;
  };
  ColumnSource source = source_of_values(texts.name, type, values);
  const auto by_code = std::make_shared<ByCode>();
  by_code->ordinals.resize(values.size());
  by_code->present.resize(values.size());
  source.read(0, by_code->ordinals, by_code->present);
  source.read = [by_code, read_codes = texts.read](std::uint64_t row, std::span<std::int64_t> ordinals,
                                                   std::span<std::uint8_t> present) {
    read_codes(row, ordinals, present);
    for (std::size_t i = 0; i < ordinals.size(); ++i) {
      if (present[i] != 0) present[i] = by_code->present[ordinals[i]];
      ordinals[i] = present[i] != 0 ? by_code->ordinals[ordinals[i]] : 0;
    }
  };
  source.release = texts.release;
  return source;
}

}  // namespace clscope
