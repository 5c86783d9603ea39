#include "engine/query/query_engine.h"

#include <fmt/format.h>

#include <algorithm>
#include <list>

#include "engine/job/stopwatch.h"
#include "engine/query/parse/recent_parses.h"
#include "engine/query/run/aggregation.h"
#include "engine/query/run/distributions.h"
#include "engine/query/run/result_rows.h"
#include "engine/query/scalar/text.h"

namespace clscope {
namespace {

using query::BoundQuery;
using query::Expr;
using query::QueryRun;

constexpr int kMostBits = 128;
constexpr double kWatchedMilliseconds = 250;  // a step of refine() that takes less is not worth another
constexpr int kRefineSteps = 3;

// Wall time, less what the executor spent on builds and uploads.
class QueryClock {
 public:
  explicit QueryClock(const query::Executor& executor)
      : executor_(executor), setup_(executor.setup_milliseconds()) {}
  double milliseconds() const {
    return std::max(stopwatch_.milliseconds() - (executor_.setup_milliseconds() - setup_), 0.0);
  }

 private:
  const query::Executor& executor_;
  double setup_;
  Stopwatch stopwatch_;
};

std::optional<int> checked_bits(std::optional<int> bits) {
  if (bits && (*bits < 1 || *bits > kMostBits)) {
    throw Error(fmt::format("an approximation has from 1 to {} bits, not {}", kMostBits, *bits));
  }
  return bits;
}

// The columns of the root table in `expressions`, in the order of their first use.
std::vector<const Column*> root_columns(const BoundQuery& query,
                                        std::initializer_list<std::span<const Expr>> lists) {
  std::vector<const Column*> columns;
  const auto note = [&](const query::Expression& used) {
    const Column* column = &query.column_of(used);
    if (used.table == query.root && std::ranges::find(columns, column) == columns.end())
      columns.push_back(column);
  };
  for (const auto expressions : lists) {
    for (Expr expression : expressions) for_each_column(*expression, note);
  }
  return columns;
}

std::vector<std::string> names_of(const std::vector<const Column*>& columns) {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const Column* column : columns) names.push_back(column->name);
  return names;
}

// A query without groups has bounds on its number of rows alone.
void bound_rows(QueryRun& run, Bounds& bounds) {
  BoundQuery counting = run.query;
  counting.outputs.clear();
  QueryRun count(run.executor, counting, run.bits, run.progress);
  count.traces = run.traces;
  bound_groups(count, bounds);
  bounds.low.clear();
  bounds.high.clear();
  run.operators = std::move(count.operators);
}

}  // namespace

struct QueryEngine::State {
  query::Executor executor;
  std::vector<NamedTable> tables;
  syntax::RecentParses parses;
  int last_bits = kDefaultBits;

  BoundQuery bind(const syntax::Select& select) {
    return query::bind(select, {tables, [this](const TablePtr& table, int column) {
                                  return executor.lookups().duplicate(table, column);
                                }});
  }

  BoundQuery bind(const std::string& sql) {
    BoundQuery query = bind(parses.parse(sql));
    if (query.outputs.empty()) throw SqlError("this query selects no columns", 0);
    return query;
  }

  Answer answer(const BoundQuery& query, const QueryClock& clock, bool traces, const Progress& progress) {
    QueryRun run(executor, query, std::nullopt, progress);
    run.approximation_bits = last_bits;
    run.traces = traces;
    Answer answer{.columns = query.columns, .aggregated = query.grouped, .table_rows = run.table->rows};
    answer.rows = query.grouped
                      ? std::make_shared<ResultRows>(answer_groups(run, answer), query.outputs.size())
                      : std::make_shared<ResultRows>(run, answer);
    answer.operators = std::move(run.operators);
    answer.milliseconds = clock.milliseconds();
    return answer;
  }
};

QueryEngine::QueryEngine(ProgramCache& cache) : state_(new State{query::Executor(cache)}) {}
QueryEngine::~QueryEngine() = default;

void QueryEngine::use_devices(std::vector<std::shared_ptr<Context>> contexts) {
  state_->executor.use_devices(std::move(contexts));
}
const QuerySettings& QueryEngine::settings() const { return state_->executor.settings(); }
void QueryEngine::set_settings(const QuerySettings& settings) { state_->executor.set_settings(settings); }
const std::vector<NamedTable>& QueryEngine::tables() const { return state_->tables; }
void QueryEngine::warm(const Progress& progress) { state_->executor.warm(progress); }

void QueryEngine::add_table(const std::string& name, TablePtr table) {
  if (!table) throw Error("there is no table to add as " + name);
  const auto known = std::ranges::find(state_->tables, name, &NamedTable::name);
  if (known == state_->tables.end()) return state_->tables.push_back({name, std::move(table)});
  state_->executor.forget(*known->table);
  known->table = std::move(table);
}

void QueryEngine::remove_table(const std::string& name) {
  const auto known = std::ranges::find(state_->tables, name, &NamedTable::name);
  if (known == state_->tables.end()) return;
  state_->executor.forget(*known->table);
  state_->tables.erase(known);
}

void QueryEngine::upload(const Progress& progress) {
  // The first table is the likeliest to be scanned, so it is the last to be pushed out.
  for (auto named = state_->tables.rbegin(); named != state_->tables.rend(); ++named)
    state_->executor.upload(named->table, progress);
}

