// The ways to read a column's cells, and the tally of how each went.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/import/cells/cell_source.h"
#include "engine/import/cells/lookalikes.h"
#include "engine/import/cells/measurement_units.h"
#include "engine/import/store/piece.h"
#include "engine/table/cell_traits.h"

namespace clscope {

enum class Reading : std::uint8_t {
  PointNumber,
  CommaNumber,
  MonthFirst,
  DayFirst,
  YearFirst,
  Boolean,
  Text
};

constexpr std::array kValueReadings{Reading::PointNumber, Reading::CommaNumber, Reading::MonthFirst,
                                    Reading::DayFirst,    Reading::YearFirst,   Reading::Boolean};

constexpr bool is_number(Reading reading) { return reading <= Reading::CommaNumber; }
constexpr bool is_time(Reading reading) {
  return reading >= Reading::MonthFirst && reading <= Reading::YearFirst;
}
constexpr bool are_related(Reading a, Reading b) {
  return a == b || (is_number(a) && is_number(b)) || (is_time(a) && is_time(b));
}

constexpr DateOrder date_order_of(Reading reading) {
  if (reading == Reading::YearFirst) return DateOrder::YearFirst;
  return reading == Reading::DayFirst ? DateOrder::DayFirst : DateOrder::MonthFirst;
}

// The first cell that showed some traits.
struct Sample {
  Traits traits = 0;
  std::size_t source = 0;
  std::uint64_t line = 0;
  std::string text;  // as excerpt() gives it
};

struct Tally {
  std::uint64_t fits = 0;
  std::uint64_t misfits = 0;
  bool given_up = false;  // in some block, whose remaining cells then count as misfits
  Traits traits = 0;
  int whole_digits = 0;
  int scale = 0;
  std::vector<Sample> samples;
  Clues clues;
  std::vector<const MeasurementUnit*> units;  // each once

  bool has(Traits any) const { return (traits & any) != 0; }
  const Sample& first(Traits any) const;
  void merge(const Tally& other);
  void add_unit(const MeasurementUnit* unit);

  // What holds all the values that fit, or nothing for integers that are too long.
  std::optional<Meaning> meaning(Reading reading, std::optional<Type> asked_for) const;
};

struct Tallies {
  std::array<Tally, kValueReadings.size()> all;
  Tally& operator[](Reading reading) { return all[static_cast<std::size_t>(reading)]; }
  const Tally& operator[](Reading reading) const { return all[static_cast<std::size_t>(reading)]; }
};

// What the user has said about one column, and what is known of it from outside a block.
struct ColumnRules {
  std::optional<Type> type;
  bool lenient = false;
  bool has_unit = false;  // in its name or under it
  NameHint hint = NameHint::None;
  std::vector<const MeasurementUnit*> units;  // of all its blocks, once they are known
  bool keeps_nanoseconds = true;  // until the column turns out to have a time too far off for them

  bool allows(Reading reading, const ImportOptions& options) const;
};

struct BlockColumn {
  std::span<const std::string_view> cells;
  const CellBlock& block;
  std::size_t source;
  const ImportOptions& options;
  const ColumnRules& rules;
};

// Reads the cells in one way. Where the tally has a meaning, `values` and `present` are a Piece's.
Tally read_cells(const BlockColumn& column, Reading reading, std::span<std::int64_t> values,
                 std::span<std::uint8_t> present);

}  // namespace clscope
