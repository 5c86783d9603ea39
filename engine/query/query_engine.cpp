#include "engine/query/query_engine.h"

#include <fmt/format.h>

#include <algorithm>
#include <list>

#include "engine/job/stopwatch.h"
#include "engine/query/bins/round_bins.h"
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
constexpr int kRefineBits = 6;
constexpr std::size_t kMostPlans = 16;
constexpr std::size_t kMostBinnings = 48;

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

ResultRows::BlockVisitor each_row(const std::function<void(std::span<const Value>)>& visit) {
  return [&visit](const RowBlock& block, std::size_t first, std::size_t count) {
    block.for_each(first, count, visit);
  };
}

// A query without groups has bounds on its number of rows alone.
void bound_rows(QueryRun& run, Bounds& bounds) {
  BoundQuery counting = run.query;
  counting.outputs.clear();
  QueryRun count(run.executor, counting, run.selection, run.bits, run.progress);
  count.traces = run.traces;
  bound_groups(count, bounds, 0);
  bounds.groups = 0;
  run.operators = std::move(count.operators);
}

}  // namespace

struct QueryEngine::State {
  struct Plan {
    Query query;
    BoundQuery bound;
    std::optional<query::Selection> selection;  // from the first run on, since it needs a device
  };
  struct KeptBinning {
    const Column* column = nullptr;
    BinChoice choice;
    std::size_t most_bins = 0;
    std::shared_ptr<query::Binning> binning;
  };

  query::Executor executor;
  std::vector<NamedTable> tables;
  std::list<std::shared_ptr<Plan>> plans;  // the latest first, as are the binnings
  std::list<KeptBinning> binnings;
  int last_bits = kDefaultBits;

  std::shared_ptr<Plan> plan_of(const Query& query) {
    const auto known = std::ranges::find(plans, query, &Plan::query);
    if (known != plans.end()) {
      plans.splice(plans.begin(), plans, known);
      return plans.front();
    }
    const auto duplicate = [this](const TablePtr& table, int column) {
      return executor.lookups().duplicate(table, column);
    };
    BoundQuery bound = query::bind(query.select(), {tables, duplicate});
    if (bound.outputs.empty()) throw SqlError("this query selects no columns", 0);
    if (plans.size() == kMostPlans) plans.pop_back();
    return plans.emplace_front(std::make_shared<Plan>(Plan{query, std::move(bound)}));
  }

  QueryRun run_of(Plan& plan, std::optional<int> bits, const Progress& progress) {
    if (!plan.selection) plan.selection = plan_selection(plan.bound, executor.planner());
    return {executor, plan.bound, *plan.selection, checked_bits(bits), progress};
  }

  std::vector<Value> commonest_texts(const Query& rows, const std::string& column, const Progress& progress) {
    const std::shared_ptr<Plan> plan = plan_of(rows.commonest(column, query::kMostTexts + 1));
    const Answer found = answer(run_of(*plan, std::nullopt, progress), QueryClock(executor), false);
    std::vector<Value> texts;
    const auto keep = [&](std::span<const Value> row) {
      if (!is_null(row[0]) && texts.size() < query::kMostTexts) texts.push_back(row[0]);
    };
    found.rows->for_each_block(executor, 0, found.row_count, each_row(keep), progress);
    return texts;
  }

  std::shared_ptr<query::Binning> binning_of(const BoundQuery& bound, const std::string& name,
                                             BinChoice choice, std::size_t most_bins,
                                             const Progress& progress) {
    const query::BoundTable& root = bound.tables[bound.root];
    const int index = bound.column_named(name)->index;
    const Column& column = root.table->columns[index];
    if (column.type != Type::Text || column.max_code < query::kMostTexts) choice.among.reset();
    const auto known = std::ranges::find_if(binnings, [&](const KeptBinning& kept) {
      return kept.column == &column && kept.choice == choice && kept.most_bins == most_bins;
    });
    if (known != binnings.end()) {
      binnings.splice(binnings.begin(), binnings, known);
      return known->binning;
    }
    Histogram bins{column.name, column.type, column.unit};
    if (column.type == Type::Text) {
      const Query rows = choice.among ? *choice.among : Query("SELECT 1 FROM " + sql_name(root.name));
      for (const Value& text : commonest_texts(rows, column.name, progress))
        bins.bins.push_back({text, text});
    } else {
      bins = query::round_bins(*root.table, index, choice, most_bins);
    }
    if (binnings.size() == kMostBinnings) binnings.pop_back();
    binnings.push_front(
        {&column, choice, most_bins, std::make_shared<query::Binning>(root.table, index, bins)});
    return binnings.front().binning;
  }

  void forget(const Table& table) {
    plans.clear();
    binnings.clear();
    executor.forget(table);
  }

