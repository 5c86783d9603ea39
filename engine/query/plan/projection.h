// Plans the values of single rows, for results without aggregates.
#pragma once

#include "engine/query/plan/column_codes.h"

namespace clscope::query {

// Where one expression lies among the 64-bit outputs of a row.
struct Output {
  int low = 0;
  int high = -1;     // if its code has more than 64 bits
  int present = -1;  // if it can be NULL
  Coding coding;

  // Nothing for NULL.
  std::optional<UInt128> code(const std::uint64_t* row) const {
    if (present >= 0 && row[present] == 0) return std::nullopt;
    return (high >= 0 ? UInt128{row[high]} << 64 : 0) | row[low];
  }
};

struct Projection {
  RowProgram program;
  std::vector<Output> outputs;
};

Projection plan_projection(const BoundQuery& query, const Planner& planner,
                           std::span<const Expr> expressions);

}  // namespace clscope::query
