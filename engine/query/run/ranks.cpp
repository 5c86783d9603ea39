#include "engine/query/run/ranks.h"

namespace clscope::query {

BinPlanes bin_planes(const Column& column, int first, int count) {
  BinPlanes planes{};
  planes.fill(kNoPlane);
  for (int plane = 0; plane < count; ++plane)
    planes.at(kBinBits - count + plane) = column.first_plane + first + plane;
  if (column.nulls > 0) planes.back() = column.present_plane();
  return planes;
}

// Of the rows whose leading `bits` planes spell `prefix`, by their next planes.
const std::vector<std::uint64_t>& Ranks::counts_under(UInt128 prefix, int bits) {
  std::vector<std::uint64_t>& counts = counts_[{prefix, bits}];
  if (!counts.empty()) return counts;
  const Column& column = run_.table->columns[column_];
  const int rest = column.bits() - bits;
  std::vector<SelectStep> steps = run_.selection.steps;
  // It leaves the fewest rows, so it goes first.
  if (bits > 0)
    steps.insert(steps.begin(),
                 {StepKind::Range, column_, false, prefix << rest, ((prefix + 1) << rest) - 1});
  Pass pass = run_.filter_pass();
  pass.steps = steps;
  pass.bins = {{bin_planes(column, bits, std::min(rest, kBinBits))}};
  return counts = run_.run(pass).sure_counts;
}

Value Ranks::at(std::uint64_t rank) {
  const Column& column = run_.table->columns[column_];
  UInt128 prefix = 0;
  for (int bits = 0; bits < column.bits(); bits += kBinBits) {
    const std::vector<std::uint64_t>& counts = counts_under(prefix, bits);
    std::size_t bin = 0;
    for (; rank >= counts.at(bin); ++bin) rank -= counts[bin];
    prefix = prefix << std::min(column.bits() - bits, kBinBits) | bin;
  }
  return column.value(static_cast<std::uint64_t>(prefix & ((UInt128{1} << column.code_bits) - 1)));
}

}  // namespace clscope::query
