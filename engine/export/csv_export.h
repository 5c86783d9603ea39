// Writes results as CSV.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/query/query_engine.h"

namespace clscope {

struct CsvOptions {
  // Unless raw, text that a spreadsheet would run as a formula gets an apostrophe in front.
  bool raw = false;
  char separator = ',';  // a tab suits the clipboard
};

// One line with its line break. NULL is an empty field and an empty text is "".
std::string csv_header(const std::vector<ResultColumn>& columns, const CsvOptions& options = {});
std::string csv_line(const Row& row, const CsvOptions& options = {});

// Throws Error if `file` is one of `inputs`, under whatever name.
void refuse_to_replace_input(const std::filesystem::path& file,
                             const std::vector<std::filesystem::path>& inputs);

// Writes a header and every row of `answer`. `file` is replaced only once the export is complete, and
// never if it is one of `inputs`.
void export_csv(QueryEngine& engine, const Answer& answer, const std::filesystem::path& file,
                const std::vector<std::filesystem::path>& inputs, const CsvOptions& options = {},
                const Progress& progress = {});

}  // namespace clscope
