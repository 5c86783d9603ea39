// Writes an answer in the format that a file's name asks for.
#pragma once

#include "engine/export/csv_export.h"
#include "engine/query/query_engine.h"

namespace clscope {

// Throws Error if `file` is one of `inputs`, or has the ending of a format that cannot be written.
void check_export(const std::filesystem::path& file, const std::vector<std::filesystem::path>& inputs);

// Parquet, Arrow, JSON or tab-separated text by the ending, else CSV. `file` is replaced only once the export
// is complete. `raw` is as in CsvOptions.
void export_rows(QueryEngine& engine, const Answer& answer, const std::filesystem::path& file,
                 const std::vector<std::filesystem::path>& inputs, bool raw = false,
                 const Progress& progress = {});

// The header and every row, in pieces of whole lines.
void write_csv(QueryEngine& engine, const Answer& answer, const CsvOptions& options,
               const std::function<void(std::string_view)>& write, const Progress& progress = {});

}  // namespace clscope
