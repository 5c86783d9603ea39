#include "ui/panels/query/state/query_steps.h"

#include <algorithm>

#include "ui/panels/query/charts/bin_axis.h"
#include "ui/panels/query/state/result_table.h"

namespace clscope {
namespace {

constexpr std::size_t kMostGroups = 2000;
constexpr std::size_t kMostCells = 60'000;  // of an excerpt
constexpr std::size_t kMostRows = 20'000;

ResultShape shape_of(const QueryEngine& engine, const Query& query, const Bounds& bounds) {
  ResultShape shape{engine.outline(query), bounds.columns};
  const auto table = std::ranges::find(engine.tables(), shape.outline.table, &NamedTable::name);
  if (table != engine.tables().end()) {
    for (const Column& column : table->table->columns)
      shape.table_columns.push_back({column.name, column.type});
  }
  const bool aggregated = std::ranges::any_of(bounds.columns, &ResultColumn::aggregate);
  shape.one_row =
      (aggregated || (shape.table_columns.empty() && bounds.table_rows == 1)) && !query.has_groups();
  shape.rows = aggregated ? bounds.groups : bounds.candidate_rows;
  if (const auto order = query.order(); order && aggregated && !shape.one_row)
    shape.sorted_by = order->output;
  return shape;
}

Excerpt excerpt_of(QueryEngine& engine, const Answer& answer, std::size_t most_rows,
                   const Progress& progress) {
  const std::size_t fit =
      std::max<std::size_t>(1, kMostCells / std::max<std::size_t>(1, answer.columns.size()));
  Excerpt excerpt{answer,
                  rows_to_show(engine, answer, 0, std::min({fit, most_rows, answer.row_count}), progress)};
  excerpt.answer.rows.reset();
  return excerpt;
}

}  // namespace

ScopedSetting::ScopedSetting(QueryEngine& engine, bool QuerySettings::*setting, bool on)
    : engine_(engine), before_(engine.settings()), on_(on) {
  if (!on_) return;
  QuerySettings settings = before_;
  settings.*setting = true;
  engine_.set_settings(settings);
}

ScopedSetting::~ScopedSetting() {
  if (on_) engine_.set_settings(before_);
}

std::vector<Row> rows_to_show(QueryEngine& engine, const Answer& answer, std::uint64_t first,
                              std::uint64_t count, const Progress& progress) {
  std::vector<Row> rows;
  const auto keep = [&](std::span<const Value> cells) {
    Row& row = rows.emplace_back();
    for (const Value& cell : cells) {
      const auto* text = std::get_if<std::string>(&cell);
      row.push_back(text != nullptr ? text->substr(0, kMostShownBytes) : cell);
    }
  };
  engine.for_each_row(answer, first, count, keep, progress);
  return rows;
}

Findings QuerySteps::estimate(QueryEngine& engine, const Question& question, bool brushing,
                              const Progress& progress) {
  if (!brushing) unbrushed_ = question.query;
  Bounds bounds;
  try {
    const ScopedSetting tracing(engine, &QuerySettings::trace, question.trace && !brushing);
    bounds = engine.bounds(question.query, question.bits, progress, kMostGroups);
  } catch (const SqlError& error) {
    return answer_without_bounds(engine, question, error, progress);
  }
  Findings findings{question.query, std::make_shared<ResultShape>(shape_of(engine, question.query, bounds))};
  findings.estimate = std::make_shared<Bounds>(std::move(bounds));
  findings.pictures = std::make_shared<Pictures>(
      pictures(engine, question, *findings.shape, question.bits, brushing, progress));
  return findings;
}

// If the query has a mistake, the engine says so here.
Findings QuerySteps::answer_without_bounds(QueryEngine& engine, const Question& question,
                                           const SqlError& obstacle, const Progress& progress) {
  result_ = matching_ = std::nullopt;
  const Answer& answer = rows(engine, question.query, RowSource::Result, progress);
  Findings findings{.query = question.query,
                    .shape = std::make_shared<ResultShape>(shape_of_result(answer)),
                    .result = std::make_shared<Excerpt>(excerpt_of(engine, answer, kMostRows, progress)),
                    .why_no_bounds = answer.why_duckdb.value_or(obstacle.what())};
  findings.pictures =
      std::make_shared<Pictures>(pictures(engine, question, *findings.shape, std::nullopt, false, progress));
  return findings;
}

Findings QuerySteps::estimate_count(QueryEngine& engine, const Question& question,
                                    std::shared_ptr<const ResultShape> shape, const Progress& progress) {
  Bounds bounds = engine.bounds(question.query.counting(), question.bits, progress);
  bounds.columns = shape->columns;
  bounds.low.clear();
  bounds.high.clear();
  bounds.groups = 0;
  auto drawn = std::make_shared<Pictures>(pictures(engine, question, *shape, question.bits, true, progress));
  return {.query = question.query,
          .shape = std::move(shape),
          .estimate = std::make_shared<Bounds>(std::move(bounds)),
          .pictures = std::move(drawn),
          .only_counted = true};
}

Excerpt QuerySteps::finish(QueryEngine& engine, const Question& question, const Bounds& first,
                           const std::function<void(const Bounds&)>& on_step, const Progress& progress) {
  query_ = question.query;
  result_ = matching_ = std::nullopt;
  result_ = engine.refine(query_, first, on_step, progress);
  return excerpt_of(engine, *result_, kMostRows, progress);
}

const Answer& QuerySteps::rows(QueryEngine& engine, const Query& query, RowSource source,
                               const Progress& progress) {
  if (std::exchange(query_, query) != query) result_ = matching_ = std::nullopt;
  std::optional<Answer>& kept = source == RowSource::Result ? result_ : matching_;
  if (!kept)
    kept =
        source == RowSource::Result ? engine.answer(query, progress) : engine.matching_rows(query, progress);
  return *kept;
}

void QuerySteps::forget() { *this = {}; }

BinChoice QuerySteps::bins_for(QueryEngine& engine, const Question& question, const std::string& table,
                               const std::string& column, const Progress& progress) const {
  const auto chosen = question.bins.find({table, column});
  BinChoice choice = chosen != question.bins.end() ? chosen->second : BinChoice{};
  const Query& typed = unbrushed_.empty() ? question.query : unbrushed_;
  choice.among = typed.with_range(column, std::nullopt);
  const std::optional<ColumnRange> range = typed.range_of(column);
  if (!range || chosen != question.bins.end()) return choice;
  // Someone who asks for the outliers, or for a rare text, wants to see them.
  if (BinAxis(engine.empty_histogram({question.query, column, choice}, progress)).reaches(*range))
    return choice;
  return {.whole = true, .among = typed};
}

// Each is of the whole query, in front of the rows that only its own column's range leaves out.
std::vector<ColumnHistogram> QuerySteps::histograms(QueryEngine& engine, const Question& question,
                                                    const std::string& table,
                                                    const std::vector<std::string>& columns,
                                                    std::optional<int> bits, bool reuse,
                                                    const Progress& progress) {
  std::vector<HistogramRequest> wanted;
  wanted.reserve(columns.size());
  for (const std::string& column : columns)
    wanted.push_back({question.query, column, bins_for(engine, question, table, column, progress)});
  std::vector<ColumnHistogram> found = histograms_.histograms(engine, wanted, bits, reuse, progress);
  for (std::size_t i = 0; i < found.size(); ++i) {
    const auto& [query, column, bins] = wanted[i];
    found[i].range = query.range_of(column);
    found[i].spans_outliers = bins.whole && engine.empty_histogram({query, column}, progress).outside;
    if (!found[i].range) continue;
    const HistogramRequest wider{query.with_range(column, std::nullopt), column, bins};
    found[i].background =
        histograms_.histograms(engine, {wider}, found.size() > 1 ? bits : std::nullopt, true, progress)
            .front()
            .histogram;
  }
  return found;
}

void QuerySteps::draw(QueryEngine& engine, const Question& question, const std::string& table,
                      std::optional<int> bits, Pictures& pictures, const Progress& progress) {
  const ChartChoice& choice = pictures.chart.choice;
  const Query& query = question.query;
  if (choice.kind == ChartKind::Histogram) {
    pictures.histogram = histograms(engine, question, table, {choice.x}, bits, false, progress).front();
  } else if (!bits && choice.kind == ChartKind::Density) {
    const auto [x, y] = question.density_zoom
                            ? *question.density_zoom
                            : DensityZoom{histograms_.fitted(engine, query, choice.x, progress),
                                          histograms_.fitted(engine, query, choice.y, progress)};
    pictures.density = engine.density({query, choice.x, x}, choice.y, y, progress);
  } else if (!bits) {
    pictures.matching =
        excerpt_of(engine, rows(engine, query, RowSource::Matching, progress), kMostRows, progress);
  }
}

Pictures QuerySteps::pictures(QueryEngine& engine, const Question& question, const ResultShape& shape,
                              std::optional<int> bits, bool reuse, const Progress& progress) {
  Pictures pictures{choose_chart(question.chart, shape)};
  const ChartChoice& choice = pictures.chart.choice;
  const Query& query = question.query;
  const std::string& table = shape.outline.table;
  try {
    if (question.view == QueryView::Linked && question.linked.contains(table))
      pictures.linked = histograms(engine, question, table, question.linked.at(table), bits, reuse, progress);
    if (question.view != QueryView::Chart || !pictures.chart.of_table || choice.x.empty()) return pictures;
    if (shape.stands_alone) {
      const ResultTable rows_of_result(engine, rows(engine, query, RowSource::Result, progress),
                                       {choice.x, choice.y}, progress);
      Question own = question;
      own.query = ResultTable::query();
      // Steps of their own, since these keep histograms by the query's text.
      QuerySteps().draw(engine, own, table, std::nullopt, pictures, progress);
    } else {
      draw(engine, question, table, bits, pictures, progress);
    }
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    pictures.problem = error.what();
  }
  return pictures;
}

}  // namespace clscope
