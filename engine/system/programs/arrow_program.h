// Finds clscope-arrow, the program that reads and writes Parquet and Arrow files.
#pragma once

#include <filesystem>
#include <optional>

namespace clscope {

// $CLSCOPE_ARROW_IMPORTER, else beside clscope's own programs, else on PATH.
std::optional<std::filesystem::path> find_arrow_importer();

}  // namespace clscope