MemoryUse QueryEngine::memory_use() const {
  MemoryUse use;
  for (const NamedTable& named : state_->tables) {
    use.table_bytes += named.table->plane_bytes();
    use.dictionary_bytes += named.table->dictionary_bytes();
  }
  state_->executor.add_memory_use(use);
  return use;
}

Bounds QueryEngine::bounds(const std::string& sql, int bits, const Progress& progress) {
  const QueryClock clock(state_->executor);
  const BoundQuery query = state_->bind(sql);
  QueryRun run(state_->executor, query, checked_bits(bits), progress);
  run.traces = true;
  state_->last_bits = bits;
  Bounds bounds{.bits = bits, .full_bits = 1, .table_rows = run.table->rows, .columns = query.columns};
  for (const Column* column : root_columns(query, {query.conditions, query.aggregates})) {
    bounds.full_bits = std::max(bounds.full_bits, column->bits());
  }
  if (query.grouped) {
    bound_groups(run, bounds);
  } else {
    bound_rows(run, bounds);
  }
  bounds.operators = std::move(run.operators);
  bounds.milliseconds = clock.milliseconds();
  return bounds;
}

Answer QueryEngine::answer(const std::string& sql, const Progress& progress) {
  const QueryClock clock(state_->executor);
  return state_->answer(state_->bind(sql), clock, true, progress);
}

Answer QueryEngine::refine(const std::string& sql, int bits,
                           const std::function<void(const Bounds&)>& on_bounds, const Progress& progress) {
  for (int step = 0; step < kRefineSteps; ++step) {
    const Bounds found = bounds(sql, bits + 4 * step, progress);
    on_bounds(found);
    if (found.milliseconds < kWatchedMilliseconds || found.bits + 4 >= found.full_bits) break;
  }
  state_->last_bits = bits;
  return answer(sql, progress);
}

std::vector<Row> QueryEngine::fetch(const Answer& answer, std::uint64_t first, std::uint64_t count,
                                    const Progress& progress) {
  if (first >= answer.row_count || !answer.rows) return {};
  return answer.rows->fetch(state_->executor, first, std::min(count, answer.row_count - first), progress);
}

void QueryEngine::for_each_row(const Answer& answer, std::uint64_t first, std::uint64_t count,
                               const std::function<void(std::span<const Value>)>& visit,
                               const Progress& progress) {
  if (first >= answer.row_count || !answer.rows) return;
  answer.rows->for_each(state_->executor, first, std::min(count, answer.row_count - first), visit, progress);
}

Answer QueryEngine::matching_rows(const std::string& sql, const Progress& progress) {
  const QueryClock clock(state_->executor);
  const BoundQuery written = state_->bind(sql);
  BoundQuery query{written.pool, written.tables, written.root, written.joins, written.conditions};
  for (const Column& column : query.root_table().columns) {
    query.outputs.push_back(query.column(query.root, static_cast<int>(query.outputs.size())));
    query.columns.push_back({column.name, column.type});
  }
  return state_->answer(query, clock, false, progress);
}

std::vector<Histogram> QueryEngine::histograms(const std::string& table,
                                               const std::vector<HistogramRequest>& requests,
                                               std::optional<int> bits, const Progress& progress) {
  std::list<BoundQuery> queries;
  std::map<std::string_view, QueryRun> runs;  // by their condition
  std::vector<query::FilteredColumn> columns;
  for (const auto& [column, where] : requests) {
    if (!runs.contains(where)) {
      syntax::Select select{.from = {{.name = table}}};
      if (!where.empty()) select.where = syntax::parse_expression(where);
      runs.try_emplace(where, state_->executor, queries.emplace_back(state_->bind(select)),
                       checked_bits(bits), progress);
    }
    QueryRun& run = runs.at(where);
    columns.push_back({&run, run.query.column_named(column)});
  }
  return histograms_of(columns);
}

Histogram QueryEngine::histogram_of_query(const std::string& sql, const std::string& column,
                                          std::optional<int> bits, const Progress& progress) {
  const BoundQuery query = state_->bind(sql);
  QueryRun run(state_->executor, query, checked_bits(bits), progress);
  return query::histograms_of(std::array{query::FilteredColumn{&run, query.column_named(column)}}).front();
}

Histogram QueryEngine::histogram_within(const std::string& sql, const std::string& column, const Value& low,
                                        const Value& high, std::optional<int> bits,
                                        const Progress& progress) {
  const BoundQuery query = state_->bind(sql);
  QueryRun run(state_->executor, query, checked_bits(bits), progress);
  return histogram_between(run, query.column_named(column), low, high);
}

Density QueryEngine::density(const std::string& sql, const std::string& x, const std::string& y,
                             const Progress& progress) {
  return density_within(sql, x, y, std::nullopt, std::nullopt, progress);
}

Density QueryEngine::density_within(const std::string& sql, const std::string& x, const std::string& y,
                                    const std::optional<ValueSpan>& x_span,
                                    const std::optional<ValueSpan>& y_span, const Progress& progress) {
  const BoundQuery query = state_->bind(sql);
  QueryRun run(state_->executor, query, std::nullopt, progress);
  return density_of(run, query.column_named(x), query.column_named(y), x_span, y_span);
}

QueryEngine::Outline QueryEngine::outline(const std::string& sql) const {
  const BoundQuery query = state_->bind(sql);
  return {query.tables[query.root].name, names_of(root_columns(query, {query.conditions})),
          names_of(root_columns(query, {query.keys, query.aggregates, query.outputs}))};
}

}  // namespace clscope
