#include "engine/import/cells/reading.h"

#include <fast_float/fast_float.h>

#include <cmath>
#include <tuple>

#include "engine/import/cells/plain_number.h"
#include "engine/import/cells/word_text.h"
#include "engine/import/problems.h"
#include "engine/table/calendar.h"
#include "engine/table/encode.h"
#include "engine/table/time_text.h"
#include "engine/text/ascii.h"

namespace clscope {
namespace {

using namespace trait;

bool comes_before(const Sample& a, const Sample& b) {
  return std::tie(a.source, a.line) < std::tie(b.source, b.line);
}

[[gnu::noinline]] void add_sample(Tally& tally, Traits traits, const BlockColumn& column, std::size_t row) {
  tally.samples.push_back(
      {traits, column.source, column.block.first_line + column.block.lines[row], excerpt(column.cells[row])});
}

// Calls `parse(text, row)` for each cell that is not NULL, and tallies the traits that it returns.
// Stops early, with nothing, at a cell that has one of the traits `stop_at`.
template <class Parse>
[[gnu::always_inline]] inline std::optional<Tally> tally_cells(const BlockColumn& column,
                                                               std::span<std::uint8_t> present,
                                                               Traits stop_at, Parse& parse) {
  constexpr std::uint64_t kPatience = 16;
  const bool may_give_up = !column.rules.type && !column.rules.lenient;
  const std::span<const std::string_view> cells = column.cells;
  Tally tally;
  Traits seen = 0;
  std::uint64_t fits = 0;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    const std::string_view text = cells[row];
    present[row] = 0;
    if (text.data() == nullptr) continue;
    Traits traits = text.empty() ? kMisfit : parse(text, row);
    if (traits != kMisfit) [[likely]] {
      present[row] = 1;
      ++fits;
    } else if (is_missing_marker(text)) {
      traits = kMarker;
    } else if (++tally.misfits > kPatience + fits && may_give_up) {
      tally.misfits += cells.size() - row - 1;
      tally.given_up = true;
      break;
    }
    if ((traits & ~seen) != 0) [[unlikely]] {
      if ((traits & stop_at) != 0) return std::nullopt;
      add_sample(tally, traits & ~seen, column, row);
      seen |= traits;
    }
  }
  tally.fits = fits;
  tally.traits = seen;
  return tally;
}

// Whether from_chars reads the text as parse_number would.
[[gnu::flatten]] bool parse_plain_float(std::string_view text, double& value) {
  const std::size_t start = text[0] == '-' ? 1 : 0;
  if (text.size() < start + 3 || !is_digit(text[start]) || (text[start] == '0' && text[start + 1] != '.'))
    return false;
  // Past the sign, the point and any leading zeros, more digits than a double needs are for parse_number.
  if (text.size() > start + kDoubleDigits + 1) {
    const std::size_t first =
        text[start] == '0' ? std::min(text.find_first_not_of("0.", start), text.size()) : start + 1;
    if (text.size() - first > kDoubleDigits && text.find('e') == std::string_view::npos) return false;
  }
  const auto [end, error] = fast_float::from_chars(text.begin(), text.end(), value);
  // A zero may be an underflow, which parse_number refuses.
  return error == std::errc{} && end == text.end() && std::fabs(value) < 0x1p53 && value != 0;
}

// Calls `scale(row, factor)` for each cell whose unit is larger than the column's.
template <class Scale>
void convert_units(const BlockColumn& column, char mark, const Tally& tally, const Scale& scale) {
  const MeasurementUnit* common = tally.units.size() > 1 ? common_unit(tally.units) : nullptr;
  for (std::size_t row = 0; common != nullptr && row < column.cells.size(); ++row) {
    const MeasurementUnit* unit =
        column.cells[row].empty() ? nullptr : parse_number(column.cells[row], mark).unit;
    if (unit != nullptr && unit != common) scale(row, unit->size / common->size);
  }
}

Tally read_floats(const BlockColumn& column, char mark, std::span<std::int64_t> values,
                  std::span<std::uint8_t> present) {
  Traits known = 0;
  Tally units{.units = column.rules.units};
  const auto parse = [&](std::string_view text, std::size_t row) {
    // Once these are tallied, an ordinary number has nothing to add.
    constexpr Traits kOrdinary = kFraction | kDepends | kNoUnit;
    double value = 0;
    Traits traits = kOrdinary;
    if (mark != '.' || (known & kOrdinary) != kOrdinary || !parse_plain_float(text, value)) {
      const ParsedNumber number = parse_number(text, mark, &value);
      units.add_unit(number.unit);
      known |= traits = number.traits;
    }
    values[row] = float_ordinal(value);
    return traits;
  };
  Tally tally = tally_cells(column, present, 0, parse).value_or(Tally{});
  tally.whole_digits = kExactDigits + 1;
  tally.units = std::move(units.units);
  convert_units(column, mark, tally, [&](std::size_t row, std::uint64_t factor) {
    values[row] = float_ordinal(float_of_ordinal(values[row]) * static_cast<double>(factor));
  });
  return tally;
}

// For a column that the user wants as integers: 12.0 fits, 12.5 does not.
ParsedNumber as_integer(ParsedNumber number) {
  if ((number.traits & (kOnlyFloat | kPastUint64)) != 0) return {};
  for (; number.scale > 0; --number.scale, number.digits /= 10) {
    if (number.digits % 10 != 0) return {};
  }
  number.traits &= ~kFraction;
  return number;
}

// Reads the cells that are not plain numbers. Most have the unit of the one before.
struct OtherNumbers {
  Tally units;
  std::string_view suffix;
  const MeasurementUnit* unit = nullptr;

