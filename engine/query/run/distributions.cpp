#include "engine/query/run/distributions.h"

#include <algorithm>
#include <numeric>

#include "engine/query/run/ranks.h"

namespace clscope::query {
namespace {

constexpr int kDensityBits = 7;

int binned_bits(const Column& column, int most) {
  return std::min(column.type == Type::Float ? column.position_bits : column.code_bits, most);
}

Ranges finite_floats() { return {{float_ordinal(-DBL_MAX), float_ordinal(DBL_MAX)}}; }

bool has_not_finite(const Column& column) {
  return column.type == Type::Float &&
         !finite_floats()[0].holds({column.base, column.ordinal(column.max_code)});
}

std::vector<Bin> empty_bins(const Table& table, const Column& column, int bits) {
  std::vector<Bin> bins;
  if (column.nulls == table.rows) return bins;
  if (column.type == Type::Float) {
    const std::uint64_t last = column.position(column.finite_max) >> (column.position_bits - bits);
    for (std::uint64_t prefix = 0; prefix <= last; ++prefix) {
      const auto [low, high] = float_prefix_ends(column, bits, prefix);
      bins.push_back({low, high});
    }
    return bins;
  }
  const UInt128 width = UInt128{1} << (column.code_bits - bits);
  for (UInt128 first = 0; first <= column.max_code; first += width) {
    const auto last = static_cast<std::uint64_t>(std::min<UInt128>(first + width - 1, column.max_code));
    bins.push_back({column.value(static_cast<std::uint64_t>(first)), column.value(last)});
  }
  return bins;
}

void fill(Bin& bin, const PassResult& result, std::size_t counter) {
  bin.sure = result.failure ? 0 : result.sure_counts[counter];
  bin.candidates = result.sure_counts[counter] + result.maybe_counts[counter];
}

// NaN and the infinities share the positions of the finite ends, so they are counted and taken out.
void separate_not_finite(QueryRun& run, const Expression& column, const BinPlanes& planes,
                         Histogram& histogram) {
  Selection selection = run.selection;
  keep_ordinals(selection, *run.table, column.index, complement(finite_floats()));
  Pass pass = run.filter_pass();
  pass.steps = selection.steps;
  pass.bins = {planes};
  const PassResult result = run.run(pass);
  for (std::size_t i = 0; i < histogram.bins.size(); ++i) {
    Bin outside;
    fill(outside, result, i);
    Bin& bin = histogram.bins[i];
    bin.sure -= std::min(outside.sure, bin.sure);
    bin.candidates -= outside.candidates;
    histogram.not_finite.sure += outside.sure;
    histogram.not_finite.candidates += outside.candidates;
  }
}

}  // namespace

std::vector<Histogram> histograms_of(QueryRun& run, std::span<const Expr> columns) {
  Pass pass = run.filter_pass();
  for (Expr column : columns) {
    const Column& stored = run.query.column_of(*column);
    pass.bins.push_back(bin_planes(stored, 0, binned_bits(stored, kBinBits)));
  }
  const PassResult result = run.run(pass);
  std::vector<Histogram> histograms;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Column& stored = run.query.column_of(*columns[i]);
    Histogram& histogram = histograms.emplace_back(
        Histogram{stored.name, stored.type, empty_bins(*run.table, stored, binned_bits(stored, kBinBits))});
    for (std::size_t bin = 0; bin < histogram.bins.size(); ++bin)
      fill(histogram.bins[bin], result, i * kBinCounters + bin);
    fill(histogram.nulls, result, (i + 1) * kBinCounters - 1);
    if (has_not_finite(stored)) separate_not_finite(run, *columns[i], pass.bins[i], histogram);
  }
  return histograms;
}

Density density_of(QueryRun& run, Expr x, Expr y) {
  Density density;
  std::vector<Expr> keys;
  for (const auto& [column, axis] : {std::pair(x, &density.x), std::pair(y, &density.y)}) {
    const Column& stored = run.query.column_of(*column);
    const int bits = binned_bits(stored, kDensityBits);
    *axis = empty_bins(*run.table, stored, bits);
    keys.push_back(run.query.pool->make({.op = Op::Prefix, .operands = {column}, .amount = bits}));
    keep_ordinals(run.selection, *run.table, column->index,
                  stored.type == Type::Float ? finite_floats() : Ranges{{}});
  }
  const GroupPlan plan = plan_groups(run.query, run.selection, run.planner, keys, {}, std::nullopt);
  Pass pass = run.select_pass();
  pass.program = &plan.program;
  pass.groups = &plan;
  const Groups groups = run.run(pass).groups.value();
  density.counts.resize(density.x.size() * density.y.size());
  for (std::size_t group = 0; group < groups.size(); ++group) {
    const UInt128 cell = groups.code(group, 1).value() * density.x.size() + groups.code(group, 0).value();
    density.counts.at(static_cast<std::size_t>(cell)) =
        static_cast<std::uint64_t>(groups.cells(group)[plan.rows]);
  }
  return density;
}

}  // namespace clscope::query
