#include "engine/query/query_engine.h"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <list>
#include <map>

#include "engine/job/stopwatch.h"
#include "engine/query/bind/names.h"
#include "engine/query/bind/unsupported_forms.h"
#include "engine/query/bins/round_bins.h"
#include "engine/query/duckdb/answer.h"
#include "engine/query/duckdb/parquet_file.h"
#include "engine/query/plan/join_lookups.h"
#include "engine/query/run/aggregation.h"
#include "engine/query/run/distributions.h"
#include "engine/query/run/result_rows.h"
#include "engine/query/run/row_finder.h"
#include "engine/query/scalar/text.h"

namespace clscope {
namespace {

using query::BoundQuery;
using query::Expr;
using query::QueryRun;
using Names = std::optional<std::vector<std::string>>;  // nothing for all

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
    bool gave_bounds = false;
    bool gave_answer = false;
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

  bool has_devices = false;
  std::string why_no_device;
  std::function<void(const Progress&)> choose_devices;

  // Starts to read whichever of these columns the table has not yet; the future is empty if there are none.
  static std::future<TablePtr> start_reading(const NamedTable& named, Names columns, std::launch where,
                                             const Progress& progress) {
    if (named.table) {
      const auto is_wanted = [&](const std::string& unread) {
        return !columns || query::has_name(*columns, unread);
      };
      if (!named.origin.read || std::ranges::none_of(named.table->unread_columns, is_wanted)) return {};
      for (std::size_t i = 0; columns && i < named.table->columns.size(); ++i)
        columns->push_back(named.table->columns[i].name);
    }
    return std::async(where, named.origin.read, std::move(columns), progress);
  }

  // Each reading has stretches that use one core, so tables are read side by side.
  void provide(const std::map<const NamedTable*, Names>& wanted, const Progress& progress) {
    std::vector<std::pair<NamedTable*, std::future<TablePtr>>> readings;
    for (const auto& [named, columns] : wanted) {
      const std::launch where = readings.empty() ? std::launch::deferred : std::launch::async;
      if (auto reading = start_reading(*named, columns, where, progress); reading.valid())
        readings.emplace_back(&tables[named - tables.data()], std::move(reading));
    }
    for (auto& [named, reading] : readings) forget(std::exchange(named->table, reading.get()));
  }

  std::map<const NamedTable*, Names> tables_of(std::span<const syntax::Select* const> selects,
                                               const Names& columns) const {
    std::map<const NamedTable*, Names> found;
    for (const syntax::Select* select : selects) {
      for (const syntax::TableReference& table : select->from)
        found[&query::table_named(tables, table.name, table.offset)] = columns;
    }
    return found;
  }

  void screen(const Query& query, const Progress& progress) {
    const std::vector<const syntax::Select*> selects = selects_in(query.select());
    if (executor.settings().answerer == Answerer::Duckdb)
      throw Unsupported("DuckDB was asked for", SqlError::kNowhere);
    auto inner = tables_of(std::span(selects).subspan(1), query.column_names());
    // A file that DuckDB may yet read itself stays unread.
    std::erase_if(inner, [](const auto& table) { return query::duckdb::parquet_file_of(*table.first); });
    provide(inner, progress);
    const auto has_column = [&](const syntax::TableReference& table, const std::string& name) {
      const NamedTable& named = *query::find_table(tables, table.name);
      if (named.table) return query::has_name(query::all_column_names(*named.table), name);
      const auto file = query::duckdb::parquet_file_of(named);
      return !file || query::duckdb::may_have_column(*file, name);
    };
    query::refuse_outer_columns(query.select(), has_column);
  }

  BoundQuery bind(const syntax::Select& select, const Progress& progress) {
    const auto duplicate = [this](const TablePtr& table, int column) {
      return query::duplicate_key(executor.lookups(), table, column);
    };
    const auto first_rows = [&](BoundQuery subquery) {
      subquery.limit = std::min<std::uint64_t>(subquery.limit.value_or(2), 2);
      Plan plan{{}, std::move(subquery)};
      return rows_of(answer(run_of(plan, std::nullopt, progress), QueryClock(executor), false), progress);
    };
    return query::bind(select, {tables, duplicate, first_rows});
  }

