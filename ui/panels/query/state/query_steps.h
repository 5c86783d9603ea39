// The Query page's work on the worker thread, one function for each step from SQL to what is shown.
#pragma once

#include <optional>
#include <string>

#include "ui/panels/query/state/histogram_source.h"

namespace clscope {

enum class RowSource : std::uint8_t { Result, Matching };

// Only the worker thread calls it, so answers, which hold device memory, never reach the GUI thread.
class QuerySteps {
 public:
  // The bounds, and the pictures from as many bits. A `brushing` step reuses exact histograms. For a query
  // that has no bounds, its answer at once.
  Findings estimate(QueryEngine& engine, const Question& question, bool brushing, const Progress& progress);

  // As a brushing estimate(), but it bounds only the count of rows, for a query too slow to follow a drag.
  Findings estimate_count(QueryEngine& engine, const Question& question,
                          std::shared_ptr<const ResultShape> shape, const Progress& progress);

  // The exact answer; a slow one reports tighter bounds on the way.
  Excerpt finish(QueryEngine& engine, const Question& question, const Bounds& first,
                 const std::function<void(const Bounds&)>& on_step, const Progress& progress);

  Pictures pictures(QueryEngine& engine, const Question& question, const ResultShape& shape,
                    std::optional<int> bits, bool reuse, const Progress& progress);

  // The answer whose rows a grid shows, kept for the next call.
  const Answer& rows(QueryEngine& engine, const Query& query, RowSource source, const Progress& progress);

  // After the tables or the devices change.
  void forget();

 private:
  Findings answer_without_bounds(QueryEngine& engine, const Question& question, const SqlError& obstacle,
                                 const Progress& progress);
  // Adds the chart that is drawn from a table's rows.
  void draw(QueryEngine& engine, const Question& question, const std::string& table, std::optional<int> bits,
            Pictures& pictures, const Progress& progress);
  BinChoice bins_for(QueryEngine& engine, const Question& question, const std::string& table,
                     const std::string& column, const Progress& progress) const;
  std::vector<ColumnHistogram> histograms(QueryEngine& engine, const Question& question,
                                          const std::string& table, const std::vector<std::string>& columns,
                                          std::optional<int> bits, bool reuse, const Progress& progress);

  Query query_;  // of the two answers
  std::optional<Answer> result_;
  std::optional<Answer> matching_;
  Query unbrushed_;  // which decides the axes, so that they hold still under the pointer
  HistogramSource histograms_;
};

// As QueryEngine::fetch, with long texts cut to more than a cell or a tooltip shows.
std::vector<Row> rows_to_show(QueryEngine& engine, const Answer& answer, std::uint64_t first,
                              std::uint64_t count, const Progress& progress);

// Turns one of the engine's switches on for as long as it lives.
class ScopedSetting {
 public:
  ScopedSetting(QueryEngine& engine, bool QuerySettings::*setting, bool on);
  ~ScopedSetting();
  ScopedSetting(const ScopedSetting&) = delete;
  ScopedSetting& operator=(const ScopedSetting&) = delete;

 private:
  QueryEngine& engine_;
  QuerySettings before_;
  bool on_;
};

}  // namespace clscope
