// A query with its names looked up and its types settled.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "engine/query/bind/expression_pool.h"
#include "engine/query/parse/syntax.h"
#include "engine/query/query_engine.h"

namespace clscope::query {

struct BoundTable {
  std::string name;   // as it was added
  std::string alias;  // empty if the query gives none
  TablePtr table;
  bool also_t = false;
};

// Each row of the root finds at most one row of `table`: the one whose key equals `probe`.
struct Join {
  int table = 0;
  int key = 0;  // a column without duplicates
  Expr probe = nullptr;
  Int128 key_factor = 1;  // turns the key's ordinals into the probe's
  bool left = false;
  Expr condition = nullptr;  // what else a left join's ON asks for
};

struct SortKey {
  Expr value = nullptr;
  bool descending = false;
  bool nulls_first = false;
};

struct BoundQuery {
  std::shared_ptr<ExpressionPool> pool = std::make_shared<ExpressionPool>();
  std::vector<BoundTable> tables;
  int root = 0;             // the table that is scanned
  std::vector<Join> joins;  // each probe uses only the root and earlier joins
  std::vector<Expr> conditions;

  // If grouped, `outputs`, `having` and `order` are over Slots rather than Columns.
  bool grouped = false;
  std::vector<Expr> keys;
  std::vector<Expr> aggregates;
  Expr having = nullptr;
  bool distinct = false;  // among the groups' output rows

  std::vector<ResultColumn> columns;
  std::vector<Expr> outputs;
  std::vector<SortKey> order;
  std::uint64_t offset = 0;
  std::optional<std::uint64_t> limit;
  bool holds_results = false;  // of subqueries, as constants

  const Table& root_table() const { return *tables[root].table; }
  const Column& column_of(const Expression& column) const {
    return tables[column.table].table->columns[column.index];
  }
  bool is_root_column(const Expression& value) const { return value.op == Op::Column && value.table == root; }

  Expr column(int table, int index) const;
  // Of the root; throws SqlError if there is none.
  Expr column_named(const std::string& name) const;
};

// What binding needs to know of the loaded tables.
struct Catalog {
  std::span<const NamedTable> tables;
  // A value that the column holds twice; NULL if there is none.
  std::function<Value(const TablePtr& table, int column)> duplicate;
  // The first rows, at most two, of a subquery's exact answer.
  std::function<std::vector<Row>(const BoundQuery& subquery)> first_rows;
};

// The tables that it names must be loaded.
BoundQuery bind(const syntax::Select& select, const Catalog& catalog);

}  // namespace clscope::query
