#include "engine/query/run/aggregation.h"

#include <fmt/format.h>

#include "engine/job/stopwatch.h"
#include "engine/query/finish/aggregate_values.h"
#include "engine/query/finish/group_rows.h"
#include "engine/query/run/plane_sums.h"
#include "engine/query/run/ranks.h"

namespace clscope::query {
namespace {

// Below this, one pass that counts every value beats a pass for every six planes.
constexpr std::uint64_t kRankedRows = 1 << 12;
constexpr std::size_t kGroupsAhead = 8;  // in the order of their keys, groups lie all over memory

// Nothing if some row failed in a pass for bounds.
std::optional<Groups> run_groups(QueryRun& run, GroupPlan& plan, std::span<const Expr> keys,
                                 std::span<const Expr> aggregates) {
  plan = plan_groups(run.query, run.selection, run.planner, keys, aggregates, run.bits);
  Pass pass = run.select_pass();
  pass.program = &plan.program;
  pass.groups = &plan;
  PassResult result = run.run(pass);
  if (result.failure) return std::nullopt;
  if (keys.empty() && result.groups) result.groups->only_group();
  return std::move(result.groups);
}

std::optional<Groups> find_groups(QueryRun& run, GroupPlan& plan) {
  if (sums_planes(run)) return sum_planes(run, plan);
  return run_groups(run, plan, run.query.keys, run.query.aggregates);
}

// The aggregates that need each group's distinct values, found by grouping by their argument as well.
class ValueAggregates {
 public:
  explicit ValueAggregates(QueryRun& run) : run_(run) {}

  // For the group at `position` in the order of the keys, which has `count` values.
  Value at(const Expression& aggregate, std::size_t position, std::uint64_t count) {
    const BoundQuery& query = run_.query;
    if (!aggregate.distinct && query.keys.empty() && query.is_root_column(aggregate.operand()) &&
        run_.table->rows > kRankedRows) {
      Ranks& ranks =
          ranks_.try_emplace(aggregate.operand().index, run_, aggregate.operand().index).first->second;
      return quantile(aggregate, count, [&](std::uint64_t rank) { return ranks.at(rank); });
    }
    const auto [known, is_new] = values_.try_emplace(aggregate.operands[0]);
    Values& values = known->second;
    if (is_new) count_values(aggregate.operands[0], values);
    const std::size_t first = values.starts[position];
    return aggregate_of_values(aggregate, values.coding,
                               std::span(values.codes).subspan(first, values.starts[position + 1] - first));
  }

 private:
  struct Values {
    Coding coding;
    std::vector<CodeCount> codes;
    std::vector<std::size_t> starts{0};  // of each group's codes
  };

  void count_values(Expr argument, Values& values) {
    std::vector<Expr> keys = run_.query.keys;
    keys.push_back(argument);
    const std::size_t last = keys.size() - 1;
    GroupPlan plan;
    const Groups groups = run_groups(run_, plan, keys, {}).value();
    values.coding = plan.keys.back().coding;
    values.codes.reserve(groups.size());
    std::optional<std::uint32_t> previous;
    for (const std::uint32_t group : groups.in_order()) {
      if (previous && !groups.differ_only_in_last_key(group, *previous))
        values.starts.push_back(values.codes.size());
      previous = group;
      if (const auto code = groups.code(group, last)) {
        CodeCount& counted = values.codes.emplace_back();
        counted.code = *code;
        counted.rows = static_cast<std::uint64_t>(groups.cells(group)[plan.rows]);
      }
    }
    values.starts.push_back(values.codes.size());
  }

  QueryRun& run_;
  std::map<int, Ranks> ranks_;
  std::map<Expr, Values> values_;
};

}  // namespace

void bound_groups(QueryRun& run, Bounds& bounds) {
  const BoundQuery& query = run.query;
  GroupPlan plan;
  std::optional<Groups> groups = find_groups(run, plan);
  // A row that failed may yet be out, so it is no error; but the groups are then listed without bounds.
  const bool measured = groups.has_value();
  if (!groups) groups = run_groups(run, plan, query.keys, {});
  if (!groups) {
    QueryRun exact(run.executor, query, run.selection, std::nullopt, run.progress);
    groups = run_groups(exact, plan, query.keys, {});
  }
  std::vector<BoundedValue> slots(query.keys.size());
  slots.resize(slots.size() + query.aggregates.size(), BoundedValue::unknown());
  for (const std::uint32_t group : groups.value().in_order()) {
    if (bounds.low.size() % 65'536 == 0) run.progress.throw_if_cancelled();
    const auto cells = groups->cells(group);
    bounds.sure_rows += static_cast<std::uint64_t>(cells[plan.sure_rows]);
    bounds.candidate_rows += static_cast<std::uint64_t>(cells[plan.rows]);
    for (std::size_t key = 0; key < query.keys.size(); ++key) {
      groups->put_value(group, key, slots[key].low);
      slots[key].high = slots[key].low;
    }
    for (std::size_t i = 0; measured && i < query.aggregates.size(); ++i) {
      slots[query.keys.size() + i] = bounded_aggregate(*query.aggregates[i], plan.measures[i], cells);
    }
    Row& low = bounds.low.emplace_back(query.outputs.size());
    Row& high = bounds.high.emplace_back(query.outputs.size());
    for (std::size_t i = 0; i < query.outputs.size(); ++i) {
      BoundedValue output = evaluate_bounds(*query.outputs[i], slots);
      low[i] = std::move(output.low);
      high[i] = std::move(output.high);
    }
  }
}

std::vector<Value> answer_groups(QueryRun& run, Answer& answer) {
  const BoundQuery& query = run.query;
  GroupPlan plan;
  const Groups groups = find_groups(run, plan).value();
  const Stopwatch stopwatch;
  ValueAggregates by_value(run);
  GroupRows rows(query, groups.size());
  const std::vector<std::uint32_t> order = groups.in_order();
  for (std::size_t position = 0; position < order.size(); ++position) {
    if (position % 65'536 == 0) run.progress.throw_if_cancelled();
    if (position + kGroupsAhead < order.size()) groups.prefetch(order[position + kGroupsAhead]);
    const std::uint32_t group = order[position];
    const auto cells = groups.cells(group);
    answer.matching_rows += static_cast<std::uint64_t>(cells[plan.rows]);
    const std::span<Value> slots = rows.next_slots();
    for (std::size_t key = 0; key < query.keys.size(); ++key) groups.put_value(group, key, slots[key]);
    for (std::size_t i = 0; i < query.aggregates.size(); ++i) {
      const Expression& aggregate = *query.aggregates[i];
      Value& slot = slots[query.keys.size() + i];
      if (needs_values(aggregate)) {
        slot = by_value.at(aggregate, position, static_cast<std::uint64_t>(cells[plan.measures[i].count]));
      } else {
        put_exact_aggregate(aggregate, plan.measures[i], cells, slot);
      }
    }
    rows.add();
  }
  std::vector<Value> result = std::move(rows).finish();
  answer.row_count = result.size() / query.outputs.size();
  run.note_host_step("finish", query.keys.empty() ? "totals to values" : "groups to rows", groups.size(),
                     answer.row_count, stopwatch.milliseconds());
  return result;
}

}  // namespace clscope::query
