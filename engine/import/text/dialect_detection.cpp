#include "engine/import/text/dialect_detection.h"

#include <algorithm>
#include <utility>

namespace clscope {
namespace {

SampleRows split_with(char separator, const std::string& sample, std::uint64_t first_line,
                      const ImportOptions& options) {
  Dialect dialect{separator, options.quote.value_or('"'), options.backslash_escapes.value_or(false),
                  !options.text_as_written.value_or(false)};
  SampleRows rows(sample, first_line, dialect);
  if (rows.has_fault && !options.backslash_escapes &&
      sample.find(std::string{'\\', dialect.quote}) != std::string::npos) {
    dialect.backslash_escapes = true;
    if (SampleRows escaped(sample, first_line, dialect); escaped.rows.size() > rows.rows.size())
      return escaped;
  }
  if (separator != kWideBlanks || sample.find('\t') != std::string::npos) return rows;
  rows.dialect.columns = rows.stretches_of_names();
  return rows.dialect.columns.empty() ? rows : SampleRows(sample, first_line, rows.dialect);
}

// How well a split fits; a greater one is better.
struct Fit {
  double even_share = 0;   // of the rows, comments aside, that have the common width
  double value_share = 0;  // of those rows' cells, that are numbers, dates or truth values
  bool first_is_split = false;
  std::size_t even_at_end = 0;
  bool has_run = false;  // of even rows, among other text

  explicit Fit(const SampleRows& sample) {
    double rows = sample.has_fault ? 1 : 0;
    double even = 0;
    double values = 0;
    std::size_t longest_run = 0;
    bool is_first = true;
    for (const SampleRow& row : sample.rows) {
      const bool is_even = row.cells.size() == sample.width;
      if (row.is_comment && !is_even) continue;
      if (std::exchange(is_first, false)) first_is_split = row.cells.size() > 1;
      rows += 1;
      even_at_end = is_even ? even_at_end + 1 : 0;
      longest_run = std::max(longest_run, even_at_end);
      if (!is_even) continue;
      even += 1;
      values += static_cast<double>(std::count(row.kinds.begin(), row.kinds.end(), CellKind::Value));
    }
    if (even == 0 || sample.width == 1) return;
    even_share = even / rows;
    value_share = values / (even * static_cast<double>(sample.width));
    // Lines of prose have as many commas by chance, but no values between them.
    const std::size_t run = value_share >= 0.15 ? longest_run : even_at_end;
    has_run = run >= 3 || (run == 2 && sample.width >= 4);
  }

  bool is_table() const { return even_share > 0 && (first_is_split || even_share >= 0.5 || has_run); }
  // Commas inside numbers and titles make some rows even by chance; a real separator also frees the values.
  double score() const { return even_share + (first_is_split ? 0.01 : 0) + value_share / 1000; }
};

// Lines such as 1,5 or 2024-01-31 09:30 under a name of one cell are single values.
bool is_one_column(const SampleRows& whole, const SampleRows& split) {
  if (whole.rows.empty() || split.rows.empty()) return false;
  const auto is_word = [](const SampleRow& row) { return row.kinds[0] == CellKind::Word; };
  const auto first_value = std::find_if_not(whole.rows.begin(), whole.rows.end(), is_word);
  if (first_value == whole.rows.end() || std::any_of(first_value, whole.rows.end(), is_word)) return false;
  if (first_value == whole.rows.begin())
    return split.dialect.splits_at_blanks() && whole.rows[0].cells[0].find(':') != std::string::npos;
  const std::uint64_t header_line = (first_value - 1)->line;
  return std::any_of(split.rows.begin(), split.rows.end(),
                     [&](const SampleRow& row) { return row.line == header_line && row.cells.size() == 1; });
}

// Any prose splits at blanks, so a table must also have a row of names or of values above its first values.
bool is_aligned_table(const SampleRows& sample, const Fit& fit) {
  if (fit.even_share < 0.5 && !(fit.has_run && sample.dialect.separator == kWideBlanks)) return false;
  const std::vector<bool> value_columns = sample.value_columns();
  const auto values = static_cast<std::size_t>(std::count(value_columns.begin(), value_columns.end(), true));
  if (values == 0)
    return sample.dialect.separator == kWideBlanks && fit.even_share == 1 && sample.rows.size() > 1;
  const auto is_even = [&](const SampleRow& row) { return row.cells.size() == sample.width; };
  const auto first = std::find_if(sample.rows.begin(), sample.rows.end(), is_even);
  const bool is_header = std::count(first->kinds.begin(), first->kinds.end(), CellKind::Value) == 0;
  const bool is_top =
      std::all_of(sample.rows.begin(), first, [](const SampleRow& row) { return row.is_comment; });
  return is_header || is_top || values == sample.width;
}

}  // namespace

SampleRows detect_dialect(const std::string& sample, std::uint64_t first_line, const ImportOptions& options) {
  if (options.separator) return split_with(*options.separator, sample, first_line, options);
  SampleRows whole = split_with(kNoSeparator, sample, first_line, options);
  std::optional<SampleRows> best;
  double best_score = 0;
  // The rarer a character is inside cells, the earlier it stands, and it wins a tie.
  for (const char separator : {'\t', ';', '|', ',', kWideBlanks, kBlanks}) {
    const bool at_blanks = separator == kWideBlanks || separator == kBlanks;
    if (at_blanks && best && !best->dialect.splits_at_blanks() && Fit(*best).even_share >= 0.5) break;
    if (sample.find(at_blanks ? ' ' : separator) == std::string::npos) continue;
    SampleRows rows = split_with(separator, sample, first_line, options);
    if (at_blanks && rows.has_fault && best && !best->has_fault) continue;
    // A fault in the very first row is for the reader to report, not a reason to read whole lines.
    if (rows.rows.empty() && rows.has_fault && !at_blanks && !best &&
        sample.find(separator) < sample.find_first_of("\r\n")) {
      best = std::move(rows);
      continue;
    }
    // The rows below a broken quote still show the separator.
    const Fit fit(rows.has_fault && !at_blanks && !Fit(rows).is_table()
                      ? SampleRows(sample, first_line, {separator, '\0'})
                      : rows);
    if (!(at_blanks ? is_aligned_table(rows, fit) : fit.is_table()) || is_one_column(whole, rows)) continue;
    // 1,5;2,5 splits evenly at commas too, but leaves a semicolon in a cell.
    if (fit.score() <= best_score + (best && separator == ',' ? 0.0005 : 0)) continue;
    best_score = fit.score();
    best = std::move(rows);
  }
  return best ? std::move(*best) : std::move(whole);
}

}  // namespace clscope
