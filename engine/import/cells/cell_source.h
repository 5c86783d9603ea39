// How a reader of text hands its cells over, block by block, to be typed and stored.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/import/import.h"

namespace clscope {

// One column of one block. A NULL cell has no data().
struct CellColumn {
  std::string_view name;
  std::span<std::string_view> cells;
  bool only_strings = false;  // the format says that these are not numbers or booleans
  bool is_nested = false;     // it holds objects or arrays, and is to be left out
};

struct CellBlock {
  std::uint64_t index = 0;  // within its source
  std::uint64_t first_line = 1;
  std::span<const std::uint32_t> lines;  // of each row, counted from first_line
  bool is_ascii = false;
  std::size_t columns = 0;
  // The result is valid until the next call.
  std::function<CellColumn(std::size_t)> column;
  std::string_view text;  // which holds all the cells, if they lie in one
  std::function<std::string_view(std::size_t row, std::size_t column)> cell;
};

// These are called from several threads.
struct CellSink {
  std::function<bool(std::uint64_t block)> wants;
  std::function<void(const CellBlock&)> add;
  std::function<void(double fraction)> advance;
  std::uint64_t last_wanted = ~std::uint64_t{0};
};

// What a file's first rows show beyond doubt, in any column.
struct FileHabits {
  bool has_decimal_points = false;
  bool has_decimal_commas = false;
};

struct CellSource {
  std::string name;
  std::string_view line_noun = "line";
  // As far as they can apply to this source: JSON has its own decimal mark, for one.
  ImportOptions options;
  // The columns of its header, if it has one. An unnamed column without values is left out.
  std::vector<std::string> columns;
  std::vector<bool> unnamed;
  std::uint64_t first_data_line = 0;
  std::vector<std::string> units;  // from a row of them under the header
  FileHabits habits;

  // Gives the same blocks each time that it is called, and returns its warnings.
  std::function<std::vector<ImportWarning>(const CellSink&)> read;
};

}  // namespace clscope
