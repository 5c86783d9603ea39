#include "engine/export/csv_export.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/system/file_replacement.h"
#include "engine/text/csv_cell.h"

namespace clscope {
namespace {

constexpr std::uint64_t kCellsPerFetch = 1U << 18U;
constexpr std::size_t kBytesPerWrite = 1U << 20U;

void append_cell(std::string& line, std::string_view text, const CsvOptions& options, bool is_alone) {
  const bool guarded = !options.raw && needs_guard(text);
  // Without a second column to show the separator, blanks might pass for one.
  const bool quoted_in_a_file = guarded || (is_alone && text.find(' ') != std::string_view::npos);
  if (!needs_quotes(text) && !(quoted_in_a_file && options.separator == ',')) {
    line.append(guarded ? 1 : 0, '\'').append(text);
    return;
  }
  line += guarded ? "\"'" : "\"";
  for (const char c : text) line.append(c == '"' ? 2 : 1, c);
  line += '"';
}

void append_line(std::string& line, std::span<const Value> row, const CsvOptions& options) {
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
  if (letters == 2 && line[start] == '"' && !options.raw && options.separator == ',')
    line.insert(start + 1, 1, kGuardedEmptyText.front());
  line += '\n';
}

}  // namespace

std::string csv_header(const std::vector<ResultColumn>& columns, const CsvOptions& options) {
  Row names;
  for (const ResultColumn& column : columns) names.emplace_back(column.name);
  return csv_line(names, options);
}

std::string csv_line(const Row& row, const CsvOptions& options) {
  std::string line;
  append_line(line, row, options);
  return line;
}

void refuse_to_replace_input(const std::filesystem::path& file,
                             const std::vector<std::filesystem::path>& inputs) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(file, missing)) return;
  for (const std::filesystem::path& input : inputs) {
    if (std::filesystem::equivalent(file, input == "-" ? "/dev/stdin" : input, missing)) {
      throw Error(fmt::format("{} is an input; write to another file", file.string()));
    }
  }
}

void export_csv(QueryEngine& engine, const Answer& answer, const std::filesystem::path& file,
                const std::vector<std::filesystem::path>& inputs, const CsvOptions& options,
                const Progress& progress) {
  refuse_to_replace_input(file, inputs);
  FileReplacement output(file);
  output.write(csv_header(answer.columns, options));
  const std::uint64_t batch = kCellsPerFetch / (answer.columns.size() + 1) + 1;
  std::string text;
  for (std::uint64_t first = 0; first < answer.row_count; first += batch) {
    const double done = static_cast<double>(first) / static_cast<double>(answer.row_count);
    // A fetch's own stages say nothing of how far the export is.
    const Progress batch_progress([&](std::string_view, double) { progress.report("Writing rows", done); });
    batch_progress.report({});
    engine.for_each_row(
        answer, first, batch,
        [&](std::span<const Value> row) {
          append_line(text, row, options);
          if (text.size() < kBytesPerWrite) return;
          progress.throw_if_cancelled();
          output.write(text);
          text.clear();
        },
        batch_progress);
  }
  output.write(text);
  progress.throw_if_cancelled();
  output.commit();
}

}  // namespace clscope
