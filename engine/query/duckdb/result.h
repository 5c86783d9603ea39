// DuckDB's result as the rows of an answer, which stay in their file until they are read.
#pragma once

#include <filesystem>

#include "engine/job/progress.h"
#include "engine/query/results.h"

namespace clscope::query::duckdb {

// `file` comes from Process::write_rows(), and may be removed afterwards. A column of a type that clscope
// lacks is text, as is one with a value that its type cannot hold, such as the date 'infinity'.
Answer read_result(const std::filesystem::path& file, const std::vector<std::string>& names,
                   const std::vector<std::string>& types, const Progress& progress);

}  // namespace clscope::query::duckdb
