#include "engine/workbench/arguments/array_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/import/import.h"
#include "engine/job/parallel.h"
#include "engine/system/mapped_file.h"
#include "engine/text/units.h"

namespace clscope {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kRowsPerPiece = 1 << 15;

ClNumber number_of(const Value& cell, Scalar scalar) {
  if (is_null(cell) && !is_floating(scalar)) throw Error("it is empty, and an integer has no NaN");
  const auto* exact = std::get_if<Decimal>(&cell);
  const bool whole = exact != nullptr && exact->digits % power_of_ten(exact->scale) == 0;
  if (exact != nullptr && !whole && !is_floating(scalar))
    throw Error(to_text(cell) + " is not a whole number");
  const Int128 digits = whole ? exact->digits / power_of_ten(exact->scale) : 0;
  const ClNumber value = whole ? static_cast<ClNumber>(digits) : to_double(cell);
  require_fit(scalar, value);
  return value;
}

// ": row 3 is '4 kg'"
std::string first_text(const Table& table, std::size_t column) {
  for (std::uint64_t row = 0; row < table.rows; ++row) {
    const Value cell = table.cell(row, column);
    try {
      if (!is_null(cell)) parse_number(Scalar::Double, to_text(cell));
    } catch (const Error&) {
      return fmt::format(": row {} is '{}'", row + 1, to_text(cell).substr(0, 40));
    }
  }
  return {};
}

DataArray from_table(const Table& table, const std::vector<std::size_t>& columns, ClType type,
                     const std::string& origin, ArraySources& sources) {
  if (table.rows == 0) throw Error(origin + " has no rows");
  for (const std::size_t index : columns) {
    const Column& column = table.columns[index];
    if (column.type == Type::Text)
      throw Error(fmt::format("column {} of {} holds text, not numbers{}", column.name, origin,
                              first_text(table, index)));
    if (column.nulls > 0 && is_floating(type.scalar)) {
      sources.warnings.push_back(fmt::format("column {} of {} has {}, read as NaN", column.name, origin,
                                             format_count(column.nulls, "empty cell")));
    }
  }
  DataArray array = allocate_array(type, whole_elements(type, table.rows * columns.size()), sources);
  if (columns.size() > type.lanes && columns.size() % type.lanes == 0)
    array.width = columns.size() / type.lanes;
  const std::uint64_t pieces = (table.rows + kRowsPerPiece - 1) / kRowsPerPiece;
  for_each_in_parallel(pieces, sources.progress, "Filling a buffer", [&](std::uint64_t piece) {
    std::size_t index = piece * kRowsPerPiece * columns.size();
    for (std::uint64_t row = piece * kRowsPerPiece; row < std::min(table.rows, (piece + 1) * kRowsPerPiece);
         ++row) {
      for (const std::size_t column : columns) {
        try {
          array.set_number(index++, number_of(table.cell(row, column), type.scalar));
        } catch (const Error& error) {
          throw Error(fmt::format("row {} of column {} in {}: {}", row + 1, table.columns[column].name,
                                  origin, error.what()));
        }
      }
    }
  });
  return array;
}

// A name may hold colons itself, so the file is the longest beginning that exists.
std::pair<fs::path, std::string> file_and_column(std::string_view text, const fs::path& folder) {
  std::error_code ignored;
  for (std::size_t end = text.size(); end != std::string_view::npos && end > 0;
       end = text.rfind(':', end - 1)) {
    fs::path file = folder / text.substr(0, end);
    if (fs::exists(file, ignored))
      return {std::move(file), std::string(text.substr(std::min(end + 1, text.size())))};
  }
  throw Error("there is no file " + (folder / text.substr(0, text.rfind(':'))).string());
}

std::vector<std::size_t> chosen_columns(const ImportedTable& imported, const std::string& name,
                                        const std::string& file, std::size_t lanes) {
  const std::vector<Column>& columns = imported.table->columns;
  if (const auto found = std::ranges::find(columns, name, &Column::name); found != columns.end()) {
    return {static_cast<std::size_t>(found - columns.begin())};
  }
  const ImportOptions& read_as = imported.report.detected;
  const bool bare_numbers = read_as.format == FileFormat::Npy || read_as.header_line == 0;
  if (name == "*" || (name.empty() && (columns.size() == 1 || columns.size() == lanes || bare_numbers))) {
    std::vector<std::size_t> all(columns.size());
    std::iota(all.begin(), all.end(), 0);
    return all;
  }
  std::string names;
  for (const Column& column : columns) names += (names.empty() ? "" : ", ") + column.name;
  if (!name.empty()) throw Error(fmt::format("{} has no column {}; it has {}", file, name, names));
  throw Error(fmt::format("{0} has several columns; write @{0}:COLUMN with one of {1}, or @{0}:* for all",
                          file, names));
}

}  // namespace

DataArray array_from_file(std::string_view text, ClType type, ArraySources& sources) {
  const auto [file, column] = file_and_column(text, sources.folder);
  const std::string name = file.filename();
  if (type.raw || file.extension() == ".bin" || file.extension() == ".raw") {
    if (!column.empty()) throw Error(name + " is read as raw bytes, which have no columns");
    std::error_code unknown;
    if (const std::uintmax_t bytes = fs::file_size(file, unknown); !unknown && bytes > sources.most_bytes) {
      throw Error(fmt::format("{} exceeds the device's limit of {} for one buffer", name,
                              format_bytes(sources.most_bytes)));
    }
    return array_of_bytes(read_file(file), type);
  }
  const ImportedTable imported = import_table({file}, {}, sources.progress);
  for (const ImportWarning& warning : imported.report.warnings) sources.warnings.push_back(warning.message);
  return from_table(*imported.table, chosen_columns(imported, column, name, type.lanes), type, name, sources);
}

DataArray array_from_column(std::string_view name, ClType type, ArraySources& sources) {
  const auto found = std::ranges::find(sources.columns, name, &LoadedColumn::name);
  if (found == sources.columns.end()) {
    throw Error(fmt::format("no loaded table has the column {}; open its file, or write @FILE:COLUMN", name));
  }
  return from_table(*found->table, {found->index}, type, "the loaded table", sources);
}

DataArray array_of_bytes(std::string bytes, ClType type) {
  if (bytes.empty() || bytes.size() % type.bytes() != 0) {
    throw Error(fmt::format("an element takes {} bytes, but there are {}", type.bytes(), bytes.size()));
  }
  return {type, std::move(bytes)};
}

}  // namespace clscope
