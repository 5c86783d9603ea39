#include "engine/child/timeline.h"

#include <algorithm>

namespace clscope {

bool has_usable_timestamps(const Context& context, Queue& queue) {
  constexpr std::uint64_t kLeastNanoseconds = 10;
  const std::string bytes(64 << 10, '\0');
  const Buffer buffer(context, bytes.size());
  Event event;
  queue.write(buffer, 0, bytes.size(), bytes.data(), Blocking::Yes, {.event = &event});
  try {
    const Profile times = event.profile();
    return times.queued <= times.submitted && times.submitted <= times.started &&
           times.started <= times.ended && times.ended - times.queued >= kLeastNanoseconds;
  } catch (const OpenClError&) {
    return false;
  }
}

void Timeline::add(std::string name, bool is_kernel, const std::function<void(Event&)>& enqueue) {
  TimedCommand& command = commands_.emplace_back(TimedCommand{std::move(name), is_kernel});
  command.queued = command.submitted = command.started = clock_.milliseconds();
  enqueue(events_.emplace_back());
  if (host_clock_) settle();
  command.ended = clock_.milliseconds();
}

void Timeline::settle() {
  queue_.finish();
  if (!events_.empty()) events_.back().wait();
}

std::vector<TimedCommand> Timeline::commands() {
  settle();
  if (host_clock_) return commands_;
  const std::uint64_t first = events_.front().profile().queued;
  const auto since = [first](std::uint64_t time) {
    return static_cast<double>(time - std::min(time, first)) / 1e6;
  };
  for (std::size_t index = 0; index < commands_.size(); ++index) {
    const Profile times = events_[index].profile();
    commands_[index] = {commands_[index].name,  commands_[index].is_kernel, since(times.queued),
                        since(times.submitted), since(times.started),       since(times.ended)};
  }
  return commands_;
}

}  // namespace clscope
