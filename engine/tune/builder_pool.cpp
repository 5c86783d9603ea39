#include "engine/tune/builder_pool.h"

#include <algorithm>
#include <future>

#include "engine/job/parallel.h"
#include "engine/system/memory/free_memory.h"
#include "engine/workbench/kernel_process.h"

namespace clscope {
namespace {

// A compiler on the host, or a context on a GPU.
constexpr std::uint64_t kProcessBytes = 600 << 20;

}  // namespace

BuilderPool::BuilderPool(const Workbench& model, ProgramCache& cache, const DeviceInfo& device,
                         std::uint64_t buffer_bytes, bool full_outlines)
    : console_(model.console()),
      cache_(cache),
      columns_(model.columns),
      full_outlines_(full_outlines),
      always_awake_(device.type == DeviceType::Cpu ? 2 : 1) {
  std::uint64_t room = available_memory_bytes() / (kProcessBytes + 2 * buffer_bytes);
  if (device.type == DeviceType::Gpu)
    room = std::min(room, device.memory_bytes.value_or(0) / 2 / kProcessBytes);
  processes_.resize(std::clamp<std::uint64_t>(room, 1, parallel_threads()));
  for (auto& each : processes_) each = std::make_shared<KernelProcesses>(console_, cache_);
  follow(model.progress());
}

BuilderPool::~BuilderPool() { leave(0); }

void BuilderPool::follow(const Progress& progress) {
  benches_.clear();
  progress_ = Progress();
  relay_.emplace(progress, progress_);
  for (const auto& processes : processes_) {
    Workbench& bench =
        *benches_.emplace_back(std::make_unique<Workbench>(console_, cache_, progress_, processes));
    bench.columns = columns_;
    bench.full_outlines = full_outlines_;
  }
}

void BuilderPool::spread(std::size_t count, const Work& work, const std::function<void()>& meanwhile) {
  std::atomic<std::size_t> next = 0;
  const auto serve = [&](std::size_t builder) {
    for (std::size_t item = next++; item < count; item = next++) {
      if (work(item, builder)) compiles_ = true;
    }
  };
  std::vector<std::future<void>> threads;
  try {
    std::size_t ended = 0;
    do {
      while (threads.size() < std::min({size(), count, compiles_ ? size() : always_awake_}))
        threads.push_back(std::async(std::launch::async, serve, threads.size()));
      meanwhile();
      if (ended < threads.size() &&
          threads[ended].wait_for(std::chrono::milliseconds(20)) == std::future_status::ready)
        threads[ended++].get();
    } while (ended < threads.size());
  } catch (...) {
    progress_.cancel();  // or the futures would wait for all the work
    throw;
  }
}

void BuilderPool::leave(double patience_seconds) {
  std::vector<std::future<void>> threads;
  for (const auto& bench : benches_)
    threads.push_back(std::async(std::launch::async, [&] { bench->leave(patience_seconds); }));
}

}  // namespace clscope
