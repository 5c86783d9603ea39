#include "engine/query/execute/executor.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/job/stopwatch.h"
#include "engine/query/execute/query_device.h"
#include "engine/system/memory/heap.h"

namespace clscope::query {
namespace {

// From where a fused kernel or a packed copy repays its making in a few queries.
constexpr std::uint64_t kLargeTable = 1 << 22;

// Other widths differ in their shape and their planes, and moving the slider must not start a build or a
// copy.
bool has_usual_width(const Pass& pass) { return pass.bits.value_or(kDefaultBits) == kDefaultBits; }

Fusing fusing_for(const Pass& pass, Fusion fusion) {
  if (fusion == Fusion::Always) return Fusing::Now;
  if (fusion == Fusion::Never || pass.table->rows < kLargeTable) return Fusing::No;
  if (fusion == Fusion::Wait) return Fusing::Now;
  return has_usual_width(pass) ? Fusing::InBackground : Fusing::IfBuilt;
}

bool may_pack(const Pass& pass, Packing packing) {
  if (pass.program == nullptr || pass.only_chunks || packing == Packing::Never) return false;
  return packing == Packing::Always || (pass.table->rows >= kLargeTable && has_usual_width(pass));
}

}  // namespace

Executor::Executor(ProgramCache& cache) : cache_(cache) {}
Executor::~Executor() = default;

void Executor::use_devices(std::vector<std::shared_ptr<Context>> contexts) {
  devices_.clear();
  contexts_ = std::move(contexts);
}

void Executor::set_settings(const QuerySettings& settings) {
  if (settings.form != settings_.form || settings.hide_fp64 != settings_.hide_fp64 ||
      settings.memory_budget != settings_.memory_budget || settings.packing != settings_.packing) {
    devices_.clear();
  }
  settings_ = settings;
}

void Executor::open_devices() {
  if (!devices_.empty()) return;
  if (contexts_.empty()) throw Error("no OpenCL device is in use, and queries run only on one");
  const Stopwatch stopwatch;
  std::vector<std::unique_ptr<QueryDevice>> devices;
  share_ends_.clear();
  for (const auto& context : contexts_) {
    devices.push_back(std::make_unique<QueryDevice>(cache_, context, settings_));
    share_ends_.push_back(contexts_.size() > 1 ? devices.back()->measure_speed() : 1);
  }
  std::partial_sum(share_ends_.begin(), share_ends_.end(), share_ends_.begin());
  for (double& end : share_ends_) end /= share_ends_.back();
  devices_ = std::move(devices);
  setup_milliseconds_ += stopwatch.milliseconds();
}

Planner Executor::planner() {
  open_devices();
  return {lookups_, std::all_of(devices_.begin(), devices_.end(),
                                [](const auto& device) { return device->traits().has_fp64; })};
}

ChunkRange Executor::share_of(std::size_t device, const Table& table) const {
  const auto end_of = [&](std::size_t index) {
    return static_cast<std::uint64_t>(std::llround(share_ends_[index] * static_cast<double>(table.chunks())));
  };
  return {device == 0 ? 0 : end_of(device - 1), end_of(device)};
}

void Executor::on_devices(const Table& table, ChunkRange chunks,
                          const std::function<void(std::size_t, ChunkRange)>& work) {
  open_devices();
  const auto setup_during_work = [&](std::size_t device) {
    const double before = devices_[device]->setup_milliseconds();
    work(device, share_of(device, table));
    return devices_[device]->setup_milliseconds() - before;
  };
  std::vector<std::size_t> involved;
  for (std::size_t device = 0; device < devices_.size(); ++device) {
    if (share_of(device, table).within(chunks).count() > 0) involved.push_back(device);
  }
  // Even a deferred future makes system calls, which show beside a query of a third of a millisecond.
  if (involved.size() == 1) {
    setup_milliseconds_ += setup_during_work(involved.front());
    return;
  }
  std::vector<std::future<double>> runs;
  runs.reserve(involved.size());
  for (const std::size_t device : involved)
    runs.push_back(std::async(std::launch::async, setup_during_work, device));
  double setup = 0;
  for (auto& run : runs) setup = std::max(setup, run.get());
  setup_milliseconds_ += setup;
}

void Executor::upload(const TablePtr& table, const Progress& progress) {
  on_devices(*table, {0, table->chunks()},
             [&](std::size_t device, ChunkRange share) { devices_[device]->upload(table, share, progress); });
}

void Executor::forget(const Table& table) {
  lookups_.clear();
  for (const auto& device : devices_) device->forget(table);
}

void Executor::warm(const Progress& progress) {
  open_devices();
  for (const auto& device : devices_) device->warm(progress);
}

void Executor::add_memory_use(MemoryUse& use) const {
  use.packed_bytes += lookups_.bytes();
  for (const auto& device : devices_) device->add_memory_use(use);
}

PassResult Executor::run(const Pass& pass, const Progress& progress) {
  const PassOptions options{fusing_for(pass, settings_.fusion), settings_.trace && pass.traced,
                            settings_.profile, may_pack(pass, settings_.packing)};
  std::vector<std::optional<PassResult>> parts(contexts_.size());
  on_devices(*pass.table, pass.only_chunks.value_or(ChunkRange{0, pass.table->chunks()}),
             [&](std::size_t device, ChunkRange share) {
               parts[device] = devices_[device]->run(pass, share, options, progress);
             });
  std::optional<PassResult> all;
  for (auto& part : parts) {
    if (part && all) {
      add_result(*all, std::move(*part));
    } else if (part) {
      all = std::move(part);
    }
  }
  if (!all) return empty_result(pass);
  if (all->failure && !pass.bits) throw SqlError(*all->failure);
  return std::move(*all);
}

std::vector<std::uint64_t> Executor::project(const TablePtr& table, const RowProgram& program,
                                             std::span<const std::uint64_t> rows, const Progress& progress) {
  std::vector<std::uint64_t> outputs;
  reserve_huge(outputs, rows.size() * program.outputs);
  outputs.resize(rows.size() * program.outputs);
  if (outputs.empty()) return outputs;
  const ChunkRange chunks{rows.front() / table->chunk_rows, rows.back() / table->chunk_rows + 1};
  on_devices(*table, chunks, [&](std::size_t device, ChunkRange share) {
    const std::size_t first = std::ranges::lower_bound(rows, share.first * table->chunk_rows) - rows.begin();
    const std::size_t end = std::ranges::lower_bound(rows, share.end * table->chunk_rows) - rows.begin();
    devices_[device]->upload(table, share, progress);
    devices_[device]->project(
        table, program, rows.subspan(first, end - first),
        std::span(outputs).subspan(first * program.outputs, (end - first) * program.outputs), progress);
  });
  return outputs;
}

}  // namespace clscope::query
