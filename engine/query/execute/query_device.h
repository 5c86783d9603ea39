// Runs passes over one device's share of a table, wherever the planes that they need lie.
#pragma once

#include "engine/query/launch/launcher.h"

namespace clscope::query {

class QueryDevice {
 public:
  QueryDevice(ProgramCache& cache, std::shared_ptr<Context> context, const QuerySettings& settings);

  const DeviceTraits& traits() const { return traits_; }

  void upload(const TablePtr& table, ChunkRange share, const Progress& progress);
  void forget(const Table& table);
  void warm(const Progress& progress);

  PassResult run(const Pass& pass, ChunkRange share, const PassOptions& options, const Progress& progress);

  // `rows` rise; `outputs` takes the program's outputs for one after the other.
  void project(const TablePtr& table, const RowProgram& program, std::span<const std::uint64_t> rows,
               std::span<std::uint64_t> outputs, const Progress& progress);

  // Bytes of planes a second.
  double measure_speed();

  // Spent so far on builds and uploads.
  double setup_milliseconds() {
    return launcher_.kernels().build_milliseconds() + residency_.upload_milliseconds();
  }
  void add_memory_use(MemoryUse& use);

 private:
  void run_batches(const Pass& pass, ChunkRange chunks, const PassOptions& options, const Progress& progress,
                   PassResult& result);
  void run_resident(const Pass& pass, ChunkRange chunks, const PassOptions& options, const PassResult& result,
                    const BatchVisitor& run_batch);
  bool refine_from_host(const Pass& pass, ChunkRange chunks, const PassOptions& options,
                        const Progress& progress, PassResult& result);
  // Runs `work`; again without packed copies if memory ran out. If the device fails, says which one.
  void guarded(const std::function<void()>& work);

  std::shared_ptr<Context> context_;
  DeviceTraits traits_;
  Queue queue_;
  Residency residency_;
  Launcher launcher_;
};

}  // namespace clscope::query
