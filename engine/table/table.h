// An immutable table whose columns are stored as bit planes.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "engine/table/column.h"

namespace clscope {

// Rows are cut into chunks of `chunk_rows`. One page-aligned block holds chunk after chunk, and a
// chunk holds every column's planes one after another, so any run of chunks is one device buffer.
// Row r of a chunk is bit r % 32 of the plane's word r / 32. Bits past the last row are 0.
struct Table {
  std::uint64_t rows = 0;
  std::vector<Column> columns;

  std::uint32_t chunk_rows = 0;    // a power of two, from 512 to 65,536
  std::uint32_t plane_stride = 0;  // words from one plane to the next
  std::uint32_t planes = 0;        // in a chunk
  std::shared_ptr<std::uint32_t> words;
  // [chunk * columns.size() + column], NULLs aside. Of positions for a column with fixed-point ones.
  std::vector<Zone> zones;
  // Of the files' columns that were left unread, because no query was going to name them.
  std::vector<std::string> unread_columns;

  std::uint64_t chunks() const { return (rows + chunk_rows - 1) / chunk_rows; }
  std::uint64_t chunk_stride() const { return std::uint64_t{planes} * plane_stride; }
  const std::uint32_t* plane(std::uint64_t chunk, std::uint32_t plane) const {
    return words.get() + chunk * chunk_stride() + std::uint64_t{plane} * plane_stride;
  }

  std::uint64_t plane_bytes() const { return chunks() * chunk_stride() * sizeof(std::uint32_t); }
  std::uint64_t dictionary_bytes() const;

  // NULL for a column without values.
  Value min(std::size_t column) const;
  Value max(std::size_t column) const;

  // Nothing for NULL.
  std::optional<std::uint64_t> code(std::uint64_t row, std::size_t column) const;
  // Decodes one cell on the host. A negative zero is the double -0.0, whatever the type of its column.
  Value cell(std::uint64_t row, std::size_t column) const;
};

using TablePtr = std::shared_ptr<const Table>;

}  // namespace clscope
