// What the Query page asks of the engine, and the values that come back.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/query/query_engine.h"
#include "ui/panels/query/charts/chart_choice.h"

namespace clscope {

constexpr int kMostBits = 32;
constexpr std::size_t kMostShownBytes = 2048;  // of a text in a result

// The page's tabs, in their order. Only the one in front costs the device anything.
enum class QueryView : std::uint8_t { Chart, Linked, Convergence, Explain, Import };

struct DensityZoom {
  BinChoice x;
  BinChoice y;
};

struct Question {
  Query query;
  int bits = kDefaultBits;
  bool exact = true;  // go on from the bounds to the answer
  bool trace = false;
  QueryView view = QueryView::Chart;
  ChartChoice chart;
  std::map<std::string, std::vector<std::string>> linked;         // by table
  std::map<std::pair<std::string, std::string>, BinChoice> bins;  // by table and column
  std::optional<DensityZoom> density_zoom;                        // none to fit the map to the matching rows
};

// The query that a table is first shown with.
inline std::string counting_query(const std::string& table) {
  return "SELECT count(*) FROM " + sql_name(table);
}

// The first rows of an answer. `answer.rows` is empty: the rest stay with the worker.
struct Excerpt {
  Answer answer;
  std::vector<Row> rows;
};

struct ColumnHistogram {
  Histogram histogram;
  std::optional<Histogram> background;  // the rows that would match but for this column's range
  bool exact = false;
  bool spans_outliers = false;       // which automatic bins would leave out
  std::optional<ColumnRange> range;  // that the query gives this column
};

// What the chart or the linked histograms need beyond the result.
struct Pictures {
  ChosenChart chart;
  std::optional<ColumnHistogram> histogram;
  std::optional<Density> density;
  std::optional<Excerpt> matching;
  std::vector<ColumnHistogram> linked;
  std::string problem;  // why there is none
};

// Every part belongs to `query`; a part that has not arrived is null.
struct Findings {
  Query query;
  std::shared_ptr<const ResultShape> shape;
  std::shared_ptr<const Bounds> estimate;
  std::shared_ptr<const Excerpt> result;
  std::shared_ptr<const Pictures> pictures;
  std::string why_no_bounds;  // if the result came without any, as DuckDB's does
  bool only_counted = false;  // the estimate bounds the number of rows, and none of the query's values
};

}  // namespace clscope
