// Tells numbers and dates from what only looks like them: the id 1e04, the work size 32,8, the version 5.10.
// One cell cannot show which it is, so a column takes the reading only where its cells or its file support
// it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "engine/table/cell_traits.h"

namespace clscope {

// What a column's name suggests.
enum class NameHint : std::uint8_t { None, Time, Version };
NameHint hint_in(std::string_view name);

// What the cells that fit as numbers show beyond their traits. Each flag is true if any cell has it.
struct Clues {
  bool lacks_exponent = false;
  bool lacks_brackets = false;
  bool lacks_unit = false;  // and is not zero
  bool is_no_size = false;
  bool is_no_pair = false;
  bool lacks_cents = false;
  bool is_no_address = false;
  bool is_no_version = false;
  std::uint64_t widths = 0;        // bit n for a cell of n characters; it stops at two of them
  std::uint64_t minor_widths = 0;  // the same for the digits after the point, of versions
  // A bit for each version: those such as 5.1, then those such as 5.10.
  std::array<std::uint64_t, 2> versions{};

  void merge(const Clues& other);
};

// `traits` are those of all the cells. An ordinary column gives its answers within the first few cells.
Clues clues_in(std::span<const std::string_view> cells, std::span<const std::uint8_t> present, Traits traits,
               char decimal_mark, NameHint hint);

struct Lookalike {
  std::string_view what;  // "a version"; empty where there is no doubt that it is text
  Traits example = 0;     // of a cell that shows it
  bool stays_text = true;
};

struct ColumnFacts;
enum class Reading : std::uint8_t;

// What else the column may be than `reading` makes of it.
std::optional<Lookalike> lookalike_of(const ColumnFacts& column, Reading reading);

}  // namespace clscope
