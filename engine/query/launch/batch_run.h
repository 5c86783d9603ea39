// One pass on one batch: which kernels it needs, and where its parts lie in the control block.
#pragma once

#include "engine/query/launch/kernel_set.h"
#include "engine/query/launch/pass.h"

namespace clscope::query {

constexpr std::uint64_t kCellBytes = sizeof(std::uint64_t);
constexpr std::uint32_t kLongestList = 1024;  // of rows that the device lists
constexpr std::uint64_t kWordsForAList = 8 * std::uint64_t{kLongestList};

// How one pass is to be run.
struct PassOptions {
  Fusing fusing = Fusing::No;
  bool trace = false;
  bool profile = false;
  bool may_pack = false;
};

// The size of the table of groups, and how many there are of it.
struct GroupTables {
  std::uint64_t slots = 0;
  std::uint64_t copies = 1;
  std::uint32_t replicas = 0;
  std::uint64_t stride = 0;  // cells from one copy to the next

  std::uint64_t cells() const { return stride * copies; }
  // Then they travel in the control block.
  bool is_small() const { return cells() <= 4096; }
};

struct BatchRun {
  const Pass& pass;
  const Batch& batch;
  const PassOptions& options;
  PassResult& result;

  bool rewrites_masks = pass.program != nullptr && pass.groups == nullptr;
  bool lists_rows = pass.most_listed > 0;
  // A short list costs less to read than a long mask.
  bool lists_on_device = lists_rows && batch.mask_words() > kWordsForAList;
  bool selects = !pass.steps.empty() || !pass.filters.empty() || batch.entry_offset != kNoPlane ||
                 rewrites_masks || pass.read_masks || lists_rows;
  bool writes_candidates = selects && (pass.program != nullptr || !result.sure_counts.empty() ||
                                       pass.count_chunks || pass.read_masks || lists_rows);
  bool writes_sure = writes_candidates && pass.bits;

  Assembly assembly;
  std::vector<std::int64_t> constants;
  GroupTables tables;

  // Places in the control block.
  std::uint32_t chunk_counts = device::FIRST_TALLY + 2 * result.sure_counts.size();
  std::uint32_t row_list = chunk_counts + (pass.count_chunks ? batch.chunks.count() : 0);
  std::uint32_t counters_end = row_list + (lists_on_device ? 1 + kLongestList : 0);
  std::uint32_t small_tables = 0;
  std::uint32_t results_end = 0;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> steps;  // for each mask
  std::uint32_t layout = 0;
  std::uint32_t tallied = 0;
  std::vector<std::uint32_t> bins;
};

}  // namespace clscope::query