  // A plan that holds the results of subqueries serves each `use` once, so that no run reuses a result.
  std::shared_ptr<Plan> plan_of(const Query& query, const Progress& progress, bool Plan::*use = nullptr) {
    auto known = std::ranges::find(plans, query, &Plan::query);
    if (known != plans.end()) {
      plans.splice(plans.begin(), plans, known);
      Plan& plan = *plans.front();
      if (use == nullptr || !plan.bound.holds_results || !std::exchange(plan.*use, true))
        return plans.front();
      plans.pop_front();
    }
    screen(query, progress);
    provide(tables_of(selects_in(query.select()), query.column_names()), progress);
    const auto plan = std::make_shared<Plan>(Plan{query, bind(query.select(), progress)});
    if (plan->bound.outputs.empty()) throw SqlError("this query selects no columns", 0);
    if (use != nullptr) *plan.*use = true;
    if (plans.size() == kMostPlans) plans.pop_back();
    return plans.emplace_front(plan);
  }

  QueryRun run_of(Plan& plan, std::optional<int> bits, const Progress& progress) {
    if (!has_devices && why_no_device.empty() && choose_devices) choose_devices(progress);
    if (!why_no_device.empty()) throw Unsupported(why_no_device, SqlError::kNowhere);
    if (!plan.selection) plan.selection = plan_selection(plan.bound, executor.planner());
    return {executor, plan.bound, *plan.selection, checked_bits(bits), progress};
  }

  query::duckdb::Lender lender(const Progress& progress) {
    const auto matching_rows = [&](const syntax::Select& select) {
      Plan plan{{}, bind(select, progress)};
      QueryRun run = run_of(plan, std::nullopt, progress);
      return rows_in(run, {0, run.table->chunks()});
    };
    const auto load = [&](const NamedTable& named, const Names& columns) {
      provide({{&named, columns}}, progress);
      return named.table;
    };
    return {tables, load, [&](const syntax::Select& select) { bind(select, progress); }, matching_rows};
  }

  std::vector<Row> rows_of(const Answer& few, const Progress& progress) {
    std::vector<Row> rows;
    const auto keep = [&](std::span<const Value> row) { rows.emplace_back(row.begin(), row.end()); };
    few.rows->for_each_block(executor, 0, few.row_count, each_row(keep), progress);
    return rows;
  }

