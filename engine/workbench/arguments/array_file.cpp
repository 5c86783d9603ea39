#include "engine/workbench/arguments/array_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/import/import.h"
#include "engine/job/parallel.h"
#include "engine/system/files/limited_read.h"
#include "engine/system/memory/pages.h"
#include "engine/text/ascii.h"
#include "engine/text/encoding.h"
#include "engine/text/units.h"
#include "engine/workbench/arguments/struct_text.h"
#include "engine/workbench/files/npy_array.h"
#include "engine/workbench/files/picture.h"

namespace clscope {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kRowsPerPiece = 1 << 15;

ClNumber number_of_cell(const Value& cell, Scalar scalar) {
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

DataArray from_table(const Table& table, const std::vector<std::size_t>& columns, const ClType& type,
                     const std::string& origin, ArraySources& sources) {
  if (table.rows == 0) throw Error(origin + " has no rows");
  for (const std::size_t index : columns) {
    const Column& column = table.columns[index];
    if (column.type == Type::Text)
      throw Error(fmt::format("column {} of {} holds text, not numbers{}", column.name, origin,
                              first_text(table, index)));
    if (column.nulls > 0 && (is_floating(type.scalar) || type.raw)) {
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
          array.set_number(index, number_of_cell(table.cell(row, column), array.scalar(index)));
          ++index;
        } catch (const Error& error) {
          throw Error(fmt::format("row {} of column {} in {}: {}", row + 1, table.columns[column].name,
                                  origin, error.what()));
        }
      }
    }
  });
  return array;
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

// A struct's fields come from the columns of their names, as an export has them, or else in their order.
std::vector<std::size_t> in_order_of_fields(std::vector<std::size_t> columns, const Table& table,
                                            const ClType& type) {
  std::vector<std::size_t> ordered;
  for (const StructField& field : type.fields) {
    const auto named = std::ranges::find_if(columns, [&](std::size_t column) {
      return ("." + table.columns[column].name).ends_with(field.name) &&
             std::ranges::count(ordered, column) == 0;
    });
    if (named != columns.end()) ordered.push_back(*named);
  }
  return ordered.size() == columns.size() ? ordered : columns;
}

}  // namespace

std::string extension_of(const fs::path& file) { return lower_case(file.extension().string()); }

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

DataArray array_from_file(std::string_view text, const ClType& type, ArraySources& sources) {
  const auto [file, column] = file_and_column(text, sources.folder);
  const std::string name = file.filename();
  const std::string extension = extension_of(file);
  const auto bytes = [&, &file = file] {
    const std::uint64_t most = std::min<std::uint64_t>(sources.most_bytes, physical_memory_bytes() / 4);
    return read_limited(file, most, "one buffer here");
  };
  if (column.empty() && is_picture(file)) return array_from_picture(file, type, sources);
  if (column.empty() && extension == ".json" && type.raw)
    return structs_from_json(decoded(bytes()), type, sources);
  if ((column.empty() || column == "*") && extension == ".npy") {
    if (const auto numbers = NpyArray::open(file)) {
      DataArray array = numbers->as_array(sources.format ? type : type.without_fields(), sources);
      array.type = type;
      return array;
    }
  }
  const bool has_fields = !type.fields.empty() && (extension == ".csv" || extension == ".tsv");
  if ((type.raw && !has_fields) || extension == ".bin" || extension == ".raw") {
    if (!column.empty()) throw Error(name + " is read as raw bytes, which have no columns");
    return array_of_bytes(SharedBytes(bytes()), type);
  }
  std::error_code ignored;
  if (fs::is_character_file(file, ignored))
    throw Error("cannot read " + name + ": it is a device, not a file");
  const ImportedTable imported = import_table({file}, {.uneven_rows = UnevenRows::Refuse}, sources.progress);
  for (const ImportWarning& warning : imported.report.warnings) sources.warnings.push_back(warning.message);
  const std::vector<std::size_t> columns =
      in_order_of_fields(chosen_columns(imported, column, name, type.lanes), *imported.table, type);
  return from_table(*imported.table, columns, type, name, sources);
}

DataArray array_from_column(std::string_view name, const ClType& type, ArraySources& sources) {
  const auto found = std::ranges::find(sources.columns, name, &LoadedColumn::name);
  if (found == sources.columns.end()) {
    throw Error(fmt::format("no loaded table has the column {}; open its file, or write @FILE:COLUMN", name));
  }
  return from_table(*found->table, {found->index}, type, "the loaded table", sources);
}

DataArray array_of_bytes(SharedBytes bytes, const ClType& type) {
  if (bytes.empty() || bytes.size() % type.bytes() != 0) {
    throw Error(fmt::format("an element takes {} bytes, but there are {}", type.bytes(), bytes.size()));
  }
  return {type, std::move(bytes)};
}

ClType type_that_fits(const ClType& type, std::size_t bytes) {
  if (bytes % type.bytes() == 0) return type;
  return bytes % scalar_bytes(type.scalar) == 0 ? ClType{type.scalar} : ClType{};
}

}  // namespace clscope
