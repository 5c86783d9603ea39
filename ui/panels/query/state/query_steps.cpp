#include "ui/panels/query/state/query_steps.h"

#include <algorithm>

#include "ui/panels/query/sql/clauses.h"
#include "ui/panels/query/sql/column_range.h"

namespace clscope {
namespace {

constexpr std::size_t kMostGroups = 2000;
constexpr std::size_t kMostCells = 60'000;  // of an excerpt
constexpr std::size_t kMostRows = 20'000;
constexpr std::size_t kMostHistograms = 64;
constexpr double kSlowMilliseconds = 250;
constexpr int kStepBits = 6;

TablePtr table_named(const QueryEngine& engine, const std::string& name) {
  const std::vector<NamedTable>& tables = engine.tables();
  const auto found = std::ranges::find(tables, name, &NamedTable::name);
  if (found != tables.end()) return found->table;
  return name.empty() || tables.empty() ? nullptr : tables.front().table;
}

ResultShape shape_of(const QueryEngine& engine, const std::string& sql, const Bounds& bounds) {
  ResultShape shape{engine.outline(sql), bounds.columns};
  if (const TablePtr table = table_named(engine, shape.outline.table)) {
    for (const Column& column : table->columns) shape.table_columns.push_back({column.name, column.type});
  }
  const bool aggregated = std::ranges::any_of(bounds.columns, &ResultColumn::aggregate);
  shape.one_row = (aggregated || shape.table_columns.empty()) && !split_clauses(sql).grouped;
  shape.rows = aggregated ? bounds.low.size() : bounds.candidate_rows;
  return shape;
}

Excerpt excerpt_of(QueryEngine& engine, const Answer& answer, std::size_t most_rows,
                   const Progress& progress) {
  const std::size_t fit =
      std::max<std::size_t>(1, kMostCells / std::max<std::size_t>(1, answer.columns.size()));
  Excerpt excerpt{answer, engine.fetch(answer, 0, std::min({fit, most_rows, answer.row_count}), progress)};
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
  Bounds bounds = [&] {
    const ScopedSetting tracing(engine, &QuerySettings::trace, question.trace && !brushing);
    return engine.bounds(question.sql, question.bits, progress);
  }();
  Findings findings{question.sql, std::make_shared<ResultShape>(shape_of(engine, question.sql, bounds))};
  findings.estimate = std::make_shared<Estimate>(estimate_of(std::move(bounds), kMostGroups));
  findings.pictures = std::make_shared<Pictures>(
      pictures(engine, question, *findings.shape, question.bits, brushing, progress));
  return findings;
}

Findings QuerySteps::skim(QueryEngine& engine, const Question& question,
                          std::shared_ptr<const ResultShape> shape, const Progress& progress) {
  Bounds bounds = engine.bounds(split_clauses(question.sql).counting_text(), question.bits, progress);
  bounds.columns = shape->columns;
  bounds.low.clear();
  bounds.high.clear();
  auto drawn = std::make_shared<Pictures>(pictures(engine, question, *shape, question.bits, true, progress));
  return {question.sql, std::move(shape), std::make_shared<Estimate>(Estimate{std::move(bounds)}), nullptr,
          std::move(drawn)};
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

Pictures QuerySteps::pictures(QueryEngine& engine, const Question& question, const ResultShape& shape,
                              std::optional<int> bits, bool reuse, const Progress& progress) {
  Pictures pictures{choose_chart(question.chart, shape)};
  const ChartChoice& choice = pictures.chart.choice;
  const std::string& sql = question.sql;
  const std::string& table = shape.outline.table;
  const auto wish = [&](const std::string& rows, const std::string& column) {
    const auto zoom = question.zooms.find({table, column});
    return Wanted{rows, column, zoom == question.zooms.end() ? std::nullopt : std::optional(zoom->second)};
  };
  try {
    if (question.view == QueryView::Linked && question.linked.contains(table)) {
      std::vector<Wanted> wanted;
      for (const std::string& column : question.linked.at(table)) {
        wanted.push_back(wish(with_range(sql, column, ""), column));
      }
      pictures.linked = histograms(engine, table, wanted, bits, reuse, progress);
    }
    if (question.view != QueryView::Chart || !pictures.chart.of_table || choice.x.empty()) return pictures;
    if (choice.kind == ChartKind::Histogram) {
      pictures.histogram = histograms(engine, table, {wish(sql, choice.x)}, bits, false, progress).front();
      if (const std::string wider = with_range(sql, choice.x, ""); wider != sql) {
        pictures.histogram->background =
            histograms(engine, table, {wish(wider, choice.x)}, std::nullopt, true, progress)
                .front()
                .histogram;
      }
    } else if (!bits && choice.kind == ChartKind::Density) {
      pictures.density = engine.density(sql, choice.x, choice.y, progress);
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

std::vector<ColumnHistogram> QuerySteps::histograms(QueryEngine& engine, const std::string& table,
                                                    const std::vector<Wanted>& wanted,
                                                    std::optional<int> bits, bool reuse,
                                                    const Progress& progress) {
  std::vector<ColumnHistogram> found(wanted.size());
  std::vector<std::size_t> counted;
  std::vector<std::size_t> batched;
  std::vector<HistogramRequest> requests;
  const TablePtr data = table_named(engine, table);
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const auto& [sql, column, zoom] = wanted[i];
    const auto own = std::ranges::find(data->columns, column, &Column::name);
    found[i] = {.has_nulls = !zoom && own != data->columns.end() && own->nulls > 0,
                .exact = !bits,
                .zoomed = zoom.has_value()};
    const auto kept = std::ranges::find(exact_histograms_, wanted[i], &std::pair<Wanted, Histogram>::first);
    if ((reuse || !bits) && kept != exact_histograms_.end()) {
      found[i].histogram = kept->second;
      found[i].exact = true;
      continue;
    }
    counted.push_back(i);
    if (zoom) {
      found[i].histogram = engine.histogram_within(sql, column, zoom->first, zoom->second, bits, progress);
    } else if (has_plain_from(sql)) {
      requests.push_back({column, split_clauses(sql).where()});
      batched.push_back(i);
    } else {
      found[i].histogram = engine.histogram_of_query(sql, column, bits, progress);
    }
  }
  std::vector<Histogram> batch = engine.histograms(table, requests, bits, progress);
  for (std::size_t i = 0; i < batched.size(); ++i) found[batched[i]].histogram = std::move(batch[i]);
  if (bits) return found;
  for (const std::size_t i : counted) exact_histograms_.emplace_back(wanted[i], found[i].histogram);
  while (exact_histograms_.size() > kMostHistograms) exact_histograms_.pop_front();
  return found;
}

}  // namespace clscope
