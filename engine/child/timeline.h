// Times commands by their events, and by the host's clock for drivers whose timestamps make no sense.
#pragma once

#include <functional>

#include "engine/job/stopwatch.h"
#include "engine/launch/timed_command.h"
#include "engine/opencl/handles.h"

namespace clscope {

// rusticl answers 0, 1, 2 and 3 for every command.
bool has_usable_timestamps(const Context& context, Queue& queue);

class Timeline {
 public:
  // The host's clock can time a command only by waiting for it, so only then does add() wait.
  Timeline(Queue& queue, bool host_clock) : queue_(queue), host_clock_(host_clock) {}

  void add(std::string name, bool is_kernel, const std::function<void(Event&)>& enqueue);
  // Waits for all that was added.
  void settle();

  std::vector<TimedCommand> commands();

 private:
  Queue& queue_;
  bool host_clock_;
  Stopwatch clock_;
  std::vector<TimedCommand> commands_;
  std::vector<Event> events_;
};

}  // namespace clscope