  std::vector<Value> commonest_texts(const Query& rows, const std::string& column, const Progress& progress) {
    const std::shared_ptr<Plan> plan = plan_of(rows.commonest(column, query::kMostTexts + 1), progress);
    const Answer found = answer(run_of(*plan, std::nullopt, progress), QueryClock(executor), false);
    std::vector<Value> texts;
    for (const Row& row : rows_of(found, progress)) {
      if (!is_null(row[0]) && texts.size() < query::kMostTexts) texts.push_back(row[0]);
    }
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

  void forget(const TablePtr& table) {
    if (!table) return;
    plans.clear();
    binnings.clear();
    executor.forget(*table);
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
  state_->has_devices = !contexts.empty();
  state_->why_no_device.clear();
  state_->executor.use_devices(std::move(contexts));
}
void QueryEngine::use_no_device(std::string reason) {
  use_devices({});
  state_->why_no_device = std::move(reason);
}
void QueryEngine::on_devices_needed(std::function<void(const Progress&)> choose) {
  state_->choose_devices = std::move(choose);
}
bool QueryEngine::has_devices() const { return state_->has_devices; }
const QuerySettings& QueryEngine::settings() const { return state_->executor.settings(); }
void QueryEngine::set_settings(const QuerySettings& settings) {
  if (settings.answerer != this->settings().answerer) state_->plans.clear();
  state_->executor.set_settings(settings);
}
const std::vector<NamedTable>& QueryEngine::tables() const { return state_->tables; }
void QueryEngine::warm(const Progress& progress) { state_->executor.warm(progress); }

void QueryEngine::screen(const Query& query, const Progress& progress) { state_->screen(query, progress); }

void QueryEngine::add_table(const std::string& name, TablePtr table, TableOrigin origin) {
  if (!table && !origin.read) throw Error("there is no table to add as " + name);
  state_->plans.clear();
  auto known = std::ranges::find(state_->tables, name, &NamedTable::name);
  if (known == state_->tables.end()) known = state_->tables.emplace(known);
  state_->forget(known->table);
  *known = {name, std::move(table), std::move(origin)};
}

void QueryEngine::remove_table(const std::string& name) {
  const auto known = std::ranges::find(state_->tables, name, &NamedTable::name);
  if (known == state_->tables.end()) return;
  state_->plans.clear();
  state_->forget(known->table);
  state_->tables.erase(known);
}

void QueryEngine::upload(const Progress& progress) {
  // The first table is the likeliest to be scanned, so it is the last to be pushed out.
  for (auto named = state_->tables.rbegin(); named != state_->tables.rend(); ++named) {
    if (named->table && state_->why_no_device.empty()) state_->executor.upload(named->table, progress);
  }
}

MemoryUse QueryEngine::memory_use() const {
  MemoryUse use;
  for (const NamedTable& named : state_->tables) {
    if (!named.table) continue;
    use.table_bytes += named.table->plane_bytes();
    use.dictionary_bytes += named.table->dictionary_bytes();
  }
  for (const auto& kept : state_->binnings) use.packed_bytes += kept.binning->bytes();
  state_->executor.add_memory_use(use);
  return use;
}

Bounds QueryEngine::bounds(const Query& query, int bits, const Progress& progress, std::size_t most_groups) {
  const QueryClock clock(state_->executor);
  const auto plan = state_->plan_of(query, progress, &State::Plan::gave_bounds);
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
  std::shared_ptr<State::Plan> plan;
  try {
    plan = state_->plan_of(query, progress, &State::Plan::gave_answer);
    return state_->answer(state_->run_of(*plan, std::nullopt, progress), clock, true);
  } catch (const MissingTable&) {
    throw;
  } catch (const SqlError& obstacle) {
    // What the binder takes for a mistake may be DuckDB's SQL. What a row's values cause is final.
    if (settings().answerer == Answerer::Device ||
        (plan && dynamic_cast<const Unsupported*>(&obstacle) == nullptr))
      throw;
    Answer found =
        query::duckdb::answer(query, obstacle, state_->lender(progress), settings().duckdb_memory, progress);
    found.milliseconds = clock.milliseconds();
    return found;
  }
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
  const auto known = state_->plan_of(query, progress);
  const BoundQuery& written = known->bound;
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
    const auto plan = state_->plan_of(asked, progress);
    QueryRun& run = runs.emplace(plan, state_->run_of(*plan, bits, progress)).first->second;
    columns.push_back({&run, state_->binning_of(plan->bound, column, choice, query::kPageBins, progress)});
  }
  return histograms_of(columns);
}

Histogram QueryEngine::empty_histogram(const HistogramRequest& request, const Progress& progress) {
  const auto plan = state_->plan_of(request.query, progress);
  return state_->binning_of(plan->bound, request.column, request.bins, query::kPageBins, progress)->empty();
}

Density QueryEngine::density(const HistogramRequest& x, const std::string& y, const BinChoice& y_bins,
                             const Progress& progress) {
  const auto plan = state_->plan_of(x.query, progress);
  const auto across = state_->binning_of(plan->bound, x.column, x.bins, query::kDensityBins, progress);
  const auto up = state_->binning_of(plan->bound, y, y_bins, query::kDensityBins, progress);
  QueryRun run = state_->run_of(*plan, std::nullopt, progress);
  return density_of(run, *across, *up);
}

QueryEngine::Outline QueryEngine::outline(const Query& query, const Progress& progress) const {
  const BoundQuery& bound = state_->plan_of(query, progress)->bound;
  return {bound.tables[bound.root].name, names_of(root_columns(bound, {bound.conditions})),
          names_of(root_columns(bound, {bound.keys, bound.aggregates, bound.outputs}))};
}

}  // namespace clscope
