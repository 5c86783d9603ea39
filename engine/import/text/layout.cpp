#include "engine/import/text/layout.h"

#include <fmt/format.h>

#include "engine/import/cells/word_text.h"
#include "engine/import/limits.h"
#include "engine/import/problems.h"
#include "engine/import/text/dialect_detection.h"
#include "engine/import/text/header_detection.h"
#include "engine/import/text/stray_lines.h"
#include "engine/import/text/table_habits.h"
#include "engine/table/accents.h"
#include "engine/text/ascii.h"
#include "engine/text/csv_cell.h"

namespace clscope {
namespace {

// Excel's first line, sep=; with or without quotes.
std::optional<char> declared_separator(std::string_view start) {
  std::string_view line = start.substr(0, start.find_first_of("\r\n"));
  if (take_prefix(line, "\"")) take_suffix(line, "\"");
  if (line.size() < 5 || !equals_ignoring_case(line.substr(0, 4), "sep=") || line[4] == '"' ||
      is_digit(line[4]))
    return std::nullopt;
  return line.find_first_not_of(line[4], 4) == std::string_view::npos && line[4] > 0 ? std::optional(line[4])
                                                                                     : std::nullopt;
}

std::string line_of(const SampleRow& row) { return std::to_string(row.line); }

// ---+--- under the names of a table that was drawn for the eye.
bool is_ruler(const SampleRow& row, const Dialect& dialect) {
  const auto is_drawn = [](const std::string& cell) {
    return cell.find_first_not_of("-=+: ") == std::string::npos;
  };
  return (dialect.separator == '|' || dialect.splits_at_blanks()) &&
         std::all_of(row.cells.begin(), row.cells.end(), is_drawn);
}

std::vector<std::string> names_in(const SampleRow& row, const SampleRows& sample) {
  std::vector<std::string> names = sample.cells_without_mark(row);
  for (std::string& name : names) {
    std::string_view text = without_spaces(name);
    while (take_prefix(text, kByteOrderMark)) text = without_spaces(text);
    name = composed_accents(text).value_or(std::string(text));
    std::erase(name, '\r');
    std::replace(name.begin(), name.end(), '\n', ' ');
  }
  return names;
}

bool quotes_sparingly(std::string_view text, const SampleRow& header, const Dialect& dialect) {
  if (header.line != 1 || dialect.quote != '"' ||
      (dialect.separator != ',' && dialect.separator != '\t' && dialect.separator != kNoSeparator))
    return false;
  const std::string& first = header.cells[0];
  const bool is_guarded = without_guard(first) != first;
  return !text.starts_with('"') ||
         (!first.empty() && (needs_quotes(first) || is_guarded || starts_like_number(first) ||
                             (header.cells.size() == 1 && first.find(' ') != std::string::npos)));
}

void name_columns(Layout& layout, const SampleRows& sample, const SampleRow* header) {
  layout.names = header != nullptr ? names_in(*header, sample) : std::vector<std::string>(sample.width);
  layout.least_cells = header != nullptr ? 0 : sample.width;
  for (std::string& name : layout.names) {
    if (layout.quotes_sparingly && sample.dialect.trims) name = std::string(without_guard(name));
    layout.unnamed.push_back(name.empty());
    if (!name.empty()) layout.least_cells = layout.unnamed.size();
  }
  layout.most_cells = std::max(layout.names.size(), sample.width);
  make_names_unique(layout.names, layout.warnings);
}

// Takes the row under the header for the columns' units, if that is what it has.
bool take_units(const SampleRows& sample, std::size_t index, const std::string& file,
                const ImportOptions& options, Layout& layout) {
  if (!is_row_of_units(sample, index)) return false;
  const SampleRow& row = sample.rows[index];
  if (options.data_line.value_or(row.next_line) <= row.line) return false;
  for (const std::string& cell : sample.cells_without_mark(row)) {
    const bool is_unit =
        kind_of_cell(cell) != CellKind::Missing && !is_one_of(trimmed(cell, "#"), {"", "idx", "yyyymmdd"});
    layout.units.emplace_back(is_unit ? trimmed(cell, "[]() ") : "");
  }
  // nvidia-smi's dmon starts both lines with a #, which need not stand apart.
  if (row.is_comment && layout.names[0].starts_with('#') && layout.names[0].size() > 1)
    layout.names[0].erase(0, 1);
  if (options.data_line) return true;
  layout.warnings.push_back({fmt::format("Line {} of {} was read as the columns' units.", row.line, file),
                             {{"Read it as data", {"data-line", line_of(row)}}}});
  return true;
}

// The sample then ends above it.
void stop_at_next_table(SampleRows& sample, std::size_t data, const std::string& file, Layout& layout) {
  const std::optional<std::size_t> next = next_table(sample, data);
  if (!next) return;
  const SampleRow& row = sample.rows[*next];
  layout.last_line = row.line - 1;
  layout.warnings.push_back(
      {fmt::format("Another table starts at line {} of {}, with {}; it and all below it were left out.",
                   row.line, file, excerpt(row.cells[0])),
       {{"Read that one", {"header-line", line_of(row)}}}});
  sample.cut(*next);
}

// The first line on which a quote opens that would take in the rows below it.
std::optional<std::uint64_t> stray_quote_in(const SampleRows& sample, const Layout& layout) {
  for (const SampleRow& row : sample.rows) {
    for (std::size_t i = 0; row.next_line > row.line + 1 && i < row.cells.size(); ++i) {
      if (swallows_rows(row.cells[i], i, layout)) return row.line;
    }
  }
  return std::nullopt;
}

// Units that are missing from the columns of values, as - or nothing, would pass for a row of data.
void warn_of_units(const SampleRows& sample, std::size_t index, const std::string& file, Layout& layout) {
  if (index + 1 >= sample.rows.size()) return;
  const auto count = [](const SampleRow& row, CellKind kind) {
    return std::count(row.kinds.begin(), row.kinds.end(), kind);
  };
  const SampleRow& row = sample.rows[index];
  const auto is_mostly_values = [&](const SampleRow& below) { return count(below, CellKind::Value) >= 2; };
  const auto is_bracketed = [](const std::string& cell) {
    return cell.starts_with('[') || cell.starts_with('(') || cell == "-";
  };
  if (count(row, CellKind::Value) == 0 && std::any_of(row.cells.begin(), row.cells.end(), is_bracketed) &&
      std::all_of(sample.rows.begin() + static_cast<std::ptrdiff_t>(index) + 1, sample.rows.end(),
                  is_mostly_values)) {
    layout.warnings.push_back(
        {fmt::format("Line {} of {} looks like a row of units. It was read as data.", row.line, file),
         {{"Skip line " + line_of(row), {"data-line", std::to_string(row.next_line)}}}});
  }
}

// Returns the place of the header or of the first row of data, and warns of each guess.
std::pair<std::size_t, bool> choose_header(const SampleRows& sample, const std::string& file,
                                           Layout& layout) {
  const auto [index, is_header, is_sure] = guess_header(sample);
  const SampleRow& row = sample.rows[index];
  const auto is_comment = [](const SampleRow& above) { return above.is_comment; };
  if (!std::all_of(sample.rows.begin(), sample.rows.begin() + static_cast<std::ptrdiff_t>(index),
                   is_comment)) {
    const SampleRow& top = sample.rows[0];
    std::vector<ImportFix> fixes;
    if (top.cells.size() > 1 || sample.width == 1) {
      fixes.push_back({"Use line " + line_of(top) + " as the header", {"header-line", line_of(top)}});
    } else if (!is_sure && !row.follows_empty_row) {
      fixes.push_back({"Read each line as one cell", {"separator", "none"}});
    }
    layout.warnings.push_back(
        {fmt::format("The table starts at line {} of {}; the text above it, from {} on, was left out.",
                     row.line, file, excerpt(top.cells[0])),
         fixes});
  }
  const bool has_number = std::find(row.kinds.begin(), row.kinds.end(), CellKind::Value) != row.kinds.end();
  if (!is_header) {
    layout.warnings.push_back(
        {fmt::format("{} seems to have no header: line {} was read as data.", file, row.line),
         {{"Use it as the header", {"header-line", line_of(row)}}}});
  } else if ((!is_sure && index + 1 < sample.rows.size()) || has_number) {
    layout.warnings.push_back(
        {fmt::format("Line {} of {} was taken as the header, though it could be data.", row.line, file),
         {{"Read it as data", {"header-line", "0"}}}});
  }
  return {index, is_header};
}

Layout layout_of(SampleRows& sample, std::string_view text, std::uint64_t first_line, const std::string& file,
                 const ImportOptions& options) {
  Layout layout{sample.dialect, 0, first_line};
  if (sample.rows.empty()) {
    // The reader will come to a fault in the first row, and say where it is.
    if (!sample.has_fault) refuse(file + " is empty.");
    name_columns(layout, sample, nullptr);
    return layout;
  }
  const auto [index, is_header] = options.header_line
                                      ? std::pair<std::size_t, bool>(0, *options.header_line != 0)
                                      : choose_header(sample, file, layout);
  std::size_t data = index + (is_header ? 1 : 0);
  if (!options.last_line && !options.keep_stray_lines.value_or(false) && !options.uneven_rows)
    stop_at_next_table(sample, data, file, layout);
  const SampleRow* header = is_header ? &sample.rows[index] : nullptr;
  if (header != nullptr) {
    layout.header_line = header->line;
    layout.quotes_sparingly = quotes_sparingly(text, *header, sample.dialect);
  }
  name_columns(layout, sample, header);
  if (header != nullptr) {
    if ((data < sample.rows.size() && is_ruler(sample.rows[data], sample.dialect)) ||
        take_units(sample, data, file, options, layout)) {
      ++data;
    } else if (!options.data_line) {
      warn_of_units(sample, data, file, layout);
    }
    layout.data_line = sample.rows[data - 1].next_line;
  } else if (!options.header_line) {
    layout.data_line = sample.rows[index].line;
  }
  layout.has_quoted_cells =
      std::ranges::any_of(sample.rows, [](const SampleRow& row) { return row.quoted > 0; });
  learn_habits(sample, data, layout);
  return layout;
}

}  // namespace

Layout detect_layout(TextReader& reader, const std::string& file, ImportOptions options,
                     const Progress& progress) {
  if (const std::optional<char> separator = declared_separator(reader.peek(16));
      separator && options.header_line != 1U) {
    options.separator = options.separator.value_or(*separator);
    reader.skip_to_line(2, progress);
  }
  if (options.header_line)
    reader.skip_to_line(*options.header_line != 0 ? *options.header_line : options.data_line.value_or(1),
                        progress);
  const std::string text = reader.sample();
  if (text.size() >= kMaxSampleBytes && first_line_length(text) == std::string::npos) {
    refuse(
        fmt::format("Line {} of {} is longer than the limit of {} MiB for a first line. A table may have up "
                    "to {} columns.",
                    reader.line(), file, kMaxSampleBytes >> 20, kMaxColumns));
  }
  if (trimmed(text, std::string_view(" \t\r\n\0", 5)).empty()) {
    refuse(reader.line() == 1
               ? file + " is empty."
               : fmt::format("{} has no text from line {} on.", file, options.header_line.value_or(2)));
  }
  SampleRows sample = detect_dialect(text, reader.line(), options);
  Layout layout = layout_of(sample, text, reader.line(), file, options);
  const std::optional<std::uint64_t> stray =
      options.quote || layout.has_quoted_cells ? std::nullopt : stray_quote_in(sample, layout);
  if (stray) {
    options.quote = '\0';
    sample = detect_dialect(text, reader.line(), options);
    layout = layout_of(sample, text, reader.line(), file, options);
    layout.warnings.push_back(
        {fmt::format(
             "The quote on line {} of {} would take in the rows below it, so quotes were read as plain text.",
             *stray, file),
         {{"Read those lines as one cell", {"quote", "double"}}}});
  }
  if (options.data_line && *options.data_line <= layout.header_line) {
    refuse(fmt::format("The data of {} cannot start at line {}, because the header is on line {}.", file,
                       *options.data_line, layout.header_line),
           {{"Read it without a header", {"header-line", "0"}}});
  }
  layout.data_line = options.data_line.value_or(layout.data_line);
  require_few_columns(layout.most_cells, file);
  return layout;
}

}  // namespace clscope
