// Imports text as a file, and spells the result out for comparison.
#pragma once

#include <string>
#include <vector>

#include "engine/import/import.h"

namespace clscope::test {

using Settings = std::vector<ImportSetting>;

ImportOptions options_of(const Settings& settings);
ImportedTable import_bytes(std::string_view bytes, const Settings& settings = {},
                           std::size_t block_bytes = 0);

// Each column as "name type: cell|cell", joined by "; ".
std::string spelled(const Table& table);

// The warnings with their flags, one to a line.
std::string warnings_of(const ImportedTable& imported);

// The spelled table, or "refused: " and the error.
std::string outcome_of(std::string_view bytes, const Settings& settings = {}, std::size_t block_bytes = 0);

}  // namespace clscope::test
