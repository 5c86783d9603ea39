// Counts the Query page's histograms on the worker thread, keeps the exact ones, and finds where outliers
// end.
#pragma once

#include <deque>

#include "ui/panels/query/state/findings.h"

namespace clscope {

// What the histograms of one step share.
struct Counting {
  QueryEngine& engine;
  std::string table;
  const Progress& progress;
};

class HistogramSource {
 public:
  struct Wanted {
    std::string sql;
    std::string column;
    std::optional<ValueSpan> zoom;
    bool operator==(const Wanted&) const = default;
  };

  // With bounds from `bits`, or exact without them. `reuse` takes an exact one that is kept instead.
  std::vector<ColumnHistogram> histograms(const Counting& counting, const std::vector<Wanted>& wanted,
                                          std::optional<int> bits, bool reuse);

  // A histogram of the whole table, over the span that holds nearly all of a column's values. Nothing unless
  // outliers make that a small part of the column's range.
  const std::optional<Histogram>& bulk(const Counting& counting, const std::string& column);

  // The span that the rows of `sql` take up, outliers aside. Nothing if that is most of the column's range.
  std::optional<ValueSpan> span_of_rows(const Counting& counting, const std::string& sql,
                                        const std::string& column);

  // How many leading bits of a column it takes to narrow its range to `span`.
  int bits_above(const Counting& counting, const std::string& column, const ValueSpan& span);

 private:
  std::vector<ColumnHistogram> count(const Counting& counting, const std::vector<Wanted>& wanted,
                                     std::optional<int> bits, bool reuse);
  Histogram exact(const Counting& counting, const Wanted& wanted);
  std::optional<Histogram> past_outliers(const Counting& counting, const std::string& sql,
                                         const std::string& column);

  std::deque<std::pair<Wanted, Histogram>> exact_;
  std::map<std::pair<std::string, std::string>, std::optional<Histogram>> bulks_;  // by table and column
};

// Null where no table is loaded or the query names none.
TablePtr table_named(const QueryEngine& engine, const std::string& name);

ValueSpan span_of(const Histogram& histogram);

}  // namespace clscope
