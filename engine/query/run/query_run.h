// What every way of answering a query starts from: its filter, planned for the active devices.
#pragma once

#include "engine/query/execute/executor.h"

namespace clscope::query {

class QueryRun {
 public:
  // Without `bits`, its passes are exact.
  QueryRun(Executor& executor, const BoundQuery& query, Selection selection, std::optional<int> bits,
           const Progress& progress);

  // A pass with the select's steps alone.
  Pass select_pass() const;
  // A pass whose masks hold just the rows that pass the whole FROM and WHERE.
  Pass filter_pass();

  // Runs a pass, and notes its operators.
  PassResult run(Pass pass);
  void note_host_step(std::string name, std::string detail, std::uint64_t rows_in, std::uint64_t rows_out,
                      double milliseconds);

  Executor& executor;
  const BoundQuery& query;
  const TablePtr& table;
  const std::optional<int> bits;
  const Progress& progress;
  const Planner planner;
  Selection selection;

  // For an exact run that is profiled: the width that counts as the approximation.
  int approximation_bits = kDefaultBits;
  bool traces = false;
  std::vector<OperatorProfile> operators;

 private:
  void note_stage(const std::string& name, const Pass& part, const StageCost& cost, OperatorProfile rows);

  std::optional<RowProgram> mask_program_;
};

}  // namespace clscope::query
