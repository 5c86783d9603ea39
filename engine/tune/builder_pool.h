// Child processes that build candidates side by side, each keeping its programs for the timing.
#pragma once

#include <atomic>

#include "engine/job/cancel_relay.h"
#include "engine/workbench/workbench.h"

namespace clscope {

class BuilderPool {
 public:
  // One process to a core, as far as the memories hold `buffer_bytes` for each. The builders take their
  // columns and their cancelling from `model`, and start only when they are needed.
  BuilderPool(const Workbench& model, ProgramCache& cache, const DeviceInfo& device,
              std::uint64_t buffer_bytes, bool full_outlines);
  ~BuilderPool();

  std::size_t size() const { return benches_.size(); }
  Workbench& bench(std::size_t builder) { return *benches_.at(builder); }

  // Calls `work` for 0 to count - 1, each on some builder's thread, and `meanwhile` now and then on this one.
  // Loading a binary is quicker than starting a process, so most builders stay idle until a call has given
  // true, for "I had to compile".
  using Work = std::function<bool(std::size_t item, std::size_t builder)>;
  void spread(std::size_t count, const Work& work, const std::function<void()>& meanwhile);

  // From now on the builders follow `progress`, also if they have been cancelled.
  void follow(const Progress& progress);

  // Has the children store their binaries, and finish by themselves after that long.
  void leave(double patience_seconds);

 private:
  Console& console_;
  ProgramCache& cache_;
  std::vector<LoadedColumn> columns_;
  bool full_outlines_;
  std::size_t always_awake_;
  std::atomic<bool> compiles_ = false;
  std::vector<std::shared_ptr<KernelProcesses>> processes_;
  Progress progress_;  // without a listener, which is not for many threads
  std::optional<CancelRelay> relay_;
  std::vector<std::unique_ptr<Workbench>> benches_;
};

}  // namespace clscope
