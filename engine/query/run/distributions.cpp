#include "engine/query/run/distributions.h"

#include <algorithm>
#include <map>

#include "engine/query/run/ranks.h"
#include "engine/query/run/shared_filters.h"

namespace clscope::query {
namespace {

constexpr int kDensityBits = 7;

// A column is binned by its key: a float's position, or any other value's code.
int key_bits(const Column& column) {
  return column.type == Type::Float ? column.position_bits : column.code_bits;
}
int binned_bits(const Column& column, int most) { return std::min(key_bits(column), most); }

std::uint64_t last_key(const Column& column) {
  return column.type == Type::Float ? column.position(column.finite_max) : column.max_code;
}

// Of the greatest value of the column that is not above `value`, or 0.
std::uint64_t key_of(const Column& column, const Value& value) {
  if (column.type == Type::Float) return std::min(column.position(to_double(value)), last_key(column));
  std::uint64_t key = 0;
  for (int bit = column.code_bits - 1; bit >= 0; --bit) {
    const std::uint64_t higher = key | std::uint64_t{1} << bit;
    if (higher <= column.max_code && std::is_lteq(compare(column.value(higher), value))) key = higher;
  }
  return key;
}

// The ordinals of the finite values whose key starts with the `bits` of `prefix`.
Range ordinals_under(const Column& column, int bits, std::uint64_t prefix) {
  if (column.type == Type::Float) {
    const auto [low, high] = float_prefix_ends(column, bits, prefix);
    return {float_ordinal(low), float_ordinal(high)};
  }
  const UInt128 width = UInt128{1} << (column.code_bits - bits);
  return {column.ordinal(static_cast<std::uint64_t>(prefix * width)),
          column.ordinal(
              static_cast<std::uint64_t>(std::min<UInt128>(prefix * width + width - 1, column.max_code)))};
}

Bin empty_bin(const Column& column, int bits, std::uint64_t prefix) {
  const Range range = ordinals_under(column, bits, prefix);
  return {value_of_ordinal(range.low, column.type, column.scale, column.dictionary.get()),
          value_of_ordinal(range.high, column.type, column.scale, column.dictionary.get())};
}

Ranges finite_floats() { return {{float_ordinal(-DBL_MAX), float_ordinal(DBL_MAX)}}; }

bool has_not_finite(const Column& column) {
  return column.type == Type::Float &&
         !finite_floats()[0].holds({column.base, column.ordinal(column.max_code)});
}

std::vector<Bin> empty_bins(const Table& table, const Column& column, int bits) {
  std::vector<Bin> bins;
  if (column.nulls == table.rows) return bins;
  const UInt128 last = UInt128{last_key(column)} >> (key_bits(column) - bits);
  for (std::uint64_t prefix = 0; prefix <= last; ++prefix) bins.push_back(empty_bin(column, bits, prefix));
  return bins;
}

// Neighbouring prefixes of one length, few enough that their last `planes` bits tell them apart.
struct Window {
  int bits = 0;
  int planes = 0;
  std::uint64_t first = 0;
  std::uint64_t last = 0;

