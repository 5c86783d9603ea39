#include "engine/table/table.h"

#include <algorithm>

namespace clscope {

std::uint64_t Table::dictionary_bytes() const {
  std::uint64_t bytes = 0;
  for (const Column& column : columns) bytes += column.dictionary ? column.dictionary->bytes() : 0;
  return bytes;
}

Value Table::min(std::size_t column) const {
  const Column& chosen = columns.at(column);
  return chosen.nulls == rows ? Value{} : chosen.value(0);
}

Value Table::max(std::size_t column) const {
  const Column& chosen = columns.at(column);
  return chosen.nulls == rows ? Value{} : chosen.value(chosen.max_code);
}

std::optional<std::uint64_t> Table::code(std::uint64_t row, std::size_t column) const {
  const Column& chosen = columns.at(column);
  const std::uint64_t in_chunk = row % chunk_rows;
  const auto bit = [&](std::uint32_t index) {
    return (plane(row / chunk_rows, index)[in_chunk / 32] >> (in_chunk % 32)) & 1U;
  };
  if (chosen.nulls > 0 && bit(chosen.present_plane()) == 0) return std::nullopt;
  std::uint64_t code = 0;
  for (int i = chosen.position_bits; i < chosen.bits(); ++i) code = code << 1 | bit(chosen.first_plane + i);
  return code;
}

Value Table::cell(std::uint64_t row, std::size_t column) const {
  const Column& chosen = columns.at(column);
  if (chosen.negative_zeros && std::ranges::binary_search(*chosen.negative_zeros, row)) return -0.0;
  const std::optional<std::uint64_t> found = code(row, column);
  return found ? chosen.value(*found) : Value{};
}

}  // namespace clscope
