#include "app/cli/text_table.h"

#include <algorithm>

#include "engine/text/utf8.h"

namespace clscope::cli {

std::string text_table(const std::vector<TextColumn>& columns, std::vector<std::vector<std::string>> rows) {
  // A longer cell is printed whole, but does not widen every other row.
  constexpr std::size_t kWidestColumn = 100;

  rows.emplace(rows.begin());
  for (const TextColumn& column : columns) rows.front().push_back(column.title);

  std::vector<std::size_t> widths(columns.size());
  for (auto& row : rows) {
    row.resize(columns.size());
    for (std::size_t i = 0; i < row.size(); ++i) {
      row[i] = printable_line(row[i]);
      widths[i] = std::max(widths[i], std::min(display_width(row[i]), kWidestColumn));
    }
  }
  auto& rule = *rows.emplace(rows.begin() + 1);
  for (const std::size_t width : widths) rule.emplace_back(width, '-');

  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - std::min(widths[i], display_width(row[i])), ' ');
      line += (columns[i].right_aligned ? padding + row[i] : row[i] + padding) + "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += line + '\n';
  }
  return text;
}

}  // namespace clscope::cli
