#include "engine/query/duckdb/table_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "engine/job/parallel.h"
#include "engine/query/bind/description.h"
#include "engine/system/files/descriptor.h"
#include "engine/table/encode.h"

namespace clscope::query::duckdb {
namespace {

constexpr std::size_t kBufferBytes = 1 << 20;
constexpr std::uint64_t kChunksPerFile = 8;
constexpr std::size_t kUsualLineBytes = 2'000'000;

// A reader that starts in the middle of a file has to guess whether a line break there is within quotes.
bool needs_hexadecimal(const Column& column) {
  for (std::size_t code = 0; column.dictionary && code < column.dictionary->size(); ++code) {
    if (std::ranges::any_of((*column.dictionary)[code], [](unsigned char c) { return c < ' ' || c == '"'; }))
      return true;
  }
  return false;
}

struct Field {
  std::size_t index = 0;
  bool hexadecimal = false;
  std::vector<std::uint64_t> codes;  // of one chunk

  void append(std::string& line, const Table& table, std::uint64_t chunk, std::uint64_t row) const {
    const Column& column = table.columns[index];
    line += ',';
    if (column.nulls > 0 && (table.plane(chunk, column.present_plane())[row / 32] >> row % 32 & 1U) == 0)
      return;
    if (column.type != Type::Text) return append_text(line, column.value(codes[row]));
    const std::string_view text = (*column.dictionary)[static_cast<std::size_t>(column.ordinal(codes[row]))];
    line += '"';
    if (hexadecimal) {
      for (const unsigned char byte : text) fmt::format_to(std::back_inserter(line), "{:02x}", byte);
    } else {
      line += text;
    }
    line += '"';
  }
};

void write_chunks(const std::filesystem::path& path, const Table& table, std::vector<Field> fields,
                  const std::optional<std::vector<std::uint64_t>>& rows, std::uint64_t first_chunk,
                  const Progress& progress) {
  std::ofstream file(path);
  std::string lines;
  for (std::uint64_t chunk = first_chunk; chunk < std::min(first_chunk + kChunksPerFile, table.chunks());
       ++chunk) {
    const std::uint64_t start = chunk * table.chunk_rows;
    std::uint64_t first = start;
    std::uint64_t end = std::min(start + table.chunk_rows, table.rows);
    if (rows) {
      first = std::ranges::lower_bound(*rows, first) - rows->begin();
      end = std::ranges::lower_bound(*rows, end) - rows->begin();
    }
    if (first == end) continue;
    for (Field& field : fields) {
      field.codes.resize(table.chunk_rows);
      decode_chunk(table, field.index, chunk, field.codes);
    }
    for (std::uint64_t i = first; i < end; ++i) {
      lines += '1';
      for (const Field& field : fields) field.append(lines, table, chunk, (rows ? (*rows)[i] : i) - start);
      lines += '\n';
      if (lines.size() < kBufferBytes) continue;
      progress.throw_if_cancelled();
      file << lines;
      lines.clear();
    }
  }
  if (!(file << lines << std::flush))
    throw_system_error("cannot write a table for DuckDB to " + path.string());
}

}  // namespace

void insert_rows(Process& process, const std::string& target, const Table& table,
                 std::span<const std::size_t> columns, const std::optional<std::vector<std::uint64_t>>& rows,
                 const Progress& progress) {
  if (table.rows == 0 || (rows && rows->empty())) return;
  std::vector<Field> fields;
  std::string types = "'present': 'BOOLEAN'";
  std::string values = "present";
  std::size_t line_bytes = 0;
  for (const std::size_t index : columns) {
    const Column& column = table.columns[index];
    const bool hexadecimal = needs_hexadecimal(column);
    types += fmt::format(", 'c{}': '{}'", fields.size(), sql_type(column));
    values += fmt::format(fmt::runtime(hexadecimal ? ", decode(from_hex(c{}))" : ", c{}"), fields.size());
    line_bytes += 64 + (column.dictionary ? 2 * column.dictionary->longest() : 0);
    fields.push_back({index, hexadecimal});
  }
  std::vector<std::string> files((table.chunks() + kChunksPerFile - 1) / kChunksPerFile);
  for_each_in_parallel(files.size(), progress, "Handing rows to DuckDB", [&](std::uint64_t i) {
    files[i] = fmt::format("part-{}.csv", i);
    write_chunks(process.folder() / files[i], table, fields, rows, i * kChunksPerFile, progress);
  });
  process.run(fmt::format(
      "INSERT INTO {} SELECT {} FROM read_csv(['{}'], columns = {{{}}}, auto_detect = false, "
      "header = false, delim = ',', quote = '\"', allow_quoted_nulls = false, max_line_size = {});",
      target, values, fmt::join(files, "', '"), types, std::max(line_bytes, kUsualLineBytes)));
  for (const std::string& file : files) std::filesystem::remove(process.folder() / file);
}

}  // namespace clscope::query::duckdb
