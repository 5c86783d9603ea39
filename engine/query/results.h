// The values that queries return: answers, bounds, histograms and what each operator did.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "engine/table/value.h"

namespace clscope {

using Row = std::vector<Value>;

struct ResultColumn {
  std::string name;
  Type type = Type::Integer;
  bool aggregate = false;  // holds an aggregate, as opposed to a group key or a row's own value
  std::string unit;        // where it is a column's values, or an aggregate of them in the same unit
};

// One step of a query, as the Explain view shows it.
struct OperatorProfile {
  std::string name;     // "select", "aggregate", "finish"
  std::string detail;   // the columns or the work
  std::string routine;  // its program in the cache; empty for a step on the host
  std::uint64_t rows_in = 0;
  std::uint64_t sure_rows = 0;
  std::uint64_t maybe_rows = 0;    // left undecided; 0 in an exact run
  std::uint64_t refined_rows = 0;  // needed more than the leading bits; 0 in a run for bounds
  std::uint64_t bytes_read = 0;
  double milliseconds = 0;
};

constexpr std::size_t kManyGroups = 100'000;

// What the leading bits guarantee. `low` and `high` have a row for every candidate group, before
// HAVING and LIMIT, with NULL where no bound exists; they are empty for a query without aggregates. Of more
// than kManyGroups, those that ORDER BY and LIMIT surely drop are left out.
struct Bounds {
  int bits = 0;
  int full_bits = 0;  // the width from which the bounds are the exact answer
  std::uint64_t table_rows = 0;
  std::uint64_t sure_rows = 0;
  std::uint64_t candidate_rows = 0;  // sure and maybe
  std::vector<ResultColumn> columns;
  std::vector<Row> low;
  std::vector<Row> high;
  std::vector<OperatorProfile> operators;
  double milliseconds = 0;   // from the query to these bounds, builds and uploads aside
  std::uint64_t groups = 0;  // all candidates, with a row or not
};

// Some rows of an answer. Several threads may read them at once.
class RowBlock {
 public:
  virtual ~RowBlock() = default;
  virtual std::size_t size() const = 0;
  // A row's values last until `visit` returns.
  virtual void for_each(std::size_t first, std::size_t count,
                        const std::function<void(std::span<const Value>)>& visit) const = 0;
};

class ResultRows;

// The exact answer. Its rows are read with QueryEngine::fetch, so a large one is never held whole.
struct Answer {
  std::vector<ResultColumn> columns;
  std::uint64_t row_count = 0;
  bool aggregated = false;
  std::uint64_t table_rows = 0;
  std::uint64_t matching_rows = 0;  // that passed the WHERE
  std::vector<OperatorProfile> operators;
  double milliseconds = 0;  // from the query to this answer, builds and uploads aside
  std::shared_ptr<ResultRows> rows;
  // Set if DuckDB answered: what kept the device from it. The counts of table and matching rows are then 0.
  std::optional<std::string> why_duckdb;
};

// The least and the greatest of some values of a column.
using ValueSpan = std::pair<Value, Value>;

struct Bin {
  Value low;   // the least value that falls into it
  Value high;  // the greatest, or if it is `open`, the least of the next bin
  bool open = false;
  std::uint64_t sure = 0;
  std::uint64_t candidates = 0;  // sure and maybe; equals `sure` when exact
};

// Round bins that fit the step of the column's values or the calendar. A text column has one for each of its
// commonest values.
struct Histogram {
  std::string column;
  Type type = Type::Integer;
  std::string unit;
  std::vector<Bin> bins;
  bool log = false;                 // the bins are equal in their ratio rather than their width
  std::string width;                // as BinChoice takes it
  std::vector<std::string> widths;  // others that suit

  // Each is there if any row of the table can fall into it.
  std::optional<Bin> nulls;
  std::optional<Bin> not_finite;    // NaN and the infinities
  std::optional<Bin> not_positive;  // beside logarithmic bins
  std::optional<Bin> outside;       // any other value
};

// Exact counts over a grid of two columns, whose own bins stay empty.
struct Density {
  Histogram x;
  Histogram y;
  std::vector<std::uint64_t> counts;  // [y * x.bins.size() + x]
};

}  // namespace clscope
