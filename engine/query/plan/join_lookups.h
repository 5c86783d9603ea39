// The look-up tables behind a join: the joined table's columns row by row, and the index of its key.
#pragma once

#include "engine/query/plan/lookups.h"

namespace clscope::query {

// Finds the row of a key. Keys count in steps of the column's codes.
struct KeyIndex {
  enum class Kind : std::uint8_t {
    Identity,  // the code is the row
    Dense,     // `rows` holds the row + 1 of each code, or 0
    Sorted,    // `rows->second` holds the codes with their top bit flipped, in order; `rows` their rows + 1
  };
  Kind kind = Kind::Identity;
  LookupPtr rows;
};

// Each row's code; if there are NULLs, `second` is 1 for the rows with a value.
LookupPtr packed_column(LookupCache& cache, const TablePtr& table, int column);
KeyIndex key_index(LookupCache& cache, const TablePtr& table, int column);
// NULL if the column is a unique key.
Value duplicate_key(LookupCache& cache, const TablePtr& table, int column);

}  // namespace clscope::query
