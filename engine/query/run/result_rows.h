// The rows of an answer: held on the host, or found and projected on the device when they are asked for.
#pragma once

#include "engine/query/plan/projection.h"
#include "engine/query/run/query_run.h"

namespace clscope {

class ResultRows {
 public:
  // `values` holds row after row.
  ResultRows(std::vector<Value> values, std::size_t width) : held_(std::move(values)), width_(width) {}

  // Finds the rows of a query without groups and sets the answer's counts. Its first rows are projected now.
  ResultRows(query::QueryRun& run, Answer& answer);

  // The rows must exist.
  std::vector<Row> fetch(query::Executor& executor, std::uint64_t first, std::uint64_t count,
                         const Progress& progress) const;
  void for_each(query::Executor& executor, std::uint64_t first, std::uint64_t count,
                const std::function<void(std::span<const Value>)>& visit, const Progress& progress) const;

 private:
  // Rows as the device gave them. A text is a code here, however long it is.
  struct CodedRows {
    struct Part {
      std::vector<query::Output> outputs;
      std::size_t width = 0;
      std::vector<std::uint64_t> values;  // row after row, in the table's order
    };
    std::vector<Part> parts;
    std::vector<std::size_t> places;  // of each of the result's rows among those

    void put_row(std::size_t row, std::span<Value> cells) const;
  };

  CodedRows project(query::QueryRun& run, std::uint64_t first, std::uint64_t count) const;

  std::vector<Value> held_;  // all rows of a query with groups
  CodedRows first_rows_;
  std::size_t width_;

  query::BoundQuery query_;
  // The numbers of the matching rows in the result's order; for a large table that is not sorted, none,
  // and instead the count of matches before each chunk.
  std::vector<std::uint64_t> rows_;
  std::vector<std::uint64_t> chunk_starts_;
};

}  // namespace clscope
