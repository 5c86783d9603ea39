#include "app/cli/table_arguments.h"

#include <fmt/core.h>
#include <glob.h>

#include <algorithm>
#include <map>

#include "app/cli/command.h"
#include "engine/capture/views/sheets.h"
#include "engine/import/import.h"
#include "engine/text/ascii.h"

namespace clscope::cli {
namespace {

bool exists(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

// What matches nothing stays as it is, for the importer to report.
std::vector<std::filesystem::path> expand(const std::string& pattern) {
  if (exists(pattern)) return {pattern};
  glob_t found{};
  std::vector<std::filesystem::path> files{pattern};
  if (glob(pattern.c_str(), GLOB_TILDE, nullptr, &found) == 0) {
    files.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  }
  globfree(&found);
  return files;
}

// A path such as year=2020/trips.csv is a file, not a name and a file.
std::size_t name_length(const std::string& argument) {
  const std::size_t equals = argument.find('=');
  return equals == std::string::npos || argument.find('/') < equals || exists(argument) ? 0 : equals;
}

}  // namespace

TableArgument table_of_file(const std::string& name) { return {name, expand(name)}; }

std::vector<TableArgument> table_arguments(const std::vector<std::string>& arguments) {
  struct Seen {
    std::size_t index;
    bool named;
  };
  std::vector<TableArgument> tables;
  std::map<std::string, Seen> seen;
  const auto add = [&](const TableArgument& table, bool named) {
    const auto [place, is_new] = seen.try_emplace(lower_case(table.name), Seen{tables.size(), named});
    if (is_new) return tables.push_back(table);
    if (!named || !place->second.named) {
      throw UsageError(fmt::format(
          "two tables would be called {}; write NAME=FILE, with the same NAME to read them as one",
          table.name));
    }
    std::ranges::copy(table.files, std::back_inserter(tables[place->second.index].files));
  };
  int standard_inputs = 0;
  for (const std::string& argument : arguments) {
    const std::size_t length = name_length(argument);
    const std::string path = length == 0 ? argument : argument.substr(length + 1);
    if (path.empty()) throw UsageError(fmt::format("\"{}\" names no file", argument));
    if (path == "-" && ++standard_inputs > 1) throw UsageError("standard input can be read only once");
    const std::vector<std::filesystem::path> files = expand(path);
    const std::string name = argument.substr(0, length);
    if (!capture::is_capture(files.front())) {
      add({length == 0 ? table_name_of(files.front()) : name, files}, length > 0);
      continue;
    }
    for (const std::string_view part : capture::kSheetNames) {
      const bool is_first = part == capture::kSheetNames.front();
      add({length == 0 ? std::string(part)
           : is_first  ? name
                       : fmt::format("{}_{}", name, part),
           files, std::string(part)},
          length > 0);
    }
  }
  return tables;
}

}  // namespace clscope::cli
