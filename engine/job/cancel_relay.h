// Cancels one Progress once another is cancelled, for a part of a job that has a Progress of its own.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "engine/job/progress.h"

namespace clscope {

class CancelRelay {
 public:
  CancelRelay(const Progress& from, const Progress& to)
      : thread_([from, to](const std::stop_token& ending) {
          std::mutex mutex;
          std::unique_lock lock(mutex);
          std::condition_variable_any never;
          while (!ending.stop_requested() && !from.cancelled())
            never.wait_for(lock, ending, std::chrono::milliseconds(20), [] { return false; });
          if (from.cancelled()) to.cancel();
        }) {}

 private:
  std::jthread thread_;
};

}  // namespace clscope
