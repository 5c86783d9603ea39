// Launches a pass's kernels on one batch, in one round trip to the device.
#pragma once

#include "engine/opencl/pinned_memory.h"
#include "engine/query/execute/control_block.h"
#include "engine/query/execute/kernel_set.h"
#include "engine/query/execute/lookup_arena.h"
#include "engine/system/pages.h"

namespace clscope::query {

// How one pass is to be run.
struct PassOptions {
  Fusing fusing = Fusing::No;
  bool trace = false;
  bool profile = false;
  bool may_pack = false;
};

class Launcher {
 public:
  Launcher(ProgramCache& cache, const Context& context, Queue& queue, const DeviceTraits& traits)
      : context_(context),
        queue_(queue),
        traits_(traits),
        kernels_(cache, context, traits),
        lookups_(context, queue, traits) {}

  // Adds the batch's share to `result`.
  void run(const Pass& pass, const Batch& batch, const PassOptions& options, PassResult& result);

  // Fills `packed` with the program's bundles for every row of the batch.
  void pack(const RowProgram& program, const Batch& batch, const PassOptions& options, const Buffer& packed);

  // Writes the program's outputs for each of the batch's rows at `positions`. Throws SqlError.
  void project(const RowProgram& program, const Batch& batch, std::span<const std::uint32_t> positions,
               std::span<std::uint64_t> outputs);

  KernelSet& kernels() { return kernels_; }
  LookupArena& lookups() { return lookups_; }
  void release_scratch();

 private:
  struct Run;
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

  struct PageCopy {
    std::weak_ptr<const BinPage> page;
    ChunkRange chunks;
    Buffer buffer;
  };

  GroupTables size_tables(const Run& run, std::uint64_t slots) const;
  void encode(Run& run);
  void enqueue_select(Run& run, std::size_t mask);
  void enqueue_program(Run& run);
  void enqueue_tallies(Run& run);
  Buffer page_buffer(const std::shared_ptr<const BinPage>& page, const Batch& batch);
  void collect(Run& run);
  std::vector<std::uint32_t> read_mask(const Buffer& buffer, const Batch& batch);
  void collect_rows(const Run& run);
  void collect_groups(const Run& run, Groups& groups);
  void finish_stage(const Run& run, StageCost& cost, const ChosenKernel& kernel,
                    const std::function<void()>& enqueue);

  void write_control();
  void read_counters(std::size_t words);
  void launch(const ChosenKernel& chosen, std::uint64_t pieces, std::uint64_t most_cpu_items,
              std::uint64_t most_gpu_groups = 0);
  // For an argument that the launch does not touch: clvk refuses a null one.
  const Buffer& unused() { return at_least(unused_buffer_, 0); }
  const Buffer& at_least(Buffer& buffer, std::uint64_t bytes);
  const Buffer& table_buffer(std::uint64_t bytes);

  Context context_;
  Queue& queue_;
  DeviceTraits traits_;
  KernelSet kernels_;
  LookupArena lookups_;

  // Commands that do not block use these, so they outlive a call that fails.
  ControlBlock control_;
  std::vector<std::uint32_t> counters_;
  std::optional<PinnedMemory> pinned_;

  std::vector<PageCopy> page_copies_;  // the latest last
  Buffer control_buffer_;
  Buffer sure_mask_;
  Buffer candidate_mask_;
  Pages table_pages_;  // under the next, where a CPU has a large one
  Buffer table_buffer_;
  Buffer unused_buffer_;
};

}  // namespace clscope::query
