// A device that has nothing to do between the first launch and the last.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "engine/capture/findings/findings.h"
#include "engine/capture/views/wording.h"
#include "engine/text/units.h"

namespace clscope::capture {
namespace {

// Shorter gaps are round trips, which another finding names.
constexpr Time kLeastGap = 1'000'000;

struct Busy {
  Span span;
  Index call = kNone;
};

struct Activity {
  std::vector<Busy> busy;
  Span launches{kNever, 0};
};

// A command counts from when it was queued, so a driver that compiles at the first launch is not idle. Nor is
// time that has a name of its own: builds, snapshots and pauses.
std::map<Index, Activity> activity_by_device(const Capture& capture) {
  std::map<Index, Activity> devices;
  const auto add = [&](const Command& command, bool is_launch) {
    if (command.queue == kNone || capture.queues[command.queue].device == kNone) return;
    Activity& activity = devices[capture.queues[command.queue].device];
    const Span call = capture.span(capture.calls[command.call]);
    const Span span{call.start, command.timed() ? std::max(command.end, call.end) : capture.end};
    // Commands mostly follow each other closely, and are then one stretch.
    if (!activity.busy.empty() && span.start >= activity.busy.back().span.start &&
        span.start < activity.busy.back().span.end + kLeastGap) {
      activity.busy.back().span.end = std::max(activity.busy.back().span.end, span.end);
    } else {
      activity.busy.push_back({span, command.call});
    }
    if (is_launch && command.timed())
      activity.launches = {std::min(activity.launches.start, span.start),
                           std::max(activity.launches.end, span.end)};
  };
  for (const Launch& launch : capture.launches) add(launch, true);
  for (const Transfer& transfer : capture.transfers) add(transfer, false);

  std::vector<Busy> excused;
  for (const Build& build : capture.builds)
    excused.push_back({{build.facts.time, build.facts.time + std::max<Time>(build.duration, 0)}});
  for (const Span& gap : capture.gaps) excused.push_back({gap});
  for (const Thread& thread : capture.threads) {
    for (const Span& span : thread.overhead) excused.push_back({span});
  }
  // Work that is enqueued through an extension has no times, but the program waits for it somewhere.
  const std::vector<bool> waits = functions_where(
      capture, [](std::string_view name) { return name == "clFinish" || name == "clWaitForEvents"; });
  for (const Call& call : capture.calls) {
    if (waits[call.function] && capture.span(call).length() >= kLeastGap)
      excused.push_back({capture.span(call)});
  }
  for (auto& [device, activity] : devices) {
    activity.busy.insert(activity.busy.end(), excused.begin(), excused.end());
    std::ranges::sort(activity.busy, {}, [](const Busy& busy) { return busy.span.start; });
  }
  return devices;
}

}  // namespace

void find_idle_devices(const Capture& capture, std::vector<Finding>& findings) {
  for (const auto& [device, activity] : activity_by_device(capture)) {
    std::vector<Busy> gaps;  // each with the call that ended it
    Time idle = 0, covered = activity.launches.start;
    for (const Busy& busy : activity.busy) {
      if (busy.span.start >= activity.launches.end) break;
      if (busy.span.start - covered >= kLeastGap) {
        gaps.push_back({{covered, busy.span.start}, busy.call});
        idle += gaps.back().span.length();
      }
      covered = std::max(covered, busy.span.end);
    }
    if (idle < kLeastIdleness) continue;
    std::ranges::stable_sort(gaps, std::greater(), [](const Busy& gap) { return gap.span.length(); });
    const Span longest = gaps.front().span;
    const double share = static_cast<double>(idle) / static_cast<double>(activity.launches.length());
    // Short gaps add up in any long run.
    if (longest.length() < kLeastIdleness && share < 0.5) continue;
    Finding finding{"idle_device",
                    "The device is idle",
                    false,
                    fmt::format("{} had nothing to do for {}, which is {} of the time from the first launch "
                                "to the last. The longest gap, of {}, begins at {}.",
                                capture.devices[device].name, format_time(idle), format_share(share),
                                format_time(longest.length()), instant_text(longest.start)),
                    "Enqueue the next work before the host does its own, so that the two overlap.",
                    static_cast<double>(idle)};
    for (const Busy& gap : gaps) finding.add_call(gap.call);
    findings.push_back(std::move(finding));
  }
}

}  // namespace clscope::capture
