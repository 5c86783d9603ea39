#include "engine/import/text/sample_rows.h"

#include <map>

#include "engine/import/cells/clock_times.h"
#include "engine/import/cells/number_text.h"
#include "engine/import/cells/word_text.h"
#include "engine/import/limits.h"
#include "engine/import/text/stray_lines.h"
#include "engine/import/text/text_reader.h"
#include "engine/table/time_text.h"

namespace clscope {

CellKind kind_of_cell(std::string_view text) {
  if (is_missing_marker(text)) return CellKind::Missing;
  const bool is_value = parse_number(text, '.').traits != trait::kMisfit ||
                        parse_number(text, ',').traits != trait::kMisfit ||
                        parse_time(text, {DateOrder::MonthFirst}).traits != trait::kMisfit ||
                        parse_time(text, {DateOrder::DayFirst}).traits != trait::kMisfit ||
                        (parse_boolean(text, false) & trait::kWord) != 0 || is_clock_time(text);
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

  std::size_t counted_rows = 0;
  std::size_t counted_cells = 0;
  for (std::size_t i = 0; i < split.rows.size() && counted_rows < kEnoughRows; ++i) {
    const SplitRows::Row& found = split.rows[i];
    SampleRow row{first_line + found.line};
    row.used = split.used_cells(found);
    if (row.used == 0 || is_rule(split, found, dialect)) continue;
    row.next_line = row.line + 1;
    row.follows_empty_row = i > 0 && split.used_cells(split.rows[i - 1]) == 0;
    for (std::size_t column = 0; column < std::min<std::size_t>(found.cells, kMaxColumns + 1); ++column) {
      const std::string_view cell = split.cell(found, column);
      row.cells.emplace_back(cell);
      row.kinds.push_back(kind_of_cell(cell));
      row.filled += cell.empty() ? 0 : 1;
      const std::uint64_t line_ends = count_line_ends(cell);
      row.next_line += line_ends;
      row.quoted += !split.quoted_cell(found, column).empty() && line_ends == 0 ? 1 : 0;
    }
    row.used = std::min(row.used, row.cells.size());
    if (dialect.separator == kWideBlanks && dialect.columns.empty()) row.stretches = split.stretches(found);
    row.is_comment = starts_comment(row.cells[0]);
    counted_rows += row.is_comment ? 0 : 1;
    counted_cells += row.cells.size();
    rows.push_back(std::move(row));
    if (counted_cells > kEnoughCells && rows.size() >= 10) break;
  }
  find_width();
  find_labels();
}

void SampleRows::find_width() {
  // The later of two widths wins a tie, because titles come first; comments only break ties.
  constexpr std::size_t kRowWeight = 1'000;
  std::map<std::size_t, std::size_t> weights;
  width = 1;
  for (const SampleRow& row : rows) {
    if (row.cells.size() == 1) continue;
    const std::size_t weight = weights[row.cells.size()] += row.is_comment ? 1 : kRowWeight;
    if (weight >= weights[width]) width = row.cells.size();
  }
}

// 4KB or 9:00 above plain numbers is a name.
void SampleRows::find_labels() {
  const auto is_label = [](const std::string& cell) {
    return cell.starts_with("0x") || (parse_number(cell, '.').traits & trait::kMeasured) != 0 ||
           is_clock_time(cell);
  };
  const auto top = std::ranges::find_if(rows, [&](const SampleRow& row) {
    return row.cells.size() == width && std::ranges::count(row.kinds, CellKind::Value) > 0;
  });
  for (std::size_t column = 0; top != rows.end() && column < width; ++column) {
    if (top->kinds[column] != CellKind::Value || !is_label(top->cells[column])) continue;
    const auto is_plain = [&](const SampleRow& row) {
      return column < row.used && row.kinds[column] == CellKind::Value && !is_label(row.cells[column]);
    };
    if (2 * std::count_if(top + 1, rows.end(), is_plain) > rows.end() - top - 1)
      top->kinds[column] = CellKind::Word;
  }
}

std::vector<Stretch> SampleRows::stretches_of_names() const {
  const auto has_value = [](const SampleRow& row) {
    return std::ranges::count(row.kinds, CellKind::Value) > 0;
  };
  const auto names = std::ranges::max_element(
      rows, {}, [&](const SampleRow& row) { return has_value(row) ? 0 : row.stretches.size(); });
  if (names == rows.end() || has_value(*names)) return {};
  const auto is_short = [&](const SampleRow& row) {
    return row.cells.size() > 1 && row.cells.size() < names->cells.size();
  };
  const auto is_whole = [&](const SampleRow& row) {
    return has_value(row) && row.cells.size() >= names->cells.size();
  };
  return std::any_of(names, rows.end(), is_short) && std::any_of(names, rows.end(), is_whole)
             ? names->stretches
             : std::vector<Stretch>();
}

void SampleRows::cut(std::size_t end) {
  rows.resize(end);
  find_width();
}

std::vector<std::string> SampleRows::cells_without_mark(const SampleRow& row) const {
  std::vector<std::string> cells = row.cells;
  if (dialect.splits_at_blanks() && cells[0] == "#" && cells.size() > width) cells.erase(cells.begin());
  if (cells[0].starts_with("# ") && cells[0].find(' ', 2) == std::string::npos) cells[0].erase(0, 2);
  return cells;
}

std::vector<bool> SampleRows::value_columns() const {
  std::vector<const SampleRow*> even;
  for (const SampleRow& row : rows) {
    if (row.cells.size() != width) continue;
    // A log's header may come again, and comments or a footer may have as many cells as a row.
    const bool is_stray = !even.empty() && std::ranges::count(row.kinds, CellKind::Value) == 0 &&
                          (row.is_comment || (row.cells[0].empty() && !even[0]->cells[0].empty()) ||
                           row.cells == even[0]->cells);
    if (!is_stray && (even.empty() || !row.cells[0].starts_with("# "))) even.push_back(&row);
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
