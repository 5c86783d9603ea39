#include "engine/job/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace clscope {
namespace {

// Not oneTBB or OpenMP: drivers run in this process and bring their own releases of those, which cannot load
// once another library of the same name is there.
class ThreadPool {
 public:
  ThreadPool() {
    try {
      for (int i = 1; i < parallel_threads(); ++i) std::thread(&ThreadPool::serve, this).detach();
    } catch (const std::system_error&) {  // fewer threads do the same work
    }
  }

  // Calls `work`, which must not throw, here and on up to `others` threads that are idle before it returns.
  void share(const std::function<void()>& work, int others) {
    Offer offer{work, others};
    std::unique_lock lock(mutex_);
    offers_.push_back(&offer);
    lock.unlock();
    for (int i = 0; i < others; ++i) offered_.notify_one();
    work();
    lock.lock();
    std::erase(offers_, &offer);
    offer.left.wait(lock, [&] { return offer.working == 0; });
  }

 private:
  struct Offer {
    const std::function<void()>& work;
    int places = 0;
    int working = 0;
    std::condition_variable left;
  };

  void serve() {
    for (std::unique_lock lock(mutex_);;) {
      offered_.wait(lock, [&] { return !offers_.empty(); });
      Offer& offer = *offers_.back();
      if (--offer.places == 0) offers_.pop_back();
      ++offer.working;
      lock.unlock();
      offer.work();
      lock.lock();
      if (--offer.working == 0) offer.left.notify_one();
    }
  }

  std::mutex mutex_;
  std::condition_variable offered_;
  std::vector<Offer*> offers_;
};

}  // namespace

int parallel_threads() {
  static const int threads = [] {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
    return static_cast<int>(std::max(std::thread::hardware_concurrency(), 1U));
  }();
  return threads;
}

void for_each_in_parallel(std::uint64_t count, const Progress& progress, std::string_view stage,
                          const std::function<void(std::uint64_t)>& work) {
  constexpr std::uint64_t kReports = 100;
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<std::uint64_t> next = 0;
  std::uint64_t next_report = 0;
  std::mutex mutex;
  std::exception_ptr failure;
  const auto take_pieces = [&] {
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
  if (const auto threads = static_cast<int>(std::min<std::uint64_t>(count, parallel_threads()));
      threads > 1) {
    static auto* const pool = new ThreadPool;  // never destroyed, as its threads never end
    pool->share(take_pieces, threads - 1);
  } else {
    take_pieces();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace clscope
