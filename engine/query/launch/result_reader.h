// Reads a launch's counters, groups, rows and masks back, and adds them to the pass's result.
#pragma once

#include "engine/opencl/pinned_memory.h"
#include "engine/query/launch/batch_run.h"
#include "engine/query/launch/scratch_buffers.h"

namespace clscope::query {

class ResultReader {
 public:
  ResultReader(const Context& context, Queue& queue, const DeviceTraits& traits, ScratchBuffers& buffers)
      : context_(context), queue_(queue), traits_(traits), buffers_(buffers) {}

  // Waits for the kernels, and gives the first words of the control block.
  std::span<const std::uint32_t> read_counters(std::size_t words);
  // After read_counters().
  void collect(BatchRun& run);

  // Waits for the project kernel. Throws SqlError where the program failed for a row.
  void read_projected(const RowProgram& program, std::span<std::uint64_t> outputs);

 private:
  std::vector<std::uint32_t> read_mask(const Buffer& buffer, const Batch& batch);
  void collect_rows(const BatchRun& run);
  void collect_groups(const BatchRun& run, Groups& groups);

  Context context_;
  Queue& queue_;
  DeviceTraits traits_;
  ScratchBuffers& buffers_;
  // Commands that do not block write to these, so they outlive a call that fails.
  std::vector<std::uint32_t> counters_;
  std::optional<PinnedMemory> pinned_;
};

}  // namespace clscope::query
