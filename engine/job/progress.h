// How a long job says how far it is, and learns that it should stop.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string_view>

#include "engine/job/error.h"

namespace clscope {

// Copies share one cancel flag. Every member may be called from any thread.
class Progress {
 public:
  // `fraction` runs from 0 to 1, and is negative where the end is unknown.
  using Listener = std::function<void(std::string_view stage, double fraction)>;

  Progress() = default;
  explicit Progress(Listener listener) : listener_(std::move(listener)) {}

  void cancel() const { *cancelled_ = true; }
  bool cancelled() const { return *cancelled_; }
  void throw_if_cancelled() const {
    if (cancelled()) throw Cancelled();
  }

  // Throws Cancelled when the job should stop.
  void report(std::string_view stage, double fraction = -1) const {
    throw_if_cancelled();
    if (listener_) listener_(stage, fraction);
  }

 private:
  Listener listener_;
  std::shared_ptr<std::atomic<bool>> cancelled_ = std::make_shared<std::atomic<bool>>(false);
};

}  // namespace clscope