  Answer answer(QueryRun run, const QueryClock& clock, bool traces) const {
    const BoundQuery& query = run.query;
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
  state_->plans.clear();
  const auto known = std::ranges::find(state_->tables, name, &NamedTable::name);
  if (known == state_->tables.end()) return state_->tables.push_back({name, std::move(table)});
  state_->forget(*known->table);
  known->table = std::move(table);
}

void QueryEngine::remove_table(const std::string& name) {
  const auto known = std::ranges::find(state_->tables, name, &NamedTable::name);
  if (known == state_->tables.end()) return;
  state_->forget(*known->table);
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
  for (const auto& kept : state_->binnings) use.packed_bytes += kept.binning->bytes();
  state_->executor.add_memory_use(use);
  return use;
}

Bounds QueryEngine::bounds(const Query& query, int bits, const Progress& progress, std::size_t most_groups) {
  const QueryClock clock(state_->executor);
  const auto plan = state_->plan_of(query);
  const BoundQuery& bound = plan->bound;
  QueryRun run = state_->run_of(*plan, bits, progress);
  run.traces = true;
  state_->last_bits = bits;
  Bounds bounds{.bits = bits, .full_bits = 1, .table_rows = run.table->rows, .columns = bound.columns};
  for (const Column* column : root_columns(bound, {bound.conditions, bound.aggregates})) {
    bounds.full_bits = std::max(bounds.full_bits, column->bits());
  }
  if (bound.grouped) {
    bound_groups(run, bounds, most_groups);
  } else {
    bound_rows(run, bounds);
  }
  bounds.operators = std::move(run.operators);
  bounds.milliseconds = clock.milliseconds();
  return bounds;
}

Answer QueryEngine::answer(const Query& query, const Progress& progress) {
  const QueryClock clock(state_->executor);
  return state_->answer(state_->run_of(*state_->plan_of(query), std::nullopt, progress), clock, true);
}

Answer QueryEngine::refine(const Query& query, const Bounds& first,
                           const std::function<void(const Bounds&)>& on_bounds, const Progress& progress) {
  // A step costs about as much as the answer, so it is taken only where many rows are still undecided.
  const auto worth_a_step = [](const Bounds& last) {
    return last.milliseconds > kWatchedMilliseconds && last.bits + kRefineBits < last.full_bits &&
           last.candidate_rows - last.sure_rows > last.candidate_rows / 20;
  };
  Bounds tighter;
  for (const Bounds* last = &first; worth_a_step(*last) && last->bits < first.bits + 3 * kRefineBits;
       last = &tighter) {
    tighter = bounds(query, last->bits + kRefineBits, progress, first.low.size());
    on_bounds(tighter);
  }
  state_->last_bits = first.bits;
  return answer(query, progress);
}

std::vector<Row> QueryEngine::fetch(const Answer& answer, std::uint64_t first, std::uint64_t count,
                                    const Progress& progress) {
  std::vector<Row> rows;
  rows.reserve(std::min(count, answer.row_count));
  for_each_row(
      answer, first, count, [&](std::span<const Value> row) { rows.emplace_back(row.begin(), row.end()); },
      progress);
  return rows;
}

void QueryEngine::for_each_row(const Answer& answer, std::uint64_t first, std::uint64_t count,
                               const std::function<void(std::span<const Value>)>& visit,
                               const Progress& progress) {
  for_each_block(answer, first, count, each_row(visit), progress);
}

void QueryEngine::for_each_block(const Answer& answer, std::uint64_t first, std::uint64_t count,
                                 const ResultRows::BlockVisitor& visit, const Progress& progress) {
  if (first >= answer.row_count || !answer.rows) return;
  answer.rows->for_each_block(state_->executor, first, std::min(count, answer.row_count - first), visit,
                              progress);
}

Answer answer_of(std::vector<ResultColumn> columns, const std::vector<Row>& rows) {
  std::vector<Value> values;
  for (const Row& row : rows) values.insert(values.end(), row.begin(), row.end());
  auto held = std::make_shared<ResultRows>(std::move(values), columns.size());
  return {.columns = std::move(columns), .row_count = rows.size(), .rows = std::move(held)};
}

Answer QueryEngine::matching_rows(const Query& query, const Progress& progress) {
  const QueryClock clock(state_->executor);
  const BoundQuery& written = state_->plan_of(query)->bound;
  State::Plan plan{query, {written.pool, written.tables, written.root, written.joins, written.conditions}};
  BoundQuery& rows = plan.bound;
  for (const Column& column : rows.root_table().columns) {
    rows.outputs.push_back(rows.column(rows.root, static_cast<int>(rows.outputs.size())));
    rows.columns.push_back({column.name, column.type});
  }
  return state_->answer(state_->run_of(plan, std::nullopt, progress), clock, false);
}

std::vector<Histogram> QueryEngine::histograms(const std::vector<HistogramRequest>& requests,
                                               std::optional<int> bits, const Progress& progress) {
  std::map<std::shared_ptr<State::Plan>, QueryRun> runs;
  std::vector<query::FilteredColumn> columns;
  for (const auto& [asked, column, choice] : requests) {
    const auto plan = state_->plan_of(asked);
    QueryRun& run = runs.emplace(plan, state_->run_of(*plan, bits, progress)).first->second;
    columns.push_back({&run, state_->binning_of(plan->bound, column, choice, query::kPageBins, progress)});
  }
  return histograms_of(columns);
}

Histogram QueryEngine::empty_histogram(const HistogramRequest& request, const Progress& progress) {
  const auto plan = state_->plan_of(request.query);
  return state_->binning_of(plan->bound, request.column, request.bins, query::kPageBins, progress)->empty();
}

Density QueryEngine::density(const HistogramRequest& x, const std::string& y, const BinChoice& y_bins,
                             const Progress& progress) {
  const auto plan = state_->plan_of(x.query);
  const auto across = state_->binning_of(plan->bound, x.column, x.bins, query::kDensityBins, progress);
  const auto up = state_->binning_of(plan->bound, y, y_bins, query::kDensityBins, progress);
  QueryRun run = state_->run_of(*plan, std::nullopt, progress);
  return density_of(run, *across, *up);
}

QueryEngine::Outline QueryEngine::outline(const Query& query) const {
  const BoundQuery& bound = state_->plan_of(query)->bound;
  return {bound.tables[bound.root].name, names_of(root_columns(bound, {bound.conditions})),
          names_of(root_columns(bound, {bound.keys, bound.aggregates, bound.outputs}))};
}

}  // namespace clscope
