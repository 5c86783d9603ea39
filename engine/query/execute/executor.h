// Shares each table's chunks among the active devices, and merges what they find.
#pragma once

#include "engine/query/launch/pass.h"

namespace clscope::query {

class QueryDevice;

class Executor {
 public:
  explicit Executor(ProgramCache& cache);
  ~Executor();

  void use_devices(std::vector<std::shared_ptr<Context>> contexts);
  const QuerySettings& settings() const { return settings_; }
  void set_settings(const QuerySettings& settings);

  // Plans must suit every device.
  Planner planner();
  LookupCache& lookups() { return lookups_; }

  void upload(const TablePtr& table, const Progress& progress);
  void forget(const Table& table);
  void warm(const Progress& progress);

  // An exact pass throws its failure; one for bounds returns it.
  PassResult run(const Pass& pass, const Progress& progress);

  // The program's outputs for each of `rows`, which rise.
  std::vector<std::uint64_t> project(const TablePtr& table, const RowProgram& program,
                                     std::span<const std::uint64_t> rows, const Progress& progress);

  // Spent so far on builds and uploads that held up a query.
  double setup_milliseconds() const { return setup_milliseconds_; }
  void add_memory_use(MemoryUse& use) const;

 private:
  void open_devices();
  ChunkRange share_of(std::size_t device, const Table& table) const;
  // Calls `work` side by side for the devices that have some of `chunks`.
  void on_devices(const Table& table, ChunkRange chunks,
                  const std::function<void(std::size_t, ChunkRange share)>& work);

  ProgramCache& cache_;
  QuerySettings settings_;
  LookupCache lookups_;
  std::vector<std::shared_ptr<Context>> contexts_;
  std::vector<std::unique_ptr<QueryDevice>> devices_;  // opened at their first use
  std::vector<double> share_ends_;                     // rising to 1
  double setup_milliseconds_ = 0;
};

}  // namespace clscope::query