  std::uint64_t counter_of(std::uint64_t prefix) const { return prefix % (std::uint64_t{1} << planes); }
  std::uint64_t bin_of(std::uint64_t counter) const { return counter_of(counter - first); }
};

// Narrows the run's rows to the finest window that covers the values from `low` to `high`.
Window keep_window(QueryRun& run, Expr column, const Value& low, const Value& high, int most_planes) {
  const Column& stored = run.query.column_of(*column);
  std::uint64_t first = key_of(stored, low);
  std::uint64_t last = std::max(first, key_of(stored, high));
  int bits = key_bits(stored);
  for (; (last - first) >> most_planes != 0; --bits) {
    first /= 2;
    last /= 2;
  }
  keep_ordinals(run.selection, *run.table, column->index,
                {{ordinals_under(stored, bits, first).low, ordinals_under(stored, bits, last).high}});
  return {bits, std::min(bits, most_planes), first, last};
}

// Fills in the bins of a density map's axis, and drops the rows that fall into none.
Window keep_axis(QueryRun& run, Expr column, const std::optional<ValueSpan>& span, std::vector<Bin>& bins) {
  const Column& stored = run.query.column_of(*column);
  if (span && stored.nulls < run.table->rows) {
    const Window window = keep_window(run, column, span->first, span->second, kDensityBits);
    for (std::uint64_t bin = 0; bin <= window.last - window.first; ++bin)
      bins.push_back(empty_bin(stored, window.bits, window.first + bin));
    return window;
  }
  const int bits = binned_bits(stored, kDensityBits);
  bins = empty_bins(*run.table, stored, bits);
  keep_ordinals(run.selection, *run.table, column->index,
                stored.type == Type::Float ? finite_floats() : Ranges{{}});
  return {bits, bits};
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

// Fills in `histograms` at `indexes` from one pass, which gets a set of bins for each.
void count_bins(QueryRun& run, Pass pass, std::span<const FilteredColumn> columns,
                std::span<const std::size_t> indexes, std::vector<Histogram>& histograms) {
  for (const std::size_t index : indexes) {
    const Column& stored = run.table->columns[columns[index].column->index];
    pass.bins.push_back(bin_planes(stored, 0, binned_bits(stored, kBinBits)));
  }
  const PassResult result = run.run(pass);
  for (std::size_t i = 0; i < indexes.size(); ++i) {
    const auto& [own_run, column] = columns[indexes[i]];
    const Column& stored = run.table->columns[column->index];
    Histogram& histogram = histograms[indexes[i]];
    histogram = {stored.name, stored.type, empty_bins(*run.table, stored, binned_bits(stored, kBinBits))};
    for (std::size_t bin = 0; bin < histogram.bins.size(); ++bin)
      fill(histogram.bins[bin], result, i * kBinCounters + bin);
    fill(histogram.nulls, result, (i + 1) * kBinCounters - 1);
    if (has_not_finite(stored)) separate_not_finite(*own_run, *column, pass.bins[i], histogram);
  }
}

}  // namespace

std::vector<Histogram> histograms_of(std::span<const FilteredColumn> columns) {
  std::vector<Histogram> histograms(columns.size());
  std::vector<std::size_t> sharing;
  std::vector<std::span<const SelectStep>> conditions;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].run->selection.needs_row_program()) continue;
    sharing.push_back(i);
    conditions.emplace_back(columns[i].run->selection.steps);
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

Histogram histogram_between(QueryRun& run, Expr column, const Value& low, const Value& high) {
  const Column& stored = run.query.column_of(*column);
  Histogram histogram{stored.name, stored.type};
  if (stored.nulls == run.table->rows) return histogram;
  const Window window = keep_window(run, column, low, high, kBinBits);
  Pass pass = run.filter_pass();
  pass.bins = {bin_planes(stored, window.bits - window.planes, window.planes)};
  const PassResult result = run.run(pass);
  for (std::uint64_t bin = 0; bin <= window.last - window.first; ++bin) {
    const std::uint64_t prefix = window.first + bin;
    fill(histogram.bins.emplace_back(empty_bin(stored, window.bits, prefix)), result,
         window.counter_of(prefix));
  }
  return histogram;
}

Density density_of(QueryRun& run, Expr x, Expr y, const std::optional<ValueSpan>& x_span,
                   const std::optional<ValueSpan>& y_span) {
  Density density;
  const Window across = keep_axis(run, x, x_span, density.x);
  const Window up = keep_axis(run, y, y_span, density.y);
  const auto key_in = [&](Expr column, const Window& window) {
    return run.query.pool->make({.op = Op::Prefix,
                                 .operands = {column},
                                 .amount = window.planes,
                                 .index = window.bits - window.planes});
  };
  const std::vector<Expr> keys{key_in(x, across), key_in(y, up)};
  const GroupPlan plan = plan_groups(run.query, run.selection, run.planner, keys, {}, std::nullopt);
  Pass pass = run.select_pass();
  pass.program = &plan.program;
  pass.groups = &plan;
  const Groups groups = run.run(pass).groups.value();
  density.counts.resize(density.x.size() * density.y.size());
  for (std::size_t group = 0; group < groups.size(); ++group) {
    const auto code = [&](std::size_t key) {
      return static_cast<std::uint64_t>(groups.code(group, key).value());
    };
    density.counts.at(up.bin_of(code(1)) * density.x.size() + across.bin_of(code(0))) =
        static_cast<std::uint64_t>(groups.cells(group)[plan.rows]);
  }
  return density;
}

}  // namespace clscope::query
