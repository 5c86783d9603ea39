#include "engine/export/row_export.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/export/arrow_export.h"
#include "engine/job/parallel.h"
#include "engine/system/files/file_replacement.h"
#include "engine/text/ascii.h"
#include "engine/text/json.h"

namespace clscope {
namespace {

using arrow_output::Container;
using Writer = std::function<void(std::string_view)>;
using Speller = std::function<void(std::string& text, std::span<const Value> row)>;

constexpr std::size_t kPieceBytes = 512 << 10;

std::optional<Container> container_of(const std::string& ending) {
  if (is_one_of(ending, {".parquet", ".pq", ".parq"})) return Container::Parquet;
  if (is_one_of(ending, {".arrow", ".feather", ".ipc"})) return Container::File;
  return is_one_of(ending, {".arrows"}) ? std::optional(Container::Stream) : std::nullopt;
}

std::vector<std::string> unique_names(const Answer& answer) {
  std::vector<std::string> names;
  for (const ResultColumn& column : answer.columns) {
    std::string name = column.name;
    for (int number = 2; std::ranges::count(names, name) > 0; ++number)
      name = fmt::format("{}_{}", column.name, number);
    names.push_back(name);
  }
  return names;
}

// Each core spells a piece. One that meets long texts stops early, and the pieces after it are done again.
void write_lines(QueryEngine& engine, const Answer& answer, const Speller& spell, const Writer& write,
                 const Progress& progress) {
  struct Piece {
    std::string text;
    std::size_t rows = 0;
  };
  std::vector<Piece> pieces(4 * static_cast<std::size_t>(parallel_threads()));
  std::size_t piece_rows = 16;
  std::uint64_t done = 0;
  // A fetch's own stages say nothing of how far the export is.
  const Progress writing([&](std::string_view, double) {
    progress.report("Writing rows", static_cast<double>(done) / static_cast<double>(answer.row_count));
  });
  const auto write_some = [&](const RowBlock& block, std::size_t first, std::size_t count) {
    const std::size_t used = std::min(pieces.size(), (count - 1) / piece_rows + 1);
    for_each_in_parallel(used, progress, {}, [&](std::uint64_t i) {
      Piece piece{std::move(pieces[i].text)};
      piece.text.clear();
      block.for_each(first + i * piece_rows, std::min(piece_rows, count - i * piece_rows),
                     [&](std::span<const Value> row) {
                       if (piece.text.size() > 2 * kPieceBytes) return;
                       spell(piece.text, row);
                       ++piece.rows;
                     });
      pieces[i] = std::move(piece);
    });
    std::size_t rows = 0;
    for (std::size_t i = 0; i < used && rows == i * piece_rows; rows += pieces[i++].rows)
      write(pieces[i].text);
    const Piece& last = pieces[(rows - 1) / piece_rows];
    piece_rows = std::clamp<std::size_t>(last.rows * kPieceBytes / last.text.size(), 1, 4 * piece_rows);
    return rows;
  };
  const auto write_block = [&](const RowBlock& block, std::size_t first, std::size_t count) {
    for (std::size_t written = 0; written < count;) {
      writing.report({});
      const std::size_t rows = write_some(block, first + written, count - written);
      written += rows;
      done += rows;
    }
  };
  engine.for_each_block(answer, 0, answer.row_count, write_block, writing);
}

void append_json(std::string& text, const Value& value) {
  const auto* real = std::get_if<double>(&value);
  if (is_null(value)) {
    text += "null";
  } else if (real != nullptr
                 ? std::isfinite(*real)
                 : std::holds_alternative<Decimal>(value) || std::holds_alternative<bool>(value)) {
    append_text(text, value);
  } else {
    text += json_string(to_text(value));
  }
}

void write_json(QueryEngine& engine, const Answer& answer, bool as_array, const Writer& write,
                const Progress& progress) {
  std::vector<std::string> keys = unique_names(answer);
  for (std::string& key : keys)
    key = fmt::format("{}{}:", &key == keys.data() ? (as_array ? ",\n{" : "{") : ",", json_string(key));
  const auto spell = [&](std::string& text, std::span<const Value> row) {
    for (std::size_t i = 0; i < row.size(); ++i) append_json(text += keys[i], row[i]);
    text += as_array ? "}" : "}\n";
  };
  if (as_array) write("[");
  bool starts_array = as_array;
  write_lines(
      engine, answer, spell,
      [&](std::string_view text) { write(text.substr(std::exchange(starts_array, false) ? 1 : 0)); },
      progress);
  if (as_array) write("\n]\n");
}

}  // namespace

void write_csv(QueryEngine& engine, const Answer& answer, const CsvOptions& options, const Writer& write,
               const Progress& progress) {
  write(csv_header(answer.columns, options));
  write_lines(
      engine, answer,
      [&](std::string& text, std::span<const Value> row) { append_csv_line(text, row, options); }, write,
      progress);
}

void check_export(const std::filesystem::path& file, const std::vector<std::filesystem::path>& inputs) {
  refuse_to_replace_input(file, inputs);
  const std::string ending = file.extension();
  if (container_of(ending)) require_arrow_writer();
  if (is_one_of(ending, {".gz", ".zst", ".bz2", ".xz", ".zip", ".xlsx", ".xls", ".ods", ".npy", ".npz",
                         ".orc", ".avro", ".h5", ".db", ".sqlite", ".duckdb", ".xml", ".html", ".pdf"})) {
    throw Error(fmt::format(
        "rows cannot be written as {}; end the name with .csv, .tsv, .json, .jsonl, .parquet or .arrow",
        ending));
  }
}

void export_rows(QueryEngine& engine, const Answer& answer, const std::filesystem::path& file,
                 const std::vector<std::filesystem::path>& inputs, bool raw, const Progress& progress) {
  check_export(file, inputs);
  FileReplacement output(file);
  const Writer write = [&](std::string_view bytes) { output.write(bytes); };
  const std::string ending = file.extension();
  if (const std::optional<Container> container = container_of(ending)) {
    write_arrow(engine, answer, *container, unique_names(answer), write, progress);
  } else if (is_one_of(ending, {".json", ".jsonl", ".ndjson"})) {
    write_json(engine, answer, is_one_of(ending, {".json"}), write, progress);
  } else {
    write_csv(engine, answer, {raw, is_one_of(ending, {".tsv", ".tab"}) ? '\t' : ','}, write, progress);
  }
  progress.throw_if_cancelled();
  output.commit();
}

}  // namespace clscope
