// Launches a pass's kernels on one batch, in one round trip to the device.
#pragma once

#include "engine/query/launch/control_block.h"
#include "engine/query/launch/kernel_set.h"
#include "engine/query/launch/result_reader.h"
#include "engine/query/place/lookup_arena.h"

namespace clscope::query {

class Launcher {
 public:
  Launcher(ProgramCache& cache, const Context& context, Queue& queue, const DeviceTraits& traits)
      : context_(context),
        queue_(queue),
        traits_(traits),
        kernels_(cache, context, traits),
        lookups_(context, queue, traits),
        buffers_(context, traits),
        results_(context, queue, traits, buffers_) {}

  // Adds the batch's share to `result`.
  void run(const Pass& pass, const Batch& batch, const PassOptions& options, PassResult& result);

  // Fills `packed` with the program's bundles for every row of the batch.
  void pack(const RowProgram& program, const Batch& batch, const PassOptions& options, const Buffer& packed);

  // Writes the program's outputs for each of the batch's rows at `positions`. Throws SqlError.
  void project(const RowProgram& program, const Batch& batch, std::span<const std::uint32_t> positions,
               std::span<std::uint64_t> outputs);

  KernelSet& kernels() { return kernels_; }
  LookupArena& lookups() { return lookups_; }
  void release_scratch() { buffers_.release_large_table(); }

 private:
  GroupTables size_tables(const BatchRun& run, std::uint64_t slots) const;
  void encode(BatchRun& run);
  void enqueue_select(BatchRun& run, std::size_t mask);
  void enqueue_program(BatchRun& run);
  void enqueue_tallies(BatchRun& run);
  void finish_stage(const BatchRun& run, StageCost& cost, const ChosenKernel& kernel,
                    const std::function<void()>& enqueue);

  void write_control();
  void launch(const ChosenKernel& chosen, std::uint64_t pieces, std::uint64_t most_cpu_items,
              std::uint64_t most_gpu_groups = 0);

  Context context_;
  Queue& queue_;
  DeviceTraits traits_;
  KernelSet kernels_;
  LookupArena lookups_;
  ControlBlock control_;  // a write that does not block uses it, so it outlives a call that fails
  ScratchBuffers buffers_;
  ResultReader results_;
};

}  // namespace clscope::query
