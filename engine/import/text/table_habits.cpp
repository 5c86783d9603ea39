#include "engine/import/text/table_habits.h"

#include "engine/import/cells/measurement_units.h"
#include "engine/import/cells/number_text.h"

namespace clscope {
namespace {

bool has_value(const SampleRow& row) { return std::ranges::count(row.kinds, CellKind::Value) > 0; }

// Whether `names` has a word above each value of the row.
bool names_values_of(const SampleRow& names, const SampleRow& row) {
  if (names.cells.size() != row.cells.size() || !has_value(row)) return false;
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    if (row.kinds[i] == CellKind::Value && names.kinds[i] != CellKind::Word) return false;
  }
  return true;
}

bool needs_mark(const std::string& cell, char mark) {
  return cell.find(mark) != std::string::npos && (parse_number(cell, mark).traits & trait::kFraction) != 0 &&
         parse_number(cell, mark == '.' ? ',' : '.').traits == trait::kMisfit;
}

}  // namespace

bool is_row_of_units(const SampleRows& sample, std::size_t index) {
  if (index + 1 >= sample.rows.size() || has_value(sample.rows[index])) return false;
  const std::vector<std::string> cells = sample.cells_without_mark(sample.rows[index]);
  const std::vector<bool> value_columns = sample.value_columns();
  std::size_t words = 0;
  std::size_t units = 0;
  for (std::size_t i = 0; i < std::min(cells.size(), value_columns.size()); ++i) {
    if (!value_columns[i] || kind_of_cell(cells[i]) == CellKind::Missing) continue;
    ++words;
    units += looks_like_unit(cells[i]) ? 1 : 0;
  }
  return cells.size() >= value_columns.size() && 2 * units > words;
}

std::optional<std::size_t> next_table(const SampleRows& sample, std::size_t data) {
  const std::vector<SampleRow>& rows = sample.rows;
  const auto head_end = rows.begin() + static_cast<std::ptrdiff_t>(data);
  const SampleRow* above = nullptr;  // the last row with values
  for (std::size_t i = data; i + 1 < rows.size(); ++i) {
    const SampleRow& row = rows[i];
    if (has_value(row) && !row.is_comment && row.used > 1) above = &row;
    if (above == nullptr || has_value(row) || row.filled < 2 || row.is_comment) continue;
    const bool is_apart = row.follows_empty_row || row.line > rows[i - 1].next_line || rows[i - 1].used == 1;
    const bool is_repeat =
        std::any_of(rows.begin(), head_end, [&](const SampleRow& top) { return top.cells == row.cells; });
    // Words between blanks may be any sentence.
    const bool is_as_wide = row.cells.size() == above->cells.size();
    const bool is_new = !is_as_wide || (names_values_of(row, *above) && sample.dialect.separator != kBlanks);
    if (is_apart && !is_repeat && is_new && names_values_of(row, rows[i + 1])) return i;
  }
  return std::nullopt;
}

void learn_habits(const SampleRows& sample, std::size_t data, Layout& layout) {
  constexpr std::size_t kMostHeadLines = 40;
  for (std::size_t i = data - std::min(data, kMostHeadLines); i < data; ++i) {
    const SampleRow& row = sample.rows[i];
    const bool is_header = row.line == layout.header_line;
    if (is_header || !has_value(row) || row.cells.size() != sample.width) layout.head.push_back(row.cells);
  }
  if (data >= sample.rows.size()) return;
  layout.value_columns = sample.value_columns();
  while (!layout.value_columns.empty() && !layout.value_columns.back()) layout.value_columns.pop_back();

  std::optional<std::size_t> fewest_cells;
  bool has_bare_cell = sample.width == 1;
  for (std::size_t i = data; i < sample.rows.size(); ++i) {
    const SampleRow& row = sample.rows[i];
    if (row.is_comment) continue;
    for (const std::string& cell : row.cells) {
      layout.habits.has_decimal_points = layout.habits.has_decimal_points || needs_mark(cell, '.');
      layout.habits.has_decimal_commas = layout.habits.has_decimal_commas || needs_mark(cell, ',');
    }
    has_bare_cell |= row.quoted < row.filled;
    // The last one may be cut off.
    if (i + 1 == sample.rows.size() || (layout.has_values() && !has_value(row))) continue;
    fewest_cells = std::min(row.cells.size(), fewest_cells.value_or(row.cells.size()));
    layout.ends_with_unit =
        (parse_number(row.cells.back(), '.').traits & (trait::kMeasured | trait::kPercent)) != 0;
  }
  layout.fewest_whole_cells = fewest_cells.value_or(layout.least_cells);
  layout.quotes_mark_text = layout.quotes_sparingly && has_bare_cell;
}

}  // namespace clscope
