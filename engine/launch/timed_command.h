// When one command of a run was queued, submitted and running.
#pragma once

#include <string>

namespace clscope {

// In milliseconds since the first command was queued.
struct TimedCommand {
  std::string name;  // "write x", "saxpy", "read y"
  bool is_kernel = false;
  double queued = 0, submitted = 0, started = 0, ended = 0;
};

}  // namespace clscope
