#include "engine/query/run/distributions.h"

#include <algorithm>
#include <map>

#include "engine/query/run/shared_filters.h"

namespace clscope::query {
namespace {

// Fills in `histograms` at `indexes` from one pass, which gets the pages of each.
void count_bins(QueryRun& run, Pass pass, std::span<const FilteredColumn> columns,
                std::span<const std::size_t> indexes, std::vector<Histogram>& histograms) {
  std::vector<std::size_t> firsts;
  for (const std::size_t index : indexes) {
    firsts.push_back(pass.bins.size());
    std::ranges::move(columns[index].binning->pages(run.progress), std::back_inserter(pass.bins));
  }
  const PassResult result = run.run(pass);
  for (std::size_t i = 0; i < indexes.size(); ++i)
    histograms[indexes[i]] = columns[indexes[i]].binning->filled(result, firsts[i]);
}

Expr stretch_of(const BoundQuery& query, const Binning& binning) {
  Expression stretch{.op = Op::Stretch, .operands = {query.column(query.root, binning.column())}};
  for (const std::uint64_t edge : binning.edges()) stretch.ranges.push_back({edge, edge});
  return query.pool->make(stretch);
}

}  // namespace

std::vector<Histogram> histograms_of(std::span<const FilteredColumn> columns) {
  std::vector<Histogram> histograms(columns.size());
  std::vector<std::size_t> sharing;
  std::vector<std::span<const SelectStep>> conditions;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const QueryRun& run = *columns[i].run;
    if (run.selection.needs_row_program() || run.table != columns[0].run->table) continue;
    sharing.push_back(i);
    conditions.insert(conditions.end(), columns[i].binning->pages(run.progress).size(), run.selection.steps);
  }
  const std::vector<Filter> filters = shared_filters(conditions);
  if (filters.size() > kMostFilters) sharing.clear();
  if (!sharing.empty()) {
    QueryRun& run = *columns[sharing.front()].run;
    count_bins(run, {.table = run.table, .bits = run.bits, .filters = filters}, columns, sharing, histograms);
  }
  std::map<QueryRun*, std::vector<std::size_t>> others;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (!std::ranges::binary_search(sharing, i)) others[columns[i].run].push_back(i);
  }
  for (const auto& [run, indexes] : others)
    count_bins(*run, run->filter_pass(), columns, indexes, histograms);
  return histograms;
}

Density density_of(QueryRun& run, const Binning& x, const Binning& y) {
  Density density{x.empty(), y.empty()};
  const std::vector<Expr> keys{stretch_of(run.query, x), stretch_of(run.query, y)};
  const GroupPlan plan = plan_groups(run.query, run.selection, run.planner, keys, {}, std::nullopt);
  Pass pass = run.select_pass();
  pass.program = &plan.program;
  pass.groups = &plan;
  const Groups groups = run.run(pass).groups.value();
  density.counts.resize(density.x.bins.size() * density.y.bins.size());
  for (std::size_t group = 0; group < groups.size(); ++group) {
    const auto bin_in = [&](const Binning& binning, std::size_t key) {
      const auto stretch = groups.code(group, key);
      return stretch ? binning.bin_of(static_cast<std::size_t>(*stretch)) : std::nullopt;
    };
    const auto across = bin_in(x, 0);
    const auto up = bin_in(y, 1);
    if (across && up)
      density.counts.at(*up * density.x.bins.size() + *across) =
          static_cast<std::uint64_t>(groups.cells(group)[plan.rows]);
  }
  return density;
}

}  // namespace clscope::query
