// What the Query page asks of the engine, and the values that come back.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/query/query_engine.h"
#include "ui/panels/query/charts/chart_choice.h"
#include "ui/panels/query/sql/column_range.h"

namespace clscope {

constexpr int kMostBits = 32;
constexpr std::size_t kMostShownBytes = 2048;  // of a text in a result

// The page's tabs, in their order. Only the one in front costs the device anything.
enum class QueryView : std::uint8_t { Chart, Linked, Convergence, Explain, Import };

// No span for all of a column's values.
struct DensityZoom {
  std::optional<ValueSpan> x;
  std::optional<ValueSpan> y;
};

struct Question {
  std::string sql;
  int bits = kDefaultBits;
  bool exact = true;  // go on from the bounds to the answer
  bool trace = false;
  QueryView view = QueryView::Chart;
  ChartChoice chart;
  std::map<std::string, std::vector<std::string>> linked;  // by table
  // By table and column; no span for all of its values. A column without an entry is shown past its outliers.
  std::map<std::pair<std::string, std::string>, std::optional<ValueSpan>> zooms;
  std::optional<DensityZoom> density_zoom;  // none to fit the map to the matching rows
};

// The query that a table is first shown with.
inline std::string counting_query(const std::string& table) {
  return "SELECT count(*) FROM " + sql_name(table);
}

// Bounds with no more groups than can be shown.
struct Estimate {
  Bounds bounds;
  std::uint64_t groups = 0;
};

// The first rows of an answer. `answer.rows` is empty: the rest stay with the worker.
struct Excerpt {
  Answer answer;
  std::vector<Row> rows;
};

struct ColumnHistogram {
  Histogram histogram;
  std::optional<Histogram> background;  // the rows that would match but for this column's range
  bool has_nulls = false;               // anywhere in the column
  bool exact = false;
  bool zoomed = false;
  std::uint64_t outside = 0;         // matching rows beyond the zoom; known once it is exact
  std::optional<ValueSpan> bulk;     // where outliers leave nearly all rows in a small part of the column
  std::optional<ColumnRange> range;  // that the query gives this column
};

// What the chart or the linked histograms need beyond the result.
struct Pictures {
  ChosenChart chart;
  std::optional<ColumnHistogram> histogram;
  std::optional<Density> density;
  bool density_zoomed = false;
  std::optional<Excerpt> matching;
  std::vector<ColumnHistogram> linked;
  std::string problem;  // why there is none
};

// A column whose outliers make the bounds wide, and how many bits would reach past them.
struct BitsAdvice {
  std::string column;
  int bits = 0;
};

// Every part belongs to `sql`; a part that has not arrived is null.
struct Findings {
  std::string sql;
  std::shared_ptr<const ResultShape> shape;
  std::shared_ptr<const Estimate> estimate;
  std::shared_ptr<const Excerpt> result;
  std::shared_ptr<const Pictures> pictures;
  std::optional<BitsAdvice> advice;
};

}  // namespace clscope
