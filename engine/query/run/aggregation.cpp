#include "engine/query/run/aggregation.h"

#include <fmt/format.h>

#include "engine/job/stopwatch.h"
#include "engine/query/finish/aggregate_values.h"
#include "engine/query/finish/contenders.h"
#include "engine/query/finish/group_rows.h"
#include "engine/query/run/group_values.h"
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

// The aggregates that need each group's values.
class ValueAggregates {
 public:
  ValueAggregates(QueryRun& run, std::uint64_t matching_rows) : run_(run), matching_rows_(matching_rows) {}

  // For the group at `position` in the order of the keys, which has `count` values.
  Value at(const Expression& aggregate, std::size_t position, std::uint64_t count) {
    const BoundQuery& query = run_.query;
    if (!aggregate.distinct && query.keys.empty() && query.is_root_column(aggregate.operand()) &&
        run_.table->rows > kRankedRows) {
      Ranks& ranks =
          ranks_.try_emplace(aggregate.operand().index, run_, aggregate.operand().index).first->second;
      return quantile(aggregate, count, [&](std::uint64_t rank) { return ranks.at(rank); });
    }
    std::unique_ptr<GroupValues>& values = values_[aggregate.operands[0]];
    if (!values) values = group_values(run_, aggregate.operands[0], matching_rows_);
    return aggregate_of_values(aggregate, values->coding, values->at(position));
  }

 private:
  QueryRun& run_;
  std::uint64_t matching_rows_;
  std::map<int, Ranks> ranks_;
  std::map<Expr, std::unique_ptr<GroupValues>> values_;
};

std::uint64_t total_of(const Groups& groups, int cell) {
  std::uint64_t total = 0;
  for (std::size_t group = 0; group < groups.size(); ++group)
    total += static_cast<std::uint64_t>(groups.cells(group)[cell]);
  return total;
}

using SlotReader = std::function<std::span<const BoundedValue>(std::uint32_t group)>;

// In the order of their keys, but without most of those that ORDER BY and LIMIT drop, which saves sorting
// them.
std::vector<std::uint32_t> likely_groups(const QueryRun& run, const Groups& groups, int sure_cell,
                                         const SlotReader& slots_of) {
  const BoundQuery& query = run.query;
  if (groups.size() <= kManyGroups || query.order.empty() || query.having != nullptr || query.distinct ||
      query.limit.value_or(UINT64_MAX) > groups.size() / 16 || query.offset > groups.size() / 16)
    return groups.in_order();
  Contenders contenders(query);
  return groups.in_order([&](std::uint32_t group) {
    if (group % 65'536 == 0) run.progress.throw_if_cancelled();
    const std::span<const BoundedValue> slots = slots_of(group);
    // A tie stays, since only the order of the keys settles it.
    if (contenders.drops_in_the_end(slots)) return false;
    contenders.drops(slots, groups.cells(group)[sure_cell] > 0);
    return true;
  });
}

// The keys and aggregates of each group as bounds that are exact.
SlotReader exact_slots(const BoundQuery& query, const GroupPlan& plan, const Groups& groups) {
  const std::size_t keys = query.keys.size();
  return [&, keys,
          slots = std::vector<BoundedValue>(keys + query.aggregates.size())](std::uint32_t group) mutable {
    for (std::size_t key = 0; key < keys; ++key) groups.put_value(group, key, slots[key].low);
    for (std::size_t i = 0; i < query.aggregates.size(); ++i)
      put_exact_aggregate(*query.aggregates[i], plan.measures[i], groups.cells(group), slots[keys + i].low);
    for (BoundedValue& slot : slots) slot.high = slot.low;
    return std::span<const BoundedValue>(slots);
  };
}

void keep_contenders(std::vector<std::uint32_t>& order, const QueryRun& run, const Groups& groups,
                     int sure_cell, const SlotReader& slots_of) {
  Contenders contenders(run.query);
  std::size_t kept = 0;
  for (std::size_t position = 0; position < order.size(); ++position) {
    if (position % 65'536 == 0) run.progress.throw_if_cancelled();
    if (position + kGroupsAhead < order.size()) groups.prefetch(order[position + kGroupsAhead]);
    const std::uint32_t group = order[position];
    if (!contenders.drops(slots_of(group), groups.cells(group)[sure_cell] > 0)) order[kept++] = group;
  }
  order.resize(kept);
  std::erase_if(order, [&](std::uint32_t group) { return contenders.drops_in_the_end(slots_of(group)); });
}

}  // namespace

void bound_groups(QueryRun& run, Bounds& bounds, std::size_t most_groups) {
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
  bounds.groups = groups.value().size();
  bounds.sure_rows = total_of(*groups, plan.sure_rows);
  bounds.candidate_rows = total_of(*groups, plan.rows);
  const SlotReader slots_of = [&](std::uint32_t group) {
    const auto cells = groups->cells(group);
    for (std::size_t key = 0; key < query.keys.size(); ++key) {
      groups->put_value(group, key, slots[key].low);
      slots[key].high = slots[key].low;
    }
    for (std::size_t i = 0; measured && i < query.aggregates.size(); ++i) {
      slots[query.keys.size() + i] = bounded_aggregate(*query.aggregates[i], plan.measures[i], cells);
    }
    return std::span(slots);
  };
  std::vector<std::uint32_t> order = likely_groups(run, *groups, plan.sure_rows, slots_of);
  if (groups->size() > kManyGroups && query.limit)
    keep_contenders(order, run, *groups, plan.sure_rows, slots_of);
  order.resize(std::min(order.size(), most_groups));
  for (const std::uint32_t group : order) {
    if (bounds.low.size() % 65'536 == 0) run.progress.throw_if_cancelled();
    slots_of(group);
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
  answer.matching_rows = total_of(groups, plan.rows);
  ValueAggregates by_value(run, answer.matching_rows);
  const bool needs_positions =
      std::ranges::any_of(query.aggregates, [](Expr aggregate) { return needs_values(*aggregate); });
  const std::vector<std::uint32_t> order =
      needs_positions ? groups.in_order()
                      : likely_groups(run, groups, plan.rows, exact_slots(query, plan, groups));
  GroupRows rows(query, order.size());
  for (std::size_t position = 0; position < order.size(); ++position) {
    if (position % 65'536 == 0) run.progress.throw_if_cancelled();
    if (position + kGroupsAhead < order.size()) groups.prefetch(order[position + kGroupsAhead]);
    const std::uint32_t group = order[position];
    const auto cells = groups.cells(group);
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
