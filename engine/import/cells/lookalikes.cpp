#include "engine/import/cells/lookalikes.h"

#include <bit>

#include "engine/import/cells/verdict.h"
#include "engine/text/pieces.h"

namespace clscope {
namespace {

using namespace trait;

constexpr std::size_t kNowhere = std::string_view::npos;

// Whether each part between the marks is a whole number without padding that passes `test`.
template <class Test>
bool has_parts(std::string_view cell, char mark, const Test& test) {
  for (std::size_t end = 0; end != kNowhere; cell.remove_prefix(end + 1)) {
    end = cell.find(mark);
    const std::optional<std::uint64_t> part = whole_number(cell.substr(0, end));
    if (!part || cell[0] == '0' || !test(*part)) return false;
  }
  return true;
}

// Sizes are round in binary. The shorter the list, the rounder they must be to tell it from a number.
bool is_size(std::string_view cell, char decimal_mark) {
  cell = trimmed(cell, "()");
  const bool is_long = cell.size() >= 7;
  return has_parts(cell, cell.find(',') != kNowhere ? ',' : ' ', [&](std::uint64_t part) {
    if (decimal_mark == ',') return part <= 2 || part % 4 == 0;
    return std::has_single_bit(part) || (is_long && (part == 3 || (part % 16 == 0 && part % 100 != 0)));
  });
}

bool is_address(std::string_view cell) {
  return std::ranges::count(cell, '.') == 3 &&
         has_parts(cell, '.', [](std::uint64_t part) { return part < 256; });
}

// False where the cell is no version.
bool note_version(std::string_view cell, NameHint hint, Clues& clues) {
  std::array<unsigned, 2> parts{};
  std::size_t point = 0;
  for (std::size_t at = 0; at < cell.size(); ++at) {
    unsigned& part = parts[point > 0 ? 1 : 0];
    if (cell[at] == '.' && point == 0) {
      point = at;
      continue;
    }
    if (!is_digit(cell[at]) || part > 999) return false;
    part = part * 10 + (cell[at] - '0');
  }
  const auto [major, minor] = parts;
  if (point == 0 || cell.size() > 9 || (hint != NameHint::Version && (major > 31 || minor > 20)))
    return false;
  const std::size_t width = cell.size() - point - 1;
  clues.minor_widths |= 1U << width;
  const unsigned tenths = width == 2 && minor % 10 == 0 ? minor / 10 : width == 1 ? minor : 0;
  if (tenths == 1 || tenths == 2)
    clues.versions[width - 1] |= std::uint64_t{1} << (major % 32 * 2 + tenths - 1);
  return true;
}

std::optional<Lookalike> code_like(const Tally& tally) {
  if (!tally.has(kBareExponent) || tally.has(kSignedExponent | kDepends | kNegative | kGrouped | kUnits))
    return std::nullopt;
  const Clues& clues = tally.clues;
  const bool has_one_width = std::has_single_bit(clues.widths) && clues.widths >= 1U << 4;
  if (!tally.has(kPaddedExponent) && !(has_one_width && (clues.lacks_exponent || tally.has(kOnlyFloat))))
    return std::nullopt;
  return Lookalike{"a hexadecimal code", kBareExponent};
}

std::optional<Lookalike> version_like(const Tally& tally, NameHint hint) {
  const Clues& clues = tally.clues;
  if (clues.is_no_version || std::popcount(clues.minor_widths) < 2) return std::nullopt;
  const bool loses_a_value = (clues.versions[0] & clues.versions[1]) != 0;
  if (hint != NameHint::Version && clues.versions[1] == 0) return std::nullopt;
  return Lookalike{"a version", kFraction, hint == NameHint::Version || loses_a_value};
}

// For a column that a decimal comma fits.
std::optional<Lookalike> list_like(const ColumnFacts& column) {
  const Tally& tally = column.tallies[Reading::CommaNumber];
  const Clues& clues = tally.clues;
  const FileHabits& file = column.locale.habits;
  const bool is_european = column.options.separator == ';' && !file.has_decimal_points;
  if (!tally.has(kFraction)) {
    if (!tally.has(kDepends) || column.tallies[Reading::PointNumber].misfits == 0) return std::nullopt;
    if (!clues.is_no_address) return Lookalike{};
    if (is_european || file.has_decimal_commas) return std::nullopt;
    return Lookalike{"a version or an address", kDepends};
  }
  if (is_european || clues.is_no_pair) return std::nullopt;
  if (!clues.is_no_size) return Lookalike{"a list of sizes", kFraction};
  const bool between_commas = column.options.separator == ',';
  if (file.has_decimal_points) return Lookalike{"two numbers", kFraction, between_commas};
  if (between_commas && clues.lacks_cents) return Lookalike{"two numbers", kFraction, false};
  return std::nullopt;
}

}  // namespace

NameHint hint_in(std::string_view name) {
  const std::string lower = lower_case(name);
  const auto has = [&](std::string_view part) { return lower.find(part) != kNowhere; };
  if (has("version") || lower.ends_with("_ver") || is_one_of(lower, {"ver", "driver", "release", "firmware"}))
    return NameHint::Version;
  return has("date") || has("day") || has("datum") || has("time") ? NameHint::Time : NameHint::None;
}

void Clues::merge(const Clues& other) {
  for (const auto flag :
       {&Clues::lacks_exponent, &Clues::lacks_brackets, &Clues::lacks_unit, &Clues::is_no_size,
        &Clues::is_no_pair, &Clues::lacks_cents, &Clues::is_no_address, &Clues::is_no_version})
    this->*flag |= other.*flag;
  widths |= other.widths;
  minor_widths |= other.minor_widths;
  for (std::size_t i = 0; i < versions.size(); ++i) versions[i] |= other.versions[i];
}

Clues clues_in(std::span<const std::string_view> cells, std::span<const std::uint8_t> present, Traits traits,
               char decimal_mark, NameHint hint) {
  const auto any = [&](const auto& test) {
    for (std::size_t row = 0; row < cells.size(); ++row) {
      if (present[row] != 0 && test(cells[row])) return true;
    }
    return false;
  };
  const auto any_with = [&](char mark, const auto& test) {
    return any([&](std::string_view cell) { return cell.find(mark) != kNowhere && test(cell); });
  };
  Clues clues;
  any([&](std::string_view cell) {
    clues.widths |= std::uint64_t{1} << std::min<std::size_t>(cell.size(), 63);
    return (clues.widths & (clues.widths - 1)) != 0;
  });
  clues.lacks_exponent = any([&](std::string_view cell) {
    return (traits & kBareExponent) == 0 || cell.find_first_of("eE") == kNowhere;
  });
  clues.lacks_brackets = any([](std::string_view cell) { return cell.find('(') == kNowhere; });
  clues.lacks_unit =
      (traits & kNoUnit) != 0 && any([](std::string_view cell) {
        return is_digit(cell.back()) && std::ranges::any_of(cell, [](char c) { return c > '0' && c <= '9'; });
      });
  clues.is_no_version = any([&](std::string_view cell) { return !note_version(cell, hint, clues); });
  if ((traits & (decimal_mark == ',' ? kFraction | kGrouped : kGrouped)) != 0)
    clues.is_no_size = any([&](std::string_view cell) {
      return !std::ranges::all_of(cell, is_digit) &&
             !is_size(cell, cell.find(',') != kNowhere ? decimal_mark : '.');
    });
  if (decimal_mark != ',') return clues;
  if ((traits & kGrouped) != 0)
    clues.is_no_address = any_with('.', [](std::string_view cell) { return !is_address(cell); });
  clues.is_no_pair = (traits & (kNegative | kGrouped | kUnits | kBareExponent | kSignedExponent)) != 0 ||
                     any_with(',', [](std::string_view cell) {
                       return !has_parts(cell, ',', [](std::uint64_t /*part*/) { return true; });
                     });
  clues.lacks_cents = any_with(',', [](std::string_view cell) { return cell.find(',') + 3 != cell.size(); });
  return clues;
}

std::optional<Lookalike> lookalike_of(const ColumnFacts& column, Reading reading) {
  const Tally& tally = column.tallies[reading];
  const ImportOptions& options = column.options;
  if (column.rules.type || column.rules.lenient) return std::nullopt;
  if (is_time(reading)) {
    if (column.rules.hint == NameHint::Version && tally.has(kDotted) && tally.has(kShortYear))
      return Lookalike{"a version", kDotted};
    const bool is_supported = tally.has(kSureDate) || column.rules.hint == NameHint::Time ||
                              options.date_order || options.first_year;
    if (is_supported || !tally.has(kBareTriple)) return std::nullopt;
    return Lookalike{"three sizes or a version", kBareTriple};
  }
  // The other formats say what is a number.
  if (!is_number(reading) || !options.separator) return std::nullopt;
  // Without a finite number beside it, INF is short for information.
  if (!tally.has(kNoUnit | kUnits | kNegative) && tally.first(kOnlyFloat).text == "\"INF\"")
    return Lookalike{};
  const bool has_points = reading == Reading::PointNumber && tally.has(kFraction);
  if (tally.has(kBracketed) && !tally.clues.lacks_brackets && !tally.has(kUnits) && !has_points)
    return Lookalike{"a shape", kBracketed};
  if (const std::optional<Lookalike> code = code_like(tally)) return code;
  if (has_points) return version_like(tally, column.rules.hint);
  if (tally.has(kGrouped) && !tally.has(kFraction | kUnits) && !tally.clues.is_no_size)
    return Lookalike{"a list of sizes", kGrouped};
  return reading == Reading::CommaNumber && !options.decimal_mark ? list_like(column) : std::nullopt;
}

}  // namespace clscope
