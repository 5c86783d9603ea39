#include "engine/import/text/stray_lines.h"

#include "engine/import/cells/measurement_units.h"
#include "engine/import/cells/word_text.h"
#include "engine/text/pieces.h"

namespace clscope {
namespace {

constexpr std::size_t kNoLine = std::string_view::npos;

// The strokes that the cell starts with, past any corners; `rest` is what follows.
std::size_t take_strokes(std::string_view& rest) {
  std::size_t strokes = 0;
  for (; !rest.empty(); rest.remove_prefix(1)) {
    const char c = rest[0];
    if (rest.size() >= 3 && (rest.starts_with("\xe2\x94") || rest.starts_with("\xe2\x95"))) {
      rest.remove_prefix(2);  // Unicode's box drawing
      ++strokes;
    } else if (c == '-' || c == '=' || c == '_' || c == '*' || c == '~') {
      ++strokes;
    } else if (c != '+' && c != 'x' && c != ':' && c != '|' && c != ' ') {
      break;
    }
  }
  return strokes;
}

class Line {
 public:
  Line(const SplitRows& split, const SplitRows::Row& row, const Layout& layout)
      : split_(split), row_(row), layout_(layout), first_(split.cell(row, 0)) {}

  LineRole kind() const {
    if (layout_.has_values() &&
        std::ranges::any_of(layout_.head, [&](const auto& line) { return repeats(line); }))
      return LineRole::Header;
    if (is_rule(split_, row_, layout_.dialect)) return LineRole::Rule;
    if (starts_comment(first_) && split_.quoted_cell(row_, 0).data() == nullptr && is_comment())
      return LineRole::Comment;
    if (!layout_.has_values() || !is_message()) return LineRole::Row;
    return changes_units() ? LineRole::OtherUnits : LineRole::Message;
  }

 private:
  bool is_short() const { return row_.cells < layout_.least_cells; }
  bool is_long() const { return split_.used_cells(row_) > layout_.names.size(); }

  bool repeats(const std::vector<std::string>& line) const {
    if (line.size() != row_.cells) return false;
    // "Load Average: 0.50" has other figures each time.
    const std::size_t label = is_short() ? line[0].find(": ") : kNoLine;
    if (label != kNoLine) return first_.starts_with(std::string_view(line[0]).substr(0, label + 1));
    for (std::size_t i = 0; i < line.size(); ++i) {
      if (split_.cell(row_, i) != line[i]) return false;
    }
    return true;
  }

  bool has(CellKind kind, bool only_in_value_columns) const {
    for (std::size_t i = 0; i < row_.cells; ++i) {
      const std::string_view cell = split_.cell(row_, i);
      if (cell.empty() || (only_in_value_columns && !layout_.holds_values(i))) continue;
      if (kind_of_cell(cell) == kind) return true;
    }
    return false;
  }

  // Where values belong.
  std::size_t count_words() const {
    std::size_t words = 0;
    for (std::size_t i = 0; i < layout_.value_columns.size(); ++i)
      words += layout_.holds_values(i) && kind_of_cell(split_.cell(row_, i)) == CellKind::Word ? 1 : 0;
    return words;
  }

  // A row of data may start with a colour, #ff0000, or with a spreadsheet's #N/A.
  bool is_comment() const {
    if (is_short() || is_long()) return !is_missing_marker(first_);
    const bool hides_value = first_.size() == 1 || (!is_letter(first_[1]) && !first_.ends_with('!'));
    return (layout_.holds_values(0) && hides_value) ||
           (!has(CellKind::Value, true) && has(CellKind::Word, true));
  }

  bool is_message() const {
    const bool is_bare = first_.empty() || split_.quoted_cell(row_, 0).data() == nullptr;
    if (!is_short() && !is_long()) {
      // HWiNFO ends a log with the sensors' names, above no time.
      return layout_.holds_values(0) && is_bare && !has(CellKind::Value, false) &&
             count_words() >= (first_.empty() ? 1 : 2);
    }
    if (layout_.holds_values(0) && is_bare && !first_.empty() && !is_digit(first_[0]) &&
        kind_of_cell(first_) == CellKind::Word)
      return true;
    if (is_long()) return !has(CellKind::Value, false);
    if (has(CellKind::Value, true)) return false;
    return has(CellKind::Word, true) || layout_.dialect.splits_at_blanks() ||
           (row_.cells == 1 && first_.find_first_of(" :") != kNoLine);
  }

  bool changes_units() const {
    for (std::size_t i = 0; i < layout_.units.size() && !is_short() && !is_long(); ++i) {
      const MeasurementUnit* before = unit_named(layout_.units[i]);
      const MeasurementUnit* now = unit_named(split_.cell(row_, i));
      if (before != nullptr && now != nullptr && before != now) return true;
    }
    return false;
  }

  const SplitRows& split_;
  const SplitRows::Row& row_;
  const Layout& layout_;
  std::string_view first_;
};

}  // namespace

bool starts_comment(std::string_view cell) {
  return cell.starts_with('#') || cell.starts_with("//") ||
         (cell.starts_with("==") && cell.size() > 2 && (is_letter(cell[2]) || is_digit(cell[2])));
}

bool is_rule(const SplitRows& split, const SplitRows::Row& row, const Dialect& dialect) {
  constexpr std::size_t kFewestStrokes = 3;
  if (dialect.separator == kNoSeparator) return false;
  // A title may stand in a rule, but a row may also start with a missing value, ---.
  const bool may_have_title = row.cells == 1 || dialect.splits_at_blanks();
  std::size_t longest = 0;
  for (std::size_t i = 0; i < row.cells; ++i) {
    std::string_view rest = split.cell(row, i);
    longest = std::max(longest, take_strokes(rest));
    const bool is_title = may_have_title && longest >= kFewestStrokes &&
                          (row.cells == 1 || trimmed(split.cell(row, row.cells - 1), "-=*").empty());
    if (!rest.empty() && (!is_title || (i > 0 && longest == kFewestStrokes && is_digit(rest[0]))))
      return false;
    if (split.quoted_cell(row, i).data() != nullptr) return false;
  }
  return longest >= kFewestStrokes;
}

LineRole role_of_line(const SplitRows& split, const SplitRows::Row& row, const Layout& layout) {
  return Line(split, row, layout).kind();
}

bool swallows_rows(std::string_view cell, std::size_t column, const Layout& layout) {
  const char separator = layout.dialect.separator;
  if (layout.dialect.splits_at_blanks() || separator == kNoSeparator || cell.find(separator) == kNoLine)
    return false;
  std::vector<std::string_view> lines = split_at(cell, "\r\n");
  const std::string_view last = lines.back();
  std::erase_if(lines, [&](std::string_view line) { return line.empty() && line.data() != cell.data(); });
  if (lines.size() < 2 || last.empty()) return false;
  bool has_value = false;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::vector<std::string_view> cells = split_at(lines[i], {&separator, 1});
    const std::size_t first = i == 0 ? column : 0;
    const std::size_t end = first + cells.size();
    if (i + 1 == lines.size() ? end != column + 1 : end < layout.least_cells || end > layout.most_cells)
      return false;
    for (std::size_t at = first; at < end; ++at) {
      if (at == column || !layout.holds_values(at)) continue;
      const CellKind kind = kind_of_cell(trimmed(cells[at - first]));
      if (kind == CellKind::Word) return false;
      has_value |= kind == CellKind::Value;
    }
  }
  // Prose has commas, but hardly tabs.
  return has_value || separator == '\t';
}

}  // namespace clscope