  [[gnu::noinline]] ParsedNumber read(std::string_view text, char mark, bool may_reach_back) {
    if (unit != nullptr && may_reach_back && text.size() > suffix.size() && text.ends_with(suffix)) {
      ParsedNumber number = parse_plain_number(text.substr(0, text.size() - suffix.size()), mark);
      if (number.traits != kMisfit)
        return {(number.traits & ~kNoUnit) | kMeasured, number.scale, number.whole_digits, number.digits,
                unit};
    }
    const ParsedNumber number = parse_number(text, mark);
    if (number.unit == nullptr) return number;
    units.add_unit(number.unit);
    suffix = text.substr(text.find_last_of("0123456789") + 1);
    // A single letter is a unit only after some numbers.
    unit = suffix.size() > 1 ? number.unit : nullptr;
    return number;
  }
};

// Reads cells as exact numbers, each at its own scale. Its state is small enough to stay in registers.
struct ExactNumbers {
  std::int64_t* values;
  std::uint8_t* scales;
  std::uintptr_t first_plain;  // the least address from which parse_plain_number may reach back
  char mark;
  std::optional<Type> asked_for;
  OtherNumbers* others;
  int whole_digits = 0;
  int scale = 0;

  [[gnu::always_inline]] Traits operator()(std::string_view text, std::size_t row) {
    const bool may_reach_back = reinterpret_cast<std::uintptr_t>(text.data()) >= first_plain;
    if (may_reach_back) [[likely]] {
      const ParsedNumber plain = parse_plain_number(text, mark);
      if (plain.traits != kMisfit && (plain.scale == 0 || asked_for != Type::Integer)) [[likely]] {
        return keep(plain, row);
      }
    }
    ParsedNumber number = others->read(text, mark, may_reach_back);
    if (asked_for == Type::Integer) number = as_integer(number);
    return asked_for && (number.traits & kOnlyFloat) != 0 ? kMisfit : keep(number, row);
  }

