#include "engine/query/duckdb/handover.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/job/stopwatch.h"
#include "engine/query/bind/description.h"
#include "engine/query/bind/names.h"
#include "engine/query/duckdb/filters.h"
#include "engine/query/duckdb/table_files.h"
#include "engine/query/scalar/text.h"
#include "engine/text/ascii.h"

namespace clscope::query::duckdb {
namespace {

// A struct's name is wanted for the sake of its fields too.
bool is_wanted(const std::string& column, const std::optional<std::vector<std::string>>& names) {
  return !names || std::ranges::any_of(*names, [&](const std::string& name) {
    return same_name(name, column) || same_name(name.substr(0, name.find('.')), column);
  });
}

bool is_integer(const std::string& type) { return type.ends_with("INT") || type.ends_with("INTEGER"); }

bool clscope_reads_alike(const std::string& type) {
  return is_integer(type) || (type.starts_with("DECIMAL(") && type.ends_with(')')) ||
         is_one_of(type, {"FLOAT", "DOUBLE", "BOOLEAN", "DATE", "TIMESTAMP", "TIMESTAMP_NS", "VARCHAR"});
}

// clscope takes blanks off a name, and each of the two has its own way to number those that repeat.
bool clscope_names_alike(const std::vector<std::string>& names) {
  std::set<std::string> seen;
  return std::ranges::all_of(names, [&](const std::string& name) {
    const std::string plain = query::lower_case(name);
    seen.insert(plain);
    return trimmed(name) == name &&
           !(plain.ends_with("_1") && seen.contains(plain.substr(0, plain.size() - 2)));
  });
}

std::string widened(const std::string& value, const std::string& type) {
  if (is_integer(type)) return value + "::HUGEINT";
  return type.starts_with("DECIMAL") ? fmt::format("{}::DECIMAL(38{}", value, type.substr(type.find(',')))
                                     : value;
}

}  // namespace

bool Handover::declare_from_file(Process& process, const Wanted& wanted) {
  if (!parquet_file) return false;
  source_ = fmt::format("read_parquet({})", text_expression(parquet_file->string()));
  std::vector<std::vector<std::string>> described;
  try {
    described = process.rows("FROM (DESCRIBE FROM " + source_ + ")");
  } catch (const Refusal&) {
    return false;  // clscope's own reader says what is wrong with it
  }
  for (const std::vector<std::string>& row : described) {
    const std::string& name = all_names_.emplace_back(row.at(0));
    if (is_wanted(name, wanted)) columns_.push_back({name, name, row.at(1), row.at(1) == "VARCHAR"});
  }
  return clscope_names_alike(all_names_) &&
         std::ranges::all_of(columns_, clscope_reads_alike, &SharedColumn::type);
}

void Handover::declare_from_memory(Process& process, const Wanted& wanted, const Lender& lender) {
  table_ = lender.load(*named_, wanted);
  all_names_ = all_column_names(*table_);
  columns_.clear();
  std::set<std::string> taken;
  std::string fields = "present BOOLEAN";
  for (std::size_t i = 0; i < table_->columns.size(); ++i) {
    const Column& column = table_->columns[i];
    if (!is_wanted(column.name, wanted)) continue;
    const bool is_new = taken.insert(lower_case(column.name)).second;
    fields += fmt::format(", c{} {}", columns_.size(), sql_type(column));
    columns_.push_back({column.name, is_new ? column.name : fmt::format("{}:{}", column.name, i),
                        sql_type(column), column.composed});
    indexes_.push_back(i);
  }
  source_ = fmt::format("clscope.t{}", number_);
  process.run(fmt::format("CREATE SCHEMA IF NOT EXISTS clscope; CREATE TABLE {} ({});", source_, fields));
}

void Handover::declare(Process& process, const std::vector<std::string>& names, const Lender& lender) {
  const Wanted wanted = std::ranges::any_of(references, &Reference::needs_every_column) ? Wanted() : names;
  if (!declare_from_file(process, wanted)) declare_from_memory(process, wanted, lender);
}

void Handover::make_views(Process& process, bool wide) const {
  std::vector<std::string> outputs;
  for (const SharedColumn& column : columns_) {
    std::string value = table_ ? fmt::format("c{}", outputs.size()) : quoted_name(column.name);
    if (!table_ && column.composed) value = fmt::format("nfc_normalize({})", value);
    outputs.push_back(
        fmt::format("{} AS {}", wide ? widened(value, column.type) : value, quoted_name(column.own_name)));
  }
  if (outputs.empty()) outputs.emplace_back("NULL");
  const std::string select = table_of(fmt::format("SELECT {} FROM {}", fmt::join(outputs, ", "), source_));
  std::set<std::string> views;
  for (const Reference& reference : references) views.insert(view_statement(reference.name, select));
  process.run(fmt::to_string(fmt::join(views, "")));
}

OperatorProfile Handover::fill(Process& process, const syntax::Tokens* tokens, const Lender& lender,
                               const Progress& progress) const {
  std::vector<std::string> names;
  for (const SharedColumn& column : columns_) names.push_back(column.name);
  OperatorProfile profile{.name = table_ ? "hand over" : "parquet",
                          .detail = fmt::format("{}: {}", named_->name, fmt::join(names, ", "))};
  if (!table_) return profile;
  const Stopwatch stopwatch;
  const auto rows = tokens != nullptr ? needed_rows(*named_, references, *tokens, lender) : std::nullopt;
  profile.rows_in = table_->rows;
  profile.sure_rows = rows ? rows->size() : table_->rows;
  insert_rows(process, source_, *table_, indexes_, rows, progress);
  profile.milliseconds = stopwatch.milliseconds();
  return profile;
}

}  // namespace clscope::query::duckdb
