// Parses JSON objects into the cells of their keys. A number keeps its text, so no digit is lost.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "engine/import/text/text_reader.h"

namespace clscope {

struct JsonColumn {
  struct Cell {
    std::uint32_t row = 0;
    std::uint32_t start = 0;  // in the block's text
    std::uint32_t size = 0;
  };
  std::string_view key;
  std::vector<Cell> cells;      // those that are not null
  std::uint32_t rows_seen = 0;  // up to the last with this key
  bool only_strings = true;
  bool is_nested = false;
};

struct JsonRecords {
  std::deque<JsonColumn> columns;
  std::vector<std::uint32_t> lines;  // of each record, counted from the block's first
};

// The records follow each other, or are the elements of one array. Escapes are resolved in the block's text.
JsonRecords parse_json_records(TextBlock& block, bool in_array, const std::string& file);

// The length of the whole records at the start of the block, to the last one's brace; 0 if there is none.
std::size_t whole_records_length(const TextBlock& block, bool in_array);

}  // namespace clscope
