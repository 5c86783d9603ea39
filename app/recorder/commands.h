// What every enqueued command shares: its wait list and its event.
#pragma once

#include <algorithm>
#include <span>

#include "app/recorder/queues.h"

namespace clscope::recorder {

// A command's wait list and event as the driver gets them. They are the program's own, unless a snapshot must
// go first or the recorder needs an event.
class Enqueue {
 public:
  Enqueue(Call& call, cl_command_queue handle, cl_uint count, const cl_event* waits, cl_event* event);
  Enqueue(const Enqueue&) = delete;
  Enqueue& operator=(const Enqueue&) = delete;
  ~Enqueue();

  // Null where the call is not recorded, or has no valid queue.
  std::shared_ptr<Queue> queue;
  cl_uint count;
  const cl_event* waits;
  cl_event* event;

  std::vector<Handle> users_waits() const;
  // Leaves a malformed list as it is, for the driver to judge.
  void also_wait_for(cl_event other);
  void need_event() { event = event == nullptr ? &own_event_ : event; }
  void need_times() {
    if (queue != nullptr && queue->timed) need_event();
  }

  // After the driver's call: notes the program's event, and has the times read of a command with an id.
  void done(Id command = 0);

 private:
  Call& call_;
  std::span<const cl_event> users_waits_;
  cl_event* users_event_;
  cl_event own_event_ = nullptr;
  std::vector<cl_event> all_waits_;
  std::vector<cl_event> guards_;  // to be released
};

// Calls `real` through an Enqueue. The event is its parameter of that type, and the wait list stands before
// it.
template <class R, class... P>
R enqueue_with(Call& call, R (*real)(P...), auto before, auto after, std::type_identity_t<P>... arguments) {
  constexpr std::array kIsEvent{std::is_same_v<P, cl_event*>...};
  constexpr std::size_t kEvent = std::ranges::find(kIsEvent, true) - kIsEvent.begin();
  std::tuple all(arguments...);
  const auto ending = std::tie(std::get<kEvent - 2>(all), std::get<kEvent - 1>(all), std::get<kEvent>(all));
  Enqueue command(call, std::get<0>(all), std::get<0>(ending), std::get<1>(ending), std::get<2>(ending));
  before(command);
  std::get<0>(ending) = command.count;
  std::get<1>(ending) = command.waits;
  std::get<2>(ending) = command.event;
  const R result = std::apply([&](auto... changed) { return call.forward(real, changed...); }, all);
  if (call.succeeded()) after(command);
  return result;
}

// The handler of a command that is recorded as a call alone.
cl_int enqueue(Call& call, auto real, auto... arguments) {
  return enqueue_with(
      call, real, [](Enqueue&) {}, [](Enqueue& command) { command.done(); }, arguments...);
}

cl_int enqueue_marker(Call& call, CLSCOPE_REAL(clEnqueueMarker) real, cl_command_queue queue,
                      cl_event* event);
cl_int enqueue_wait(Call& call, CLSCOPE_REAL(clEnqueueWaitForEvents) real, cl_command_queue queue,
                    cl_uint count, const cl_event* waits);

}  // namespace clscope::recorder