  [[gnu::always_inline]] Traits keep(const ParsedNumber& number, std::size_t row) {
    const std::uint64_t sign = (number.traits & kNegative) != 0 ? ~std::uint64_t{0} : 0;
    values[row] = static_cast<std::int64_t>((number.digits ^ sign) - sign);
    scales[row] = static_cast<std::uint8_t>(number.scale);
    whole_digits = std::max(whole_digits, number.whole_digits);
    scale = std::max(scale, number.scale);
    return whole_digits + scale > kExactDigits && scale > 0 && !asked_for ? number.traits | kOnlyFloat
                                                                          : number.traits;
  }
};

Tally read_numbers(const BlockColumn& column, char mark, std::span<std::int64_t> values,
                   std::span<std::uint8_t> present) {
  const std::optional<Type> asked_for = column.rules.type;
  if (asked_for == Type::Float) return read_floats(column, mark, values, present);
  std::vector<std::uint8_t> scales(values.size());
  const std::string_view text = column.block.text;
  const std::uintptr_t first_plain =
      text.empty() ? ~std::uintptr_t{0} : reinterpret_cast<std::uintptr_t>(text.data()) + kPlainNumberReach;
  OtherNumbers others{{.units = column.rules.units}};
  ExactNumbers numbers{values.data(), scales.data(), first_plain, mark, asked_for, &others};
  std::optional<Tally> tally = tally_cells(column, present, kOnlyFloat, numbers);
  if (!tally) return read_floats(column, mark, values, present);
  tally->units = std::move(others.units.units);
  tally->whole_digits = numbers.whole_digits;
  const int scale = tally->scale = numbers.scale;
  const std::optional<Meaning> meaning = tally->meaning(Reading::PointNumber, asked_for);
  if (meaning && meaning->type == Type::Float) return read_floats(column, mark, values, present);
  if (meaning && scale > 0 && !tally->given_up) {
    std::array<std::int64_t, kExactDigits + 1> factors{};
    for (int i = 0; i <= scale; ++i) factors[i] = static_cast<std::int64_t>(power_of_ten(scale - i));
    for (std::size_t row = 0; row < values.size(); ++row)
      values[row] *= present[row] != 0 ? factors[scales[row]] : 0;
  }
  if (meaning && !tally->given_up) {
    convert_units(column, mark, *tally, [&](std::size_t row, std::uint64_t factor) {
      values[row] *= present[row] != 0 ? static_cast<std::int64_t>(factor) : 0;
    });
  }
  return std::move(*tally);
}

void mark_negative_zeros(std::span<const std::string_view> cells, std::span<const std::int64_t> values,
                         std::span<std::uint8_t> present) {
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (values[row] == 0 && present[row] != 0 && (cells[row][0] == '-' || cells[row].starts_with("\u2212")))
      present[row] = kNegativeZero;
  }
}

Tally read_times(const BlockColumn& column, Reading reading, std::span<std::int64_t> values,
                 std::span<std::uint8_t> present) {
  const TimeRules rules{date_order_of(reading),
                        static_cast<int>(column.options.first_year.value_or(kDefaultFirstYear)),
                        column.rules.type.has_value()};
  std::vector<std::int16_t> nanoseconds(values.size());
  const auto parse = [&](std::string_view text, std::size_t row) {
    const ParsedTime time = parse_time(text, rules);
    values[row] = time.microseconds;
    nanoseconds[row] = static_cast<std::int16_t>(time.nanoseconds);
    return time.traits;
  };
  Tally tally = tally_cells(column, present, 0, parse).value_or(Tally{});
  if (!column.rules.keeps_nanoseconds) tally.traits &= ~kNanoseconds;
  const Meaning meaning = tally.meaning(reading, column.rules.type).value_or(Meaning{});
  for (std::size_t row = 0; meaning.scale > 0 && row < values.size(); ++row)
    values[row] = present[row] != 0 ? values[row] * 1000 + nanoseconds[row] : 0;
  if (tally.fits > 0 && meaning.type == Type::Date) {
    for (std::int64_t& value : values) value = floor_divide(value, kMicrosecondsPerDay);
  }
  return tally;
}

// The most that a number's digits grow by when it is converted to the common unit.
int digits_gained(std::span<const MeasurementUnit* const> units) {
  const MeasurementUnit* common = common_unit(units);
  int digits = 0;
  for (const MeasurementUnit* unit : units) {
    while (common != nullptr && power_of_ten(digits) < unit->size / common->size) ++digits;
  }
  return digits;
}

}  // namespace

