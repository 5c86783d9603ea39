#include "engine/export/csv_export.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/job/error.h"
#include "engine/text/csv_cell.h"

namespace clscope {
namespace {

void append_cell(std::string& line, std::string_view text, const CsvOptions& options, bool is_alone) {
  const bool guarded = !options.raw && needs_guard(text);
  // Without a second column to show the separator, blanks might pass for one.
  const bool quoted_in_a_file = guarded || (!options.raw && starts_like_number(text)) ||
                                (is_alone && text.find(' ') != std::string_view::npos);
  if (!needs_quotes(text) && !(quoted_in_a_file && !options.for_clipboard)) {
    line.append(guarded ? 1 : 0, '\'').append(text);
    return;
  }
  line += guarded ? "\"'" : "\"";
  for (const char c : text) line.append(c == '"' ? 2 : 1, c);
  line += '"';
}

}  // namespace

void append_csv_line(std::string& line, std::span<const Value> row, const CsvOptions& options) {
  const std::size_t start = line.size();
  for (const Value& value : row) {
    if (&value != row.data()) line += options.separator;
    if (const auto* text = std::get_if<std::string>(&value)) {
      append_cell(line, *text, options, row.size() == 1);
    } else if (!is_null(value)) {
      append_text(line, value);
    }
  }
  // Readers skip a line that is empty or has only separators.
  const std::size_t letters = line.size() - start - (row.size() - 1);
  if (letters == 0) line.insert(start, 2, '"');
  if (letters == 2 && line[start] == '"' && !options.raw && !options.for_clipboard)
    line.insert(start + 1, 1, kGuardedEmptyText.front());
  line += '\n';
}

std::string csv_header(const std::vector<ResultColumn>& columns, const CsvOptions& options) {
  Row names;
  for (const ResultColumn& column : columns) names.emplace_back(column.name);
  return csv_line(names, options);
}

std::string csv_line(const Row& row, const CsvOptions& options) {
  std::string line;
  append_csv_line(line, row, options);
  return line;
}

void refuse_to_replace_input(const std::filesystem::path& file,
                             const std::vector<std::filesystem::path>& inputs) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(file, missing)) return;
  for (const std::filesystem::path& input : inputs) {
    for (auto path = std::filesystem::canonical(file, missing); path.has_relative_path();
         path = path.parent_path()) {
      if (std::filesystem::equivalent(path, input == "-" ? "/dev/stdin" : input, missing))
        throw Error(fmt::format("{} is an input; write to another file", file.string()));
    }
  }
}

}  // namespace clscope
