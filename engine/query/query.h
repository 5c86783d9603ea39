// A SELECT statement as a value: parsed once, cheap to copy, and the source of others that differ in a
// clause.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/table/value.h"

namespace clscope {

namespace syntax {
struct Select;
}

// Some values of a column. One that is read from a query has doubles, booleans and texts, as the literals
// were written; a date is its text.
struct ColumnRange {
  struct End {
    Value value;
    bool open = false;
  };
  std::optional<End> low;
  std::optional<End> high;
  std::vector<Value> among;  // in place of the ends
  bool values = true;
  bool nulls = false;
};

// An engine keeps the plan of a Query that it has run, so running it or a copy again skips parsing and
// planning. A derived query keeps the rest of the text as it was typed. One that the device cannot read has
// no parts but its order, and otherwise derives itself.
class Query {
 public:
  // Any text will do: its fault is thrown, as a SqlError, by whatever runs it.
  Query(std::string sql = {});                         // NOLINT(google-explicit-constructor)
  Query(const char* sql) : Query(std::string(sql)) {}  // NOLINT(google-explicit-constructor)

  const std::string& sql() const;
  bool empty() const { return sql().empty(); }
  bool operator==(const Query& other) const { return sql() == other.sql(); }

  // Throws the fault.
  const syntax::Select& select() const;

  // Of a column of the first table. Nothing if no condition is a plain range of it.
  std::optional<ColumnRange> range_of(const std::string& column) const;
  // With `range` in place of the column's own; nothing removes that.
  Query with_range(const std::string& column, const std::optional<ColumnRange>& range) const;
  // Only the rows for which an output, which has this name and no aggregate, has that value.
  Query with_value(std::size_t output, const std::string& name, const Value& value) const;
  Query without_conditions() const;
  std::string condition() const;  // the WHERE, without the word
  bool differs_only_in_rows(const Query& other) const;

  struct Order {
    std::size_t output = 0;
    bool descending = false;
  };
  // The output that ORDER BY starts with, whether by its position, its alias or its expression.
  std::optional<Order> order() const;
  Query ordered_by(Order order) const;

  bool has_groups() const;
  // The number of rows that pass FROM and WHERE.
  Query counting() const;
  // A column of the first table and its count, for the `count` values that most of those rows have.
  Query commonest(const std::string& column, std::size_t count) const;

  // Every name that may stand for a column. Nothing if a * stands for all of them, or if only DuckDB can
  // tell.
  std::optional<std::vector<std::string>> column_names() const;
  // Every quoted text that may stand for a table, as in FROM 'trips.csv'.
  std::vector<std::string> file_names() const;

 private:
  struct Parsed;
  std::shared_ptr<const Parsed> parsed_;
};

// A name or a value as SQL spells it, quoted where needed.
std::string sql_name(std::string_view name);
std::string sql_literal(const Value& value);

}  // namespace clscope
