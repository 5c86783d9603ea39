// Counts the Query page's histograms on the worker thread, and keeps the exact ones.
#pragma once

#include <deque>

#include "ui/panels/query/state/findings.h"

namespace clscope {

class HistogramSource {
 public:
  // With bounds from `bits`, or exact without them. `reuse` takes an exact one that is kept instead.
  std::vector<ColumnHistogram> histograms(QueryEngine& engine, const std::vector<HistogramRequest>& wanted,
                                          std::optional<int> bits, bool reuse, const Progress& progress);

  // Bins over just the values that the query's rows have, outliers aside.
  BinChoice fitted(QueryEngine& engine, const Query& query, const std::string& column,
                   const Progress& progress);

 private:
  std::deque<std::pair<HistogramRequest, Histogram>> exact_;
};

}  // namespace clscope
