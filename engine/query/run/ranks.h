// Finds the value of a given rank in a column by histograms of ever less significant planes.
#pragma once

#include "engine/query/run/query_run.h"

namespace clscope::query {

// `count` planes of a column from its plane `first` on, at most kBinBits, and its present plane.
BinPlanes bin_planes(const Column& column, int first, int count);

class Ranks {
 public:
  // Among the values of a root column in the rows that pass the filter.
  Ranks(QueryRun& run, int column) : run_(run), column_(column) {}

  Value at(std::uint64_t rank);

 private:
  const std::vector<std::uint64_t>& counts_under(UInt128 prefix, int bits);

  QueryRun& run_;
  int column_;
  std::map<std::pair<UInt128, int>, std::vector<std::uint64_t>> counts_;
};

}  // namespace clscope::query
