// The pieces from which the readers word their warnings and refusals.
#pragma once

#include <cstdint>
#include <set>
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

// In lower case, the names that stand more than once but for their case, such as n for N and n.
std::set<std::string> names_told_by_case(const std::vector<std::string>& names);

// Whether a setting that says `written` means `column`: in any case, unless another column is spelled just
// so.
bool names_column(std::string_view written, std::string_view column, const std::vector<std::string>& columns);

// Refuses where `names` and `expected` are not the same but for their order and case.
void require_same_columns(const std::vector<std::string>& names, const std::string& file,
                          const std::vector<std::string>& expected, const std::string& first_file);

ImportWarning nested_column_warning(std::string_view name);

// For a file that holds several tables: the place of the one that --table names, or a refusal that lists
// them.
std::size_t place_of_table(const std::string& wanted, const std::vector<std::string>& tables,
                           const std::string& file);
// One for each of the first few, but for the one that was read.
std::vector<ImportFix> other_table_fixes(const std::vector<std::string>& tables, std::string_view read = {});

ImportWarning joined_accents_warning(std::string_view column);

// The bytes that a compressed file of that size may grow to.
std::uint64_t expansion_limit(std::uint64_t file_bytes, const ImportOptions& options);
[[noreturn]] void refuse_expansion(const std::string& file, std::uint64_t max_expansion);

// `last` is the name of the column that came last, if it may be a nested field.
void require_few_columns(std::size_t columns, const std::string& file, std::string_view last = {});

}  // namespace clscope
