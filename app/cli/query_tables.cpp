#include "app/cli/query_tables.h"

#include <algorithm>
#include <utility>

#include "app/cli/terminal.h"
#include "engine/capture/capture.h"
#include "engine/import/import.h"

namespace clscope::cli {

QueryTables::QueryTables(QueryEngine& engine, const std::vector<std::string>& arguments, const Query& query,
                         ImportOptions options)
    : engine_(engine), options_(std::move(options)), has_settings_(options_ != ImportOptions{}) {
  std::vector<TableArgument> tables = table_arguments(arguments);
  for (const std::string& name : query.file_names()) {
    const auto is_this = [&](const TableArgument& table) { return table.name == name; };
    if (name != "t" && std::ranges::none_of(tables, is_this)) tables.push_back(table_of_file(name));
  }
  options_.ignores_unknown_columns = tables.size() > 1;
  for (const TableArgument& table : tables) add(table);
}

QueryTables::~QueryTables() {
  while (!engine_.tables().empty()) engine_.remove_table(std::string(engine_.tables().back().name));
}

void QueryTables::add(const TableArgument& table) {
  std::ranges::copy(table.files, std::back_inserter(files_));
  // A file that is not there is reported even if the query does not name it.
  const auto is_missing = [](const std::filesystem::path& file) {
    std::error_code ignored;
    return file != "-" && !std::filesystem::exists(file, ignored);
  };
  engine_.add_table(table.name, std::ranges::any_of(table.files, is_missing) ? read(table, {}, {}) : nullptr,
                    {table.files, [this] { return !has_settings_; },
                     [this, table](const auto& columns, const Progress& progress) {
                       return read(table, columns, progress);
                     }});
}

TablePtr QueryTables::read(const TableArgument& table, const std::optional<std::vector<std::string>>& columns,
                           const Progress& progress) {
  const double start = clock_.milliseconds();
  ImportOptions options = options_;
  options.only_columns = columns;
  if (table.part) {
    const std::scoped_lock lock(mutex_);
    capture_ = capture::read_capture(table.files.front(), progress);
    options.table = table.part;
  }
  const ImportedTable imported = import_table(table.files, options, progress);
  const std::scoped_lock lock(mutex_);
  for (const ImportWarning& warning : imported.report.warnings) {
    if (warned_.emplace(table.name, warning.message).second) warn(warning.text_with_flags());
  }
  const double end = clock_.milliseconds();
  milliseconds_ += end - std::max(start, std::exchange(counted_until_, end));
  return imported.table;
}

}  // namespace clscope::cli
