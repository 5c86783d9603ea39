// Runs jobs off the caller's thread: in turn on one worker thread, or each on a side thread.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <mutex>
#include <string>
#include <thread>

#include "engine/job/progress.h"

namespace clscope {

enum class Lane : std::uint8_t {
  Worker,  // one job at a time, in order: whatever uses the query engine
  Side,    // at once, beside the others: probes, imports, builds and child processes
};

struct Request {
  std::string tag;  // a newer request drops a waiting one of the same tag; an empty tag matches none
  Lane lane = Lane::Worker;
  Progress progress;           // cancelled when the request is dropped or the Worker ends
  std::function<void()> work;  // must not throw
};

// Every member may be called from any thread.
class Worker {
 public:
  Worker();
  // Drops what waits, cancels what runs, and waits for it to end.
  ~Worker();
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  void submit(Request request);

 private:
  struct SideJob {
    Progress progress;
    std::thread thread;
    bool ended = false;
  };

  void serve();
  void start_aside(Request request);

  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<Request> waiting_;
  Progress running_;
  std::list<SideJob> side_jobs_;
  bool ending_ = false;
  std::thread thread_;
};

}  // namespace clscope
