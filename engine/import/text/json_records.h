// Parses JSON objects into the cells of their keys. A number keeps its text, so no digit is lost.
// No library takes what this must: a file in blocks, NaN, commas after the last record, and an end that is
// cut off.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "engine/import/text/json_shape.h"

namespace clscope {

struct JsonColumn {
  struct Cell {
    std::uint32_t row = 0;
    std::uint32_t start = 0;  // in the block's text
    std::uint32_t size = 0;
  };
  std::string name;  // "args.bytes" for the key bytes in the object args
  const JsonColumn* parent = nullptr;
  std::vector<Cell> cells;      // those that are not null
  std::uint32_t rows_seen = 0;  // up to the last with this key
  std::uint32_t uses = 0;
  bool is_column = false;  // it is not an object in every row
  bool only_strings = true;
  bool is_nested = false;
};

struct JsonRecords {
  std::deque<JsonColumn> fields;
  std::vector<JsonColumn*> columns;
  std::vector<std::uint32_t> lines;       // of each record, counted from the block's first
  std::optional<std::uint64_t> cut_line;  // of a last record that ends too early, and is left out
  bool is_unclosed = false;
};

// Escapes are resolved in the block's text.
JsonRecords parse_json_records(TextBlock& block, const JsonShape& shape, const ImportOptions& options,
                               const std::string& file);

}  // namespace clscope