const Sample& Tally::first(Traits any) const {
  static const Sample none;
  const Sample* found = &none;
  for (const Sample& sample : samples) {
    if ((sample.traits & any) != 0 && (found == &none || comes_before(sample, *found))) found = &sample;
  }
  return *found;
}

void Tally::add_unit(const MeasurementUnit* unit) {
  if (unit != nullptr && std::ranges::find(units, unit) == units.end()) units.push_back(unit);
}

void Tally::merge(const Tally& other) {
  clues.merge(other.clues);
  for (const MeasurementUnit* unit : other.units) add_unit(unit);
  fits += other.fits;
  misfits += other.misfits;
  given_up |= other.given_up;
  whole_digits = std::max(whole_digits, other.whole_digits);
  scale = std::max(scale, other.scale);
  const bool only_repeats = (other.traits & ~traits) == 0 &&
                            (other.samples.empty() || comes_before(samples.back(), other.samples.front()));
  if (only_repeats) return;
  samples.insert(samples.end(), other.samples.begin(), other.samples.end());
  std::stable_sort(samples.begin(), samples.end(), comes_before);
  traits = 0;
  for (Sample& sample : samples) {
    sample.traits &= ~traits;
    traits |= sample.traits;
  }
  std::erase_if(samples, [](const Sample& sample) { return sample.traits == 0; });
}

std::optional<Meaning> Tally::meaning(Reading reading, std::optional<Type> asked_for) const {
  if (reading == Reading::Boolean) return Meaning{Type::Boolean};
  if (is_time(reading)) {
    const Type type = asked_for.value_or(has(kTime) ? Type::Timestamp : Type::Date);
    return Meaning{type,
                   type == Type::Timestamp && has(kNanoseconds) && !has(kPastInt64) ? kNanosecondScale : 0};
  }
  const int gained = digits_gained(units);
  const bool is_exact = !has(kOnlyFloat) && whole_digits + gained + scale <= kExactDigits;
  if (gained > 0 && !is_exact && asked_for == Type::Integer) return std::nullopt;
  if (asked_for == Type::Decimal)
    return is_exact ? std::optional(Meaning{Type::Decimal, scale}) : std::nullopt;
  if (asked_for == Type::Float || ((has(kFraction) || gained > 0) && !is_exact)) return Meaning{Type::Float};
  if (scale > 0) return Meaning{Type::Decimal, scale};
  if (has(kPastUint64) || (has(kPastInt64) && has(kNegative))) return std::nullopt;
  return Meaning{Type::Integer, 0, has(kPastInt64)};
}

bool ColumnRules::allows(Reading reading, const ImportOptions& options) const {
  if (is_number(reading)) {
    const char mark = reading == Reading::PointNumber ? '.' : ',';
    return options.decimal_mark.value_or(mark) == mark && type.value_or(Type::Float) <= Type::Float;
  }
  if (reading == Reading::Boolean) return type.value_or(Type::Boolean) == Type::Boolean;
  if (reading == Reading::YearFirst && options.date_order != DateOrder::YearFirst) return false;
  return !type || type == Type::Date || type == Type::Timestamp;
}

Tally read_cells(const BlockColumn& column, Reading reading, std::span<std::int64_t> values,
                 std::span<std::uint8_t> present) {
  if (is_number(reading)) {
    const char mark = reading == Reading::PointNumber ? '.' : ',';
    Tally tally = read_numbers(column, mark, values, present);
    if (tally.given_up) return tally;
    mark_negative_zeros(column.cells, values, present);
    tally.clues = clues_in(column.cells, present, tally.traits, mark, column.rules.hint);
    return tally;
  }
  if (is_time(reading)) return read_times(column, reading, values, present);
  const auto parse = [&](std::string_view text, std::size_t row) {
    const Traits traits = parse_boolean(text, column.rules.type.has_value());
    values[row] = (traits & kTrue) != 0 ? 1 : 0;
    return traits;
  };
  return tally_cells(column, present, 0, parse).value_or(Tally{});
}

}  // namespace clscope
