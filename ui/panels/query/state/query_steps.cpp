#include "ui/panels/query/state/query_steps.h"

#include <algorithm>

#include "ui/panels/query/charts/bin_axis.h"
#include "ui/panels/query/sql/clauses.h"
#include "ui/panels/query/sql/sorting_output.h"

namespace clscope {
namespace {

constexpr std::size_t kMostGroups = 2000;
constexpr std::size_t kMostCells = 60'000;  // of an excerpt
constexpr std::size_t kMostRows = 20'000;
constexpr double kSlowMilliseconds = 250;
constexpr int kStepBits = 6;

ResultShape shape_of(const QueryEngine& engine, const std::string& sql, const QueryEngine::Outline& outline,
                     const Bounds& bounds) {
  ResultShape shape{outline, bounds.columns};
  if (const TablePtr table = table_named(engine, shape.outline.table)) {
    for (const Column& column : table->columns) shape.table_columns.push_back({column.name, column.type});
  }
  const bool aggregated = std::ranges::any_of(bounds.columns, &ResultColumn::aggregate);
  shape.one_row = (aggregated || shape.table_columns.empty()) && !split_clauses(sql).grouped;
  shape.rows = aggregated ? bounds.low.size() : bounds.candidate_rows;
  if (aggregated && !shape.one_row) shape.sorted_by = sorting_output(sql);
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

Estimate estimate_of(Bounds bounds, std::size_t most_groups) {
  const std::size_t groups = bounds.low.size();
  for (std::vector<Row>* rows : {&bounds.low, &bounds.high}) {
    rows->resize(std::min(rows->size(), most_groups));
    rows->shrink_to_fit();
  }
  return {std::move(bounds), groups};
}

Findings QuerySteps::glance(QueryEngine& engine, const Question& question, bool brushing,
                            const Progress& progress) {
  const QueryEngine::Outline outline = engine.outline(question.sql);
  const Counting counting{engine, outline.table, progress};
  if (!brushing) unbrushed_sql_ = question.sql;
  const int bits = brushing ? brushing_bits(counting, question, outline) : question.bits;
  Bounds bounds = [&] {
    const ScopedSetting tracing(engine, &QuerySettings::trace, question.trace && !brushing);
    return engine.bounds(question.sql, bits, progress);
  }();
  Findings findings{question.sql,
                    std::make_shared<ResultShape>(shape_of(engine, question.sql, outline, bounds))};
  if (!brushing) findings.advice = advise(counting, outline, bounds);
  findings.estimate = std::make_shared<Estimate>(estimate_of(std::move(bounds), kMostGroups));
  findings.pictures =
      std::make_shared<Pictures>(pictures(engine, question, *findings.shape, bits, brushing, progress));
  return findings;
}

Findings QuerySteps::skim(QueryEngine& engine, const Question& question,
                          std::shared_ptr<const ResultShape> shape, const Progress& progress) {
  const int bits = brushing_bits({engine, shape->outline.table, progress}, question, shape->outline);
  Bounds bounds = engine.bounds(split_clauses(question.sql).counting_text(), bits, progress);
  bounds.columns = shape->columns;
  bounds.low.clear();
  bounds.high.clear();
  auto drawn = std::make_shared<Pictures>(pictures(engine, question, *shape, bits, true, progress));
  return {question.sql, std::move(shape), std::make_shared<Estimate>(Estimate{std::move(bounds)}), nullptr,
          std::move(drawn)};
}

int QuerySteps::brushing_bits(const Counting& counting, const Question& question,
                              const QueryEngine::Outline& outline) {
  std::vector<std::string> columns = outline.filter_columns;
  if (question.view == QueryView::Chart) {
    columns.push_back(question.chart.x);
  } else if (const auto linked = question.linked.find(outline.table); linked != question.linked.end()) {
    columns.insert(columns.end(), linked->second.begin(), linked->second.end());
  }
  int further = 0;
  for (const std::string& column : columns) {
    if (const auto zoom = zoom_of(counting, question, column))
      further = std::max(further, histograms_.bits_above(counting, column, *zoom));
  }
  return question.bits + further;
}

std::optional<BitsAdvice> QuerySteps::advise(const Counting& counting, const QueryEngine::Outline& outline,
                                             const Bounds& bounds) {
  if (bounds.candidate_rows - bounds.sure_rows <= bounds.table_rows / 4) return std::nullopt;
  std::optional<BitsAdvice> advice;
  for (const std::string& column : outline.filter_columns) {
    const std::optional<Histogram>& bulk = histograms_.bulk(counting, column);
    if (!bulk) continue;
    const int bits =
        std::min(kMostBits, kDefaultBits + histograms_.bits_above(counting, column, span_of(*bulk)));
    if (bits > (advice ? advice->bits : bounds.bits)) advice = {column, bits};
  }
  return advice;
}

Excerpt QuerySteps::finish(QueryEngine& engine, const Question& question, const Bounds& first,
                           const std::function<void(Estimate)>& on_step, const Progress& progress) {
  sql_ = question.sql;
  result_ = matching_ = std::nullopt;
  // A step costs about as much as the answer, so it is taken only where many rows are still undecided.
  const bool loose = first.candidate_rows - first.sure_rows > first.candidate_rows / 20;
  if (first.milliseconds > kSlowMilliseconds && loose && first.bits + kStepBits < first.full_bits) {
    const auto report = [&](const Bounds& bounds) { on_step(estimate_of(bounds, kMostGroups)); };
    result_ = engine.refine(question.sql, first.bits + kStepBits, report, progress);
  } else {
    result_ = engine.answer(question.sql, progress);
  }
  return excerpt_of(engine, *result_, kMostRows, progress);
}

const Answer& QuerySteps::rows(QueryEngine& engine, const std::string& sql, RowSource source,
                               const Progress& progress) {
  if (std::exchange(sql_, sql) != sql) result_ = matching_ = std::nullopt;
  std::optional<Answer>& kept = source == RowSource::Result ? result_ : matching_;
  if (!kept)
    kept = source == RowSource::Result ? engine.answer(sql, progress) : engine.matching_rows(sql, progress);
  return *kept;
}

void QuerySteps::forget() { *this = {}; }

std::optional<ValueSpan> QuerySteps::zoom_of(const Counting& counting, const Question& question,
                                             const std::string& column) {
  if (const auto chosen = question.zooms.find({counting.table, column}); chosen != question.zooms.end())
    return chosen->second;
  const std::optional<Histogram>& bulk = histograms_.bulk(counting, column);
  if (!bulk) return std::nullopt;
  // Someone who asks for the outliers wants to see them.
  const std::optional<ColumnRange> range = range_in(unbrushed_sql_, column);
  if (range && !BinAxis(*bulk, false).reaches(*range)) return std::nullopt;
  return span_of(*bulk);
}

std::vector<ColumnHistogram> QuerySteps::histograms(const Counting& counting, const Question& question,
                                                    const std::vector<HistogramSource::Wanted>& wanted,
                                                    std::optional<int> bits, bool reuse) {
  std::vector<ColumnHistogram> found = histograms_.histograms(counting, wanted, bits, reuse);
  for (ColumnHistogram& one : found) {
    one.range = range_in(question.sql, one.histogram.column);
    if (const auto& bulk = histograms_.bulk(counting, one.histogram.column)) one.bulk = span_of(*bulk);
  }
  return found;
}

void QuerySteps::add_density(const Counting& counting, const Question& question, Pictures& pictures) {
  const ChartChoice& choice = pictures.chart.choice;
  const auto [x, y] = question.density_zoom
                          ? *question.density_zoom
                          : DensityZoom{histograms_.span_of_rows(counting, question.sql, choice.x),
                                        histograms_.span_of_rows(counting, question.sql, choice.y)};
  pictures.density =
      counting.engine.density_within(question.sql, choice.x, choice.y, x, y, counting.progress);
  pictures.density_zoomed = x || y;
}

Pictures QuerySteps::pictures(QueryEngine& engine, const Question& question, const ResultShape& shape,
                              std::optional<int> bits, bool reuse, const Progress& progress) {
  Pictures pictures{choose_chart(question.chart, shape)};
  const ChartChoice& choice = pictures.chart.choice;
  const std::string& sql = question.sql;
  const Counting counting{engine, shape.outline.table, progress};
  try {
    if (question.view == QueryView::Linked && question.linked.contains(counting.table)) {
      std::vector<HistogramSource::Wanted> wanted;
      for (const std::string& column : question.linked.at(counting.table)) {
        wanted.push_back({with_range(sql, column, ""), column, zoom_of(counting, question, column)});
      }
      pictures.linked = histograms(counting, question, wanted, bits, reuse);
    }
    if (question.view != QueryView::Chart || !pictures.chart.of_table || choice.x.empty()) return pictures;
    if (choice.kind == ChartKind::Histogram) {
      const std::optional<ValueSpan> zoom = zoom_of(counting, question, choice.x);
      pictures.histogram = histograms(counting, question, {{sql, choice.x, zoom}}, bits, false).front();
      if (const std::string wider = with_range(sql, choice.x, ""); wider != sql) {
        pictures.histogram->background =
            histograms_.histograms(counting, {{wider, choice.x, zoom}}, std::nullopt, true).front().histogram;
      }
    } else if (!bits && choice.kind == ChartKind::Density) {
      add_density(counting, question, pictures);
    } else if (!bits) {
      pictures.matching =
          excerpt_of(engine, rows(engine, sql, RowSource::Matching, progress), kMostRows, progress);
    }
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    pictures.problem = error.what();
  }
  return pictures;
}

}  // namespace clscope
