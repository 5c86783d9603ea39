// Finds tables and columns by the names that a query gives them, and says what is missing.
#pragma once

#include <span>

#include "engine/query/query_engine.h"

namespace clscope::query {

// By its name, in the same case or else in any; as t; or by its file's path, or the end of that.
const NamedTable* find_table(std::span<const NamedTable> tables, const std::string& name);
// The same, but throws MissingTable.
const NamedTable& table_named(std::span<const NamedTable> tables, const std::string& name,
                              std::size_t offset);

// A name in the same case wins over one that differs in case.
std::optional<int> find_column(const Table& table, const std::string& name);
// Read or not.
std::vector<std::string> all_column_names(const Table& table);

// "there is no column ...", with a hint if one fits; `other_names` may be meant too.
std::string missing_column(const std::string& name, std::span<const TablePtr> tables,
                           std::vector<std::string> other_names = {});

}  // namespace clscope::query
