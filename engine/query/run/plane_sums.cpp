#include "engine/query/run/plane_sums.h"

#include <algorithm>

namespace clscope::query {
namespace {

constexpr int kCellsPerMeasure = 4;

bool is_summed(const Expression& aggregate) {
  return (aggregate.op == Op::Sum || aggregate.op == Op::Average) && !aggregate.distinct;
}

// A column's least and greatest codes are known, so without a condition these read nothing.
bool is_known_extreme(const QueryRun& run, const Expression& aggregate) {
  return (aggregate.op == Op::Min || aggregate.op == Op::Max) && run.selection.steps.empty();
}

void put_extreme(const Expression& aggregate, const Column& column, Measure& measure,
                 std::span<Int128> cells) {
  const int cell = measure.low.cell;
  const std::uint64_t code = aggregate.op == Op::Max ? column.max_code : 0;
  measure.best = {cell,
                  2,
                  false,
                  {column.type, column.scale, column.dictionary, column.base, column.step, column.code_bits}};
  measure.sure_best = measure.worst = measure.best;
  cells[cell] = code >> kLimbBits;
  cells[cell + 1] = static_cast<std::uint32_t>(code);
}

// How many leading planes of its column an aggregate reads.
int summed_bits(const QueryRun& run, const Expression& aggregate) {
  if (!is_summed(aggregate)) return 0;
  const int bits = run.query.column_of(aggregate.operand()).code_bits;
  return std::min(bits, run.bits.value_or(bits));
}

PlaneList tallied_planes(const QueryRun& run) {
  Pass pass{.table = run.table};
  for (Expr aggregate : run.query.aggregates) {
    if (aggregate->operands.empty()) continue;
    const Column& column = run.query.column_of(aggregate->operand());
    if (column.nulls > 0) pass.tallied.push_back(column.present_plane());
    for (int plane = 0; plane < summed_bits(run, *aggregate); ++plane)
      pass.tallied.push_back(column.first_plane + column.position_bits + plane);
  }
  return planes_of(pass);
}

// Some rows of one column: how many have a value, and the least and greatest that these can add up to.
struct Part {
  Int128 count = 0;
  Range sum{0, 0};
};

Part part_of(const Column& column, int bits, std::uint64_t rows, const PlaneList& planes,
             std::span<const std::uint64_t> counts) {
  const auto count_of = [&](std::uint32_t plane) -> Int128 {
    return counts[std::ranges::lower_bound(planes, plane) - planes.begin()];
  };
  Part part{column.nulls > 0 ? count_of(column.present_plane()) : rows};
  Int128 codes = 0;
  for (int plane = 0; plane < bits; ++plane)
    codes += count_of(column.first_plane + column.position_bits + plane) << (column.code_bits - 1 - plane);
  const Int128 residual = (Int128{1} << (column.code_bits - bits)) - 1;
  const Int128 base = part.count * column.base;
  part.sum = {base + codes, base + codes + part.count * residual};
  return part;
}

}  // namespace

bool sums_planes(const QueryRun& run) {
  const BoundQuery& query = run.query;
  const auto is_simple = [&](Expr aggregate) {
    if (aggregate->operands.empty()) return true;
    if (!query.is_root_column(aggregate->operand())) return false;
    if (aggregate->op == Op::Count || needs_values(*aggregate)) return true;
    const Column& column = query.column_of(aggregate->operand());
    if (column.wide_ordinals) return false;
    if (is_known_extreme(run, *aggregate)) return true;
    // Positions on a scale do not add up; a row program looks up what they stand for.
    if (column.position_codes && run.bits) return false;
    // With up to 2^48 rows, such a sum cannot overflow.
    const Range small{-(Int128{1} << 72), Int128{1} << 72};
    return is_summed(*aggregate) && column.type != Type::Float && column.step == 1 &&
           small.holds({column.base, column.base});
  };
  if (!query.keys.empty() || run.selection.needs_row_program() ||
      !std::ranges::all_of(query.aggregates, is_simple))
    return false;
  // The same way at every width, since bounds found in two ways need not tighten.
  std::size_t planes = 0;
  for (Expr aggregate : query.aggregates)
    planes += aggregate->operands.empty() ? 0 : query.column_of(aggregate->operand()).planes();
  return planes <= kMostTalliedPlanes;
}

Groups sum_planes(QueryRun& run, GroupPlan& plan) {
  Pass pass = run.select_pass();
  pass.tallied = tallied_planes(run);
  const PassResult result = run.run(pass);

  plan.rows = 0;
  plan.sure_rows = 1;
  plan.cell_words.resize(2 + kCellsPerMeasure * run.query.aggregates.size());
  Groups groups(plan);
  const std::span<Int128> cells = groups.only_group();
  cells[plan.rows] = result.candidate_rows;
  cells[plan.sure_rows] = result.sure_rows;
  for (Expr aggregate : run.query.aggregates) {
    const int first = 2 + kCellsPerMeasure * static_cast<int>(plan.measures.size());
    Measure& measure = plan.measures.emplace_back(Measure{plan.rows, plan.sure_rows});
    if (aggregate->operands.empty()) continue;
    const Column& column = run.query.column_of(aggregate->operand());
    const int bits = summed_bits(run, *aggregate);
    const Part sure = part_of(column, bits, result.sure_rows, pass.tallied, result.sure_counts);
    const Part maybe =
        part_of(column, bits, result.candidate_rows - result.sure_rows, pass.tallied, result.maybe_counts);
    measure = {first, first + 1, {first + 2}, {first + 3}};
    cells[measure.count] = sure.count + maybe.count;
    cells[measure.sure_count] = sure.count;
    if (is_known_extreme(run, *aggregate)) put_extreme(*aggregate, column, measure, cells);
    if (!is_summed(*aggregate)) continue;
    // Of the rows that may be in, the low bound takes only negative values and the high bound only positive.
    const Range column_range{column.base, column.ordinal(column.max_code)};
    const Int128 low =
        column_range.high <= 0 ? maybe.sum.low : maybe.count * std::min<Int128>(column_range.low, 0);
    const Int128 high =
        column_range.low >= 0 ? maybe.sum.high : maybe.count * std::max<Int128>(column_range.high, 0);
    cells[measure.low.cell] = sure.sum.low + low;
    cells[measure.high.cell] = sure.sum.high + high;
    measure.least = column.value(0);
    measure.greatest = column.value(column.max_code);
  }
  return groups;
}

}  // namespace clscope::query
