// The rows of an answer: held on the host, or found and projected on the device when they are asked for.
#pragma once

#include "engine/query/run/query_run.h"

namespace clscope {

class ResultRows {
 public:
  // `values` holds row after row.
  ResultRows(std::vector<Value> values, std::size_t width);
  explicit ResultRows(std::unique_ptr<RowBlock> rows) : first_rows_(std::move(rows)) {}

  // Finds the rows of a query without groups and sets the answer's counts. Its first rows are projected now.
  ResultRows(query::QueryRun& run, Answer& answer);

  // The rows must exist. `visit` gets a block, and the first and the number of its rows that are wanted.
  using BlockVisitor = std::function<void(const RowBlock&, std::size_t first, std::size_t count)>;
  void for_each_block(query::Executor& executor, std::uint64_t first, std::uint64_t count,
                      const BlockVisitor& visit, const Progress& progress);

 private:
  std::unique_ptr<RowBlock> project(query::QueryRun& run, std::uint64_t first, std::uint64_t count) const;
  std::uint64_t rows_to_project(std::uint64_t first, std::uint64_t wanted) const;

  std::unique_ptr<RowBlock> first_rows_;  // all, for a query with groups
  std::unique_ptr<RowBlock> ahead_;       // until its last row has been read
  std::uint64_t ahead_first_ = 0;
  std::uint64_t row_count_ = 0;

  query::BoundQuery query_;
  // The numbers of the matching rows in the result's order; for a large table that is not sorted, none,
  // and instead the count of matches before each chunk.
  std::vector<std::uint64_t> rows_;
  std::vector<std::uint64_t> chunk_starts_;
};

}  // namespace clscope
