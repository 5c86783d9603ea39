// One pass over a table: a select, and what is then done with its rows.
#pragma once

#include "engine/query/launch/groups.h"
#include "engine/query/place/residency.h"

namespace clscope::query {

constexpr int kBinBits = device::BIN_BITS;
constexpr std::size_t kBinCounters = (1 << kBinBits) + 1;  // the last counts NULLs
constexpr std::size_t kMostTalliedPlanes = device::MAX_PLANES;
constexpr std::size_t kMostFilters = 8;

// kBinBits planes, most significant first, then the plane of present values; any may be kNoPlane.
using BinPlanes = std::array<std::uint32_t, kBinBits + 1>;

// Planes that are no part of the table but have its chunks: chunk after chunk, and plane after plane in each.
struct BinPage {
  std::uint32_t planes = 0;
  std::vector<std::uint32_t> words;
};

struct BinSet {
  BinPlanes planes{};
  std::shared_ptr<const BinPage> page;  // that has those planes; null if the table does
};

// A condition of which several sets of bins need the same mask.
struct Filter {
  std::vector<SelectStep> steps;
  std::vector<bool> narrows;  // for each set of bins
};

struct Pass {
  TablePtr table;
  std::optional<int> bits;  // the leading bits for bounds; nothing for an exact pass
  std::span<const SelectStep> steps;

  // Fills `groups`, if that is set; otherwise it narrows the masks that the rest of the pass reads.
  const RowProgram* program = nullptr;
  const GroupPlan* groups = nullptr;

  PlaneList tallied;
  std::vector<BinSet> bins;
  std::span<const Filter> filters;  // in place of `steps`, for a pass of bins alone
  bool count_chunks = false;
  bool read_masks = false;        // of a single batch
  std::uint64_t most_listed = 0;  // the candidates are listed if they are no more than these
  bool traced = false;            // the one pass of a query that QuerySettings::trace applies to

  // Such a pass takes what is on the device and moves nothing there for good.
  std::optional<ChunkRange> only_chunks;
};

// The time is known only with QuerySettings::profile.
struct StageCost {
  std::string routine;  // empty if the stage did not run
  std::uint64_t bytes = 0;
  double milliseconds = 0;
};

struct PassResult {
  std::uint64_t sure_rows = 0;  // after the select
  std::uint64_t candidate_rows = 0;

  // For each tallied plane, then kBinCounters for each set of bins.
  std::vector<std::uint64_t> sure_counts;
  std::vector<std::uint64_t> maybe_counts;
  std::optional<Groups> groups;
  std::vector<std::uint32_t> chunk_counts;
  std::vector<std::uint64_t> listed_rows;  // rising
  std::vector<std::uint32_t> candidate_mask;
  std::vector<std::uint32_t> sure_mask;  // only for bounds
  std::optional<SqlError> failure;

  StageCost select;
  StageCost rows;
  StageCost tally;
};

PassResult empty_result(const Pass& pass);

// `later` is from a device that ran at the same time, on later chunks.
void add_result(PassResult& result, PassResult later);

// Every plane that the pass may read, in order.
PlaneList planes_of(const Pass& pass);

}  // namespace clscope::query
