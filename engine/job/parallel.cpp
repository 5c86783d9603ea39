#include "engine/job/parallel.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>

namespace clscope {

int parallel_threads() { return tbb::this_task_arena::max_concurrency(); }

void for_each_in_parallel(std::uint64_t count, const Progress& progress, std::string_view stage,
                          const std::function<void(std::uint64_t)>& work) {
  constexpr std::uint64_t kReports = 100;
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<std::uint64_t> next = 0;
  std::uint64_t next_report = 0;
  std::mutex mutex;
  std::exception_ptr failure;
  const auto take_pieces = [&](int /*thread*/) {
    try {
      for (std::uint64_t piece = next++; piece < count; piece = next++) {
        progress.throw_if_cancelled();
        if (!stage.empty() && std::this_thread::get_id() == caller && piece >= next_report) {
          next_report = piece + count / kReports;
          progress.report(stage, static_cast<double>(piece) / static_cast<double>(count));
        }
        work(piece);
      }
    } catch (...) {
      next = count;
      const std::scoped_lock lock(mutex);
      if (!failure) failure = std::current_exception();
    }
  };
  if (count <= 1) {
    take_pieces(0);
  } else {
    const auto threads = static_cast<int>(std::min<std::uint64_t>(count, parallel_threads()));
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, threads, take_pieces); });
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace clscope
