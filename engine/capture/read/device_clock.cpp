#include "engine/capture/read/device_clock.h"

#include <algorithm>

#include "engine/capture/read/gathered.h"

namespace clscope::capture {
namespace {

// Some drivers count their stamps, or leave them out. A submission may be stamped slightly early.
bool is_usable(const record::DeviceTimes& times) {
  constexpr Time kDay = Time{86'400} * 1'000'000'000;
  const auto plausible = [](Time step) { return step > -kDay && step < 365 * kDay; };
  return times.queued > 1000 && times.to_end >= 0 && plausible(times.to_submit) &&
         plausible(times.to_start) && plausible(times.to_end);
}

// From the first command's stamp, so that any epoch fits.
Time queued_after(const record::DeviceTimes& times, std::uint64_t first) {
  return std::clamp(static_cast<Time>(times.queued - first), -kLongestTime, kLongestTime);
}

void place(const StampedCommand& stamped, Time queued) {
  const record::DeviceTimes& times = *stamped.times;
  Command& command = *stamped.command;
  command.queued = sane(queued);
  command.submitted = sane(queued + times.to_submit);
  command.start = sane(queued + times.to_submit + times.to_start);
  command.end = command.start + times.to_end;
}

}  // namespace

void place_on_host_clock(std::span<const StampedCommand> commands, const Capture& capture,
                         std::uint64_t origin_ns) {
  std::vector<StampedCommand> usable;
  usable.reserve(commands.size());
  std::ranges::copy_if(commands, std::back_inserter(usable),
                       [](const StampedCommand& c) { return is_usable(*c.times); });
  const auto stamp = [](const StampedCommand& c) { return c.times->queued; };
  if (!std::ranges::is_sorted(usable, {}, stamp)) std::ranges::stable_sort(usable, {}, stamp);
  if (usable.empty()) return;
  const std::uint64_t first = stamp(usable.front());
  const auto same_clock = static_cast<Time>(first - origin_ns);

  for (std::size_t begin = 0, end = 0; begin < usable.size(); begin = end) {
    Span offsets{-4 * kLongestTime, 4 * kLongestTime};
    bool bounded = false;
    for (; end < usable.size(); ++end) {
      if (usable[end].command->call == kNone) continue;
      const Span call = capture.span(capture.calls[usable[end].command->call]);
      const Time queued = queued_after(*usable[end].times, first);
      const Span own{call.start - queued, call.end - queued};
      if (bounded && !own.overlaps(offsets)) break;
      offsets = {std::max(offsets.start, own.start), std::min(offsets.end, own.end)};
      bounded = true;
    }
    if (!bounded) return;
    const Time offset =
        offsets.overlaps({same_clock, same_clock}) ? same_clock : offsets.start + offsets.length() / 2;
    for (std::size_t index = begin; index < end; ++index)
      place(usable[index], queued_after(*usable[index].times, first) + offset);
  }
}

}  // namespace clscope::capture
