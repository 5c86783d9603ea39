// A wait after every launch, where the program reads nothing back in between.
#include <fmt/core.h>

#include <map>

#include "engine/capture/findings/findings.h"
#include "engine/capture/views/wording.h"
#include "engine/text/ascii.h"
#include "engine/text/units.h"

namespace clscope::capture {
namespace {

// A thread's run of launches that were each waited for.
struct Streak {
  Index launch = kNone;  // the latest
  Index wait = kNone;    // the call that waited for it
  std::size_t length = 0;
  double cost_ns = 0;
  Index first_launch = kNone, first_wait = kNone;
};

struct Total {
  std::size_t launches = 0;
  Index first_launch = kNone;
  Finding finding{"wait_after_every_launch", "A wait after every launch"};
};

void end_streak(const Capture& capture, Streak& streak, Total& total) {
  if (streak.length >= kRepeated) {
    total.launches += streak.length;
    total.first_launch = std::min(total.first_launch, streak.first_launch);
    total.finding.cost_ns += streak.cost_ns;
    total.finding.add_call(streak.first_wait);
    total.finding.add_call(capture.launches[streak.first_launch].call);
  }
  streak = {};
}

// How long the device stood still for the round trip, without what the program did meanwhile.
Time round_trip(const Capture& capture, const Streak& streak, const Launch& next) {
  const Launch& previous = capture.launches[streak.launch];
  const Span wait = capture.span(capture.calls[streak.wait]);
  if (!previous.timed() || !next.timed()) return 0;
  const Time back = wait.end - std::max(previous.end, wait.start);
  // A first launch of a kernel may be compiled while it waits.
  const Time out = std::min<Time>(next.start - capture.calls[next.call].start, 1'000'000);
  return std::max<Time>(back, 0) + std::max<Time>(out, 0);
}

}  // namespace

void find_needless_waits(const Capture& capture, std::vector<Finding>& findings) {
  const std::vector<bool> waits = functions_where(capture, [](std::string_view name) {
    return is_one_of(name, {"clFinish", "clWaitForEvents"});
  });
  std::vector<Streak> streaks(capture.threads.size());
  Total total;
  for (Index index = 0; index < capture.calls.size(); ++index) {
    const Call& call = capture.calls[index];
    Streak& streak = streaks[call.thread];
    if (call.work == Work::Launch) {
      if (streak.wait == kNone) end_streak(capture, streak, total);
      if (streak.wait != kNone)
        streak.cost_ns += static_cast<double>(round_trip(capture, streak, capture.launches[call.index]));
      streak.launch = call.index;
      streak.wait = kNone;
    } else if (waits[call.function] && streak.launch != kNone && streak.wait == kNone) {
      streak.wait = index;
      if (streak.length++ > 0) continue;
      streak.first_launch = streak.launch;
      streak.first_wait = index;
    } else if (call.work == Work::Transfer && streak.launch != kNone) {
      const TransferKind kind = capture.transfers[call.index].kind;
      if (kind == TransferKind::Read || kind == TransferKind::Map) end_streak(capture, streak, total);
    }
  }
  for (Streak& streak : streaks) end_streak(capture, streak, total);
  if (total.launches == 0) return;
  total.finding.message = fmt::format(
      "The program waited in {} after each of {} launches, starting with {}, though it read nothing back in "
      "between.",
      capture.name(capture.calls[total.finding.calls.front()]), format_count(total.launches),
      capture.kernel(capture.launches[total.first_launch]).name);
  total.finding.advice =
      "Enqueue the launches and wait once, where the results are needed. An in-order queue keeps their "
      "order.";
  findings.push_back(std::move(total.finding));
}

}  // namespace clscope::capture
