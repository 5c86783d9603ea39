// Spells rows as CSV.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/query/results.h"

namespace clscope {

struct CsvOptions {
  // Unless raw, text that a spreadsheet would run as a formula gets an apostrophe in front.
  bool raw = false;
  char separator = ',';
  bool for_clipboard = false;  // which is not read back, and where quotes would show
};

// One line with its line break. NULL is an empty field and an empty text is "".
std::string csv_header(const std::vector<ResultColumn>& columns, const CsvOptions& options = {});
std::string csv_line(const Row& row, const CsvOptions& options = {});

void append_csv_line(std::string& text, std::span<const Value> row, const CsvOptions& options);

// Throws Error if `file` is one of `inputs` or lies in one, under whatever name.
void refuse_to_replace_input(const std::filesystem::path& file,
                             const std::vector<std::filesystem::path>& inputs);

}  // namespace clscope
