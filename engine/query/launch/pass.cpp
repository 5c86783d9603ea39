#include "engine/query/launch/pass.h"

#include <algorithm>

namespace clscope::query {
namespace {

template <class Item, class Items>
void append(std::vector<Item>& list, const Items& more) {
  list.insert(list.end(), more.begin(), more.end());
}

void add_cost(StageCost& cost, const StageCost& other) {
  if (cost.routine.empty()) cost.routine = other.routine;
  cost.bytes += other.bytes;
  cost.milliseconds = std::max(cost.milliseconds, other.milliseconds);
}

void add_planes(PlaneList& planes, const Pass& pass, std::span<const SelectStep> steps) {
  for (const SelectStep& step : steps) {
    if (step.kind == StepKind::Plane) planes.push_back(pass.table->columns[step.column].present_plane());
    if (step.kind != StepKind::Range) continue;
    const Column& column = pass.table->columns[step.column];
    const int depth = depth_of(step, column, pass.bits).planes;
    for (int index = 0; index < depth; ++index) planes.push_back(step.plane(column, index));
  }
}

}  // namespace

PassResult empty_result(const Pass& pass) {
  PassResult result;
  result.sure_counts.resize(pass.tallied.size() + pass.bins.size() * kBinCounters);
  result.maybe_counts = result.sure_counts;
  if (pass.groups != nullptr) result.groups.emplace(*pass.groups);
  return result;
}

void add_result(PassResult& result, PassResult later) {
  result.sure_rows += later.sure_rows;
  result.candidate_rows += later.candidate_rows;
  for (std::size_t i = 0; i < result.sure_counts.size(); ++i) {
    result.sure_counts[i] += later.sure_counts[i];
    result.maybe_counts[i] += later.maybe_counts[i];
  }
  if (result.groups && later.groups) result.groups->add_groups(*later.groups);
  append(result.chunk_counts, later.chunk_counts);
  append(result.listed_rows, later.listed_rows);
  if (!result.failure) result.failure = std::move(later.failure);
  add_cost(result.select, later.select);
  add_cost(result.rows, later.rows);
  add_cost(result.tally, later.tally);
}

PlaneList planes_of(const Pass& pass) {
  PlaneList planes = pass.tallied;
  add_planes(planes, pass, pass.steps);
  for (const Filter& filter : pass.filters) add_planes(planes, pass, filter.steps);
  if (pass.program != nullptr) append(planes, pass.program->planes);
  for (const BinSet& bins : pass.bins) {
    if (!bins.page) append(planes, bins.planes);
  }
  std::erase(planes, kNoPlane);
  if (!std::ranges::is_sorted(planes)) std::ranges::sort(planes);
  planes.erase(std::unique(planes.begin(), planes.end()), planes.end());
  return planes;
}

}  // namespace clscope::query
