// Times commands by their events, and by the host's clock for drivers whose timestamps make no sense.
#pragma once

#include <functional>

#include "engine/job/stopwatch.h"
#include "engine/launch/timed_command.h"
#include "engine/opencl/handles.h"

namespace clscope {

class Timeline {
 public:
  explicit Timeline(Queue& queue) : queue_(queue) {}

  void add(std::string name, bool is_kernel, const std::function<void(Event&)>& enqueue);

  // rusticl answers 0, 1, 2 and 3 for every command.
  bool needs_host_clock() const;

  std::vector<TimedCommand> commands() const;

 private:
  Queue& queue_;
  Stopwatch clock_;
  std::vector<TimedCommand> by_host_;
  std::vector<Profile> profiles_;
};

}  // namespace clscope
