// The [NAME=]FILE arguments of a query, gathered into tables.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace clscope::cli {

struct TableArgument {
  std::string name;
  std::vector<std::filesystem::path> files;
  std::optional<std::string> part;  // which table of a capture
};

// Files that are given the same NAME make one table, and so do the matches of a quoted pattern.
// A capture gives each of its tables under its own name; with a NAME, as NAME, NAME_calls and so on.
// Throws UsageError where two tables would have one name, or standard input would be read twice.
std::vector<TableArgument> table_arguments(const std::vector<std::string>& arguments);

// A table for a file, a folder or a pattern that a query names in quotes, under that very name.
TableArgument table_of_file(const std::string& name);

}  // namespace clscope::cli
