#include "engine/query/bind/names.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/query/bind/nearest_name.h"
#include "engine/query/scalar/text.h"

namespace clscope::query {
namespace {

constexpr std::size_t kMostListedTables = 12;

bool holds_text(const Column& column, const std::string& text) {
  if (!column.dictionary) return false;
  const std::size_t code = column.dictionary->lower_bound(text);
  return code < column.dictionary->size() && (*column.dictionary)[code] == text;
}

bool is_file_of(const NamedTable& table, const std::string& name) {
  if (table.origin.files.size() != 1) return false;
  const std::string own = table.origin.files.front().lexically_normal();
  const std::string wanted = std::filesystem::path(name).lexically_normal();
  return own == wanted || own.ends_with('/' + wanted);
}

}  // namespace

const NamedTable* find_table(std::span<const NamedTable> tables, const std::string& name) {
  auto found = std::ranges::find(tables, name, &NamedTable::name);
  if (found == tables.end())
    found =
        std::ranges::find_if(tables, [&](const NamedTable& table) { return same_name(table.name, name); });
  if (found == tables.end() && same_name(name, "t")) found = tables.begin();
  const auto by_file = [&](const NamedTable& table) { return is_file_of(table, name); };
  if (found == tables.end() && std::ranges::count_if(tables, by_file) == 1)
    found = std::ranges::find_if(tables, by_file);
  return found == tables.end() ? nullptr : &*found;
}

const NamedTable& table_named(std::span<const NamedTable> tables, const std::string& name,
                              std::size_t offset) {
  if (const NamedTable* found = find_table(tables, name)) return *found;
  std::vector<std::string> names;
  for (const NamedTable& table : tables) names.push_back(table.name);
  std::string hint = names.empty() ? "; load a file first" : suggestion(name, names);
  if (hint.empty() && name.find_first_of("./") != std::string::npos) {
    hint = "; here a query reaches a file only if it is open, as exactly one table";
  } else if (hint.empty() && names.size() <= kMostListedTables) {
    std::ranges::transform(names, names.begin(), sql_name);
    hint = fmt::format("; {} {}", names.size() == 1 ? "the only one is" : "the tables are",
                       fmt::join(names, ", "));
  }
  throw MissingTable(fmt::format("there is no table {}{}", sql_name(name), hint), offset);
}

std::optional<int> find_column(const Table& table, const std::string& name) {
  for (const bool same_case : {true, false}) {
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      const std::string& known = table.columns[i].name;
      if (same_case ? known == name : same_name(known, name)) return static_cast<int>(i);
    }
  }
  return std::nullopt;
}

std::vector<std::string> all_column_names(const Table& table) {
  std::vector<std::string> names;
  for (const Column& column : table.columns) names.push_back(column.name);
  std::ranges::copy(table.unread_columns, std::back_inserter(names));
  return names;
}

std::string missing_column(const std::string& name, std::span<const TablePtr> tables,
                           std::vector<std::string> other_names) {
  for (const TablePtr& table : tables) {
    for (const Column& column : table->columns) {
      if (!holds_text(column, name)) continue;
      return fmt::format("there is no column {}; to mean that value of {}, put it in single quotes",
                         sql_name(name), sql_name(column.name));
    }
    std::ranges::copy(all_column_names(*table), std::back_inserter(other_names));
  }
  return fmt::format("there is no column {}{}", sql_name(name), suggestion(name, other_names));
}

}  // namespace clscope::query
