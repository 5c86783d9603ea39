// The pieces from which the readers word their warnings and refusals.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "engine/import/import.h"

namespace clscope {

[[noreturn]] void refuse(std::string message, std::vector<ImportFix> fixes = {});

// In double quotes, as valid UTF-8 on one line, and cut short if it is long.
std::string excerpt(std::string_view text);

// The name of a column that has none; `index` counts from 0.
std::string numbered_column(std::size_t index);

// Fills in empty names and numbers repeated ones, with a warning for the latter.
void make_names_unique(std::vector<std::string>& names, std::vector<ImportWarning>& warnings);

// Refuses where `names` and `expected` are not the same but for their order and case.
void require_same_columns(const std::vector<std::string>& names, const std::string& file,
                          const std::vector<std::string>& expected, const std::string& first_file);

ImportWarning nested_column_warning(std::string_view name);

ImportWarning joined_accents_warning(std::string_view column);

// The bytes that a compressed file of that size may grow to.
std::uint64_t expansion_limit(std::uint64_t file_bytes, const ImportOptions& options);
[[noreturn]] void refuse_expansion(const std::string& file, std::uint64_t max_expansion);

void require_few_columns(std::size_t columns, const std::string& file);

}  // namespace clscope
