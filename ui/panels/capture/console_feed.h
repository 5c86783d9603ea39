// Passes a capture's printf and build logs to the console, each once, also while the capture grows.
#pragma once

#include <mutex>
#include <set>

#include "engine/capture/capture.h"

namespace clscope {

class Console;

class CaptureConsoleFeed {
 public:
  // Reads the file, so keep it off the GUI thread.
  void feed(Console& console, const capture::Capture& capture);

 private:
  std::mutex mutex_;
  std::size_t printed_ = 0;
  std::set<capture::Digest> logs_;
};

}  // namespace clscope
