#include "engine/child/timeline.h"

#include <algorithm>

namespace clscope {

void Timeline::add(std::string name, bool is_kernel, const std::function<void(Event&)>& enqueue) {
  TimedCommand command{std::move(name), is_kernel};
  command.queued = command.submitted = command.started = clock_.milliseconds();
  Event event;
  enqueue(event);
  queue_.finish();
  event.wait();
  command.ended = clock_.milliseconds();
  by_host_.push_back(command);
  try {
    profiles_.push_back(event.profile());
  } catch (const OpenClError&) {
    profiles_.emplace_back();
  }
}

bool Timeline::needs_host_clock() const {
  constexpr std::uint64_t kLeastNanoseconds = 10;
  return std::ranges::any_of(profiles_, [first = profiles_.front().queued](const Profile& times) {
    return times.queued < first || times.queued > times.submitted || times.submitted > times.started ||
           times.started > times.ended || times.ended - times.queued < kLeastNanoseconds;
  });
}

std::vector<TimedCommand> Timeline::commands() const {
  std::vector<TimedCommand> commands = by_host_;
  if (needs_host_clock()) return commands;
  const auto since = [&](std::uint64_t time) {
    return static_cast<double>(time - profiles_.front().queued) / 1e6;
  };
  for (std::size_t index = 0; index < commands.size(); ++index) {
    const Profile& times = profiles_[index];
    commands[index] = {commands[index].name,   commands[index].is_kernel, since(times.queued),
                       since(times.submitted), since(times.started),      since(times.ended)};
  }
  return commands;
}

}  // namespace clscope
