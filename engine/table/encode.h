// Turns columns of plain values into a table of bit planes.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "engine/job/progress.h"
#include "engine/table/table.h"

namespace clscope {

// In place of a 1 in `present`, for a 0 that has a minus sign.
constexpr std::uint8_t kNegativeZero = 3;

// A column that can be read in pieces, from several threads at once and more than once.
struct ColumnSource {
  std::string name;
  Type type = Type::Integer;
  int scale = 0;
  std::shared_ptr<const Dictionary> dictionary;
  Int128 offset = 0;  // added to every ordinal that `read` gives, for values outside int64

  // Fills `ordinals` (see Column) for the rows from `first_row` on. `present` is as long, arrives
  // filled with 1, and is set to 0 where a row is NULL.
  std::function<void(std::uint64_t first_row, std::span<std::int64_t> ordinals,
                     std::span<std::uint8_t> present)>
      read;

  // Optional. Called once for each run of rows when it will not be read again, to free it.
  std::function<void(std::uint64_t first_row, std::uint64_t rows)> release;

  // As in Column. With `wide_ordinals`, `read` gives places among them, and each is some row's.
  bool composed = false;
  bool single = false;
  std::shared_ptr<const std::vector<Int128>> wide_ordinals;
  std::string unit;

  // The true ordinal behind one that `read` gave.
  Int128 ordinal(std::int64_t given) const {
    return wide_ordinals ? (*wide_ordinals)[given] : offset + given;
  }
};

// Finds each column's range, then writes its planes, on all cores.
TablePtr encode_table(std::uint64_t rows, const std::vector<ColumnSource>& sources,
                      const Progress& progress = {});

// A source over values in memory, which must all be NULL or of `type`; decimals take the largest scale.
ColumnSource source_of_values(std::string name, Type type, const std::vector<Value>& values);

// Decodes the codes of one chunk of a column; `codes` has the table's chunk_rows elements.
void decode_chunk(const Table& table, std::size_t column, std::uint64_t chunk,
                  std::span<std::uint64_t> codes);

}  // namespace clscope
