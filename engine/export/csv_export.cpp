#include "engine/export/csv_export.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/system/file_replacement.h"

namespace clscope {
namespace {

constexpr std::uint64_t kCellsPerFetch = 1U << 18U;

// Spreadsheets skip leading blanks before they look for a formula's first character.
bool runs_as_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \n");
  return first != std::string_view::npos &&
         std::string_view("=+-@\t\r").find(text[first]) != std::string_view::npos;
}

// Semicolons and tabs are quoted too, since a spreadsheet may split at them and so start a formula.
bool needs_quotes(std::string_view text, char separator) {
  return text.empty() || text.front() == ' ' || text.back() == ' ' || std::ranges::any_of(text, [&](char c) {
           return c == separator || c == '"' || c == '\n' || c == '\r' || c == ';' || c == '\t';
         });
}

void append_text(std::string& line, std::string_view text, const CsvOptions& options) {
  const bool quoted = needs_quotes(text, options.separator);
  if (quoted) line += '"';
  if (!options.raw && runs_as_formula(text)) line += '\'';
  if (!quoted) {
    line += text;
    return;
  }
  for (const char c : text) line.append(c == '"' ? 2 : 1, c);
  line += '"';
}

void append_line(std::string& line, std::span<const Value> row, const CsvOptions& options) {
  if (row.size() == 1 && is_null(row.front())) line += "\"\"";  // readers skip an empty line
  for (const Value& value : row) {
    if (&value != row.data()) line += options.separator;
    if (const auto* text = std::get_if<std::string>(&value)) {
      append_text(line, *text, options);
    } else if (!is_null(value)) {
      line += to_text(value);
    }
  }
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
      throw Error(fmt::format("{} is an input of the query; export to another file", file.string()));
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
    text.clear();
    engine.for_each_row(
        answer, first, batch, [&](std::span<const Value> row) { append_line(text, row, options); },
        batch_progress);
    output.write(text);
  }
  progress.throw_if_cancelled();
  output.commit();
}

}  // namespace clscope
