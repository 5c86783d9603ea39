#include "engine/import/text/sample_rows.h"

#include <map>

#include "engine/import/cells/number_text.h"
#include "engine/import/cells/time_text.h"
#include "engine/import/cells/word_text.h"
#include "engine/import/limits.h"
#include "engine/import/text/text_reader.h"

namespace clscope {

CellKind kind_of_cell(std::string_view text) {
  if (is_missing_marker(text)) return CellKind::Missing;
  const bool is_value = parse_number(text, '.').traits != trait::kMisfit ||
                        parse_number(text, ',').traits != trait::kMisfit ||
                        parse_time(text, {DateOrder::MonthFirst}).traits != trait::kMisfit ||
                        parse_time(text, {DateOrder::DayFirst}).traits != trait::kMisfit ||
                        (parse_boolean(text, false) & trait::kWord) != 0;
  return is_value ? CellKind::Value : CellKind::Word;
}

SampleRows::SampleRows(std::string text, std::uint64_t first_line, const Dialect& dialect)
    : dialect(dialect) {
  constexpr std::size_t kMostRows = 1'000;
  constexpr std::size_t kEnoughRows = 100;
  constexpr std::size_t kEnoughCells = 50'000;
  SplitRows split;
  split.split(text, dialect, kMostRows);
  has_fault = split.fault.has_value();

  std::map<std::size_t, std::size_t> widths;
  std::size_t counted_rows = 0;
  std::size_t counted_cells = 0;
  for (std::size_t i = 0; i < split.rows.size() && counted_rows < kEnoughRows; ++i) {
    const SplitRows::Row& found = split.rows[i];
    SampleRow row{first_line + found.line};
    row.used = split.used_cells(found);
    if (row.used == 0) continue;
    row.next_line = row.line + 1;
    row.follows_empty_row = i > 0 && split.used_cells(split.rows[i - 1]) == 0;
    for (std::size_t column = 0; column < std::min<std::size_t>(found.cells, kMaxColumns + 1); ++column) {
      const std::string_view cell = split.cell(found, column);
      row.cells.emplace_back(cell);
      row.kinds.push_back(kind_of_cell(cell));
      row.filled += cell.empty() ? 0 : 1;
      row.next_line += count_line_ends(cell);
    }
    row.used = std::min(row.used, row.cells.size());
    row.is_comment = row.cells[0].starts_with('#') || row.cells[0].starts_with("//");
    if (row.cells.size() > 1) {
      // The later of two widths wins a tie, because titles come first; comments only break ties.
      const std::size_t weight = widths[row.cells.size()] += row.is_comment ? 1 : kMostRows;
      if (weight >= widths[width]) width = row.cells.size();
    }
    counted_rows += row.is_comment ? 0 : 1;
    counted_cells += row.cells.size();
    rows.push_back(std::move(row));
    if (counted_cells > kEnoughCells && rows.size() >= 10) break;
  }
}

std::vector<bool> SampleRows::value_columns() const {
  std::vector<const SampleRow*> even;
  for (const SampleRow& row : rows) {
    if (row.cells.size() == width) even.push_back(&row);
  }
  std::vector<int> balance(width);
  for (std::size_t i = even.size() / 2; i < even.size(); ++i) {
    for (std::size_t column = 0; column < width; ++column) {
      const CellKind kind = even[i]->kinds[column];
      if (kind != CellKind::Missing) balance[column] += kind == CellKind::Value ? 3 : -2;
    }
  }
  std::vector<bool> columns(width);
  std::transform(balance.begin(), balance.end(), columns.begin(), [](int votes) { return votes > 0; });
  return columns;
}

}  // namespace clscope
