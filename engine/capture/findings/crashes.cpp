// A process that ended abruptly, and the launches that were in flight.
#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <map>

#include "engine/capture/findings/findings.h"
#include "engine/capture/views/wording.h"
#include "engine/text/units.h"

namespace clscope::capture {
namespace {

// A launch is known to have finished if its event was read, or if a later call waited for its whole queue.
std::vector<Index> launches_in_flight(const Capture& capture) {
  const std::vector<bool> finishes =
      functions_where(capture, [](std::string_view name) { return name == "clFinish"; });
  std::vector<Index> drained_by(capture.queues.size());
  for (Index index = 0; index < capture.calls.size(); ++index) {
    const Call& call = capture.calls[index];
    Index queue = kNone;
    if (!call.returned() || call.status != 0) continue;
    if (finishes[call.function]) {
      const HandleUse* use =
          capture.find_handle(capture.threads[call.thread].process, Capture::subject(call), call.start);
      if (use != nullptr && use->kind == HandleUse::Kind::Queue) queue = use->index;
    } else if (call.work == Work::Transfer && capture.transfers[call.index].blocking) {
      queue = capture.transfers[call.index].queue;
      if (queue != kNone && capture.queues[queue].out_of_order) continue;
    }
    if (queue != kNone) drained_by[queue] = index;
  }
  std::vector<Index> flying;
  for (Index index = 0; index < capture.launches.size(); ++index) {
    const Launch& launch = capture.launches[index];
    const Snapshot* snapshot = capture.snapshot(launch);
    if (!launch.finished && launch.queue != kNone && launch.call >= drained_by[launch.queue] &&
        (snapshot == nullptr || !snapshot->after))
      flying.push_back(index);
  }
  return flying;
}

std::string flying_text(const Capture& capture, const std::vector<Index>& launches) {
  if (launches.empty()) return "No launch was in flight.";
  std::map<std::string_view, std::vector<Index>> by_name;
  for (const Index index : launches)
    by_name[capture.kernel(capture.launches[index]).name].push_back(index + 1);
  std::vector<std::string> parts;
  for (const auto& [name, ids] : by_name) {
    parts.push_back(ids.size() == 1 ? fmt::format("{} (launch {})", name, ids.front())
                                    : fmt::format("{} ({} launches from {} to {})", name,
                                                  format_count(ids.size()), ids.front(), ids.back()));
  }
  return fmt::format("In flight: {}.", fmt::join(parts, ", "));
}

Finding crash(const Capture& capture, const std::string& how, const std::vector<Index>& flying,
              Index open_call) {
  Finding finding{
      "crash", "The program crashed", true,
      fmt::format(
          "{}{}. {}", how, open_call == kNone ? "" : " during " + capture.name(capture.calls[open_call]),
          !capture.recorded_to_the_end() ? "Nothing was being recorded then." : flying_text(capture, flying)),
      flying.empty() ? "Look at the last calls; the cause may lie outside OpenCL."
                     : "Replay those launches with Check, which finds a kernel's bad accesses."};
  for (const Index index : flying) finding.add_call(capture.launches[index].call);
  finding.add_call(open_call);
  if (finding.calls.empty() && !capture.calls.empty())
    finding.add_call(static_cast<Index>(capture.calls.size() - 1));
  return finding;
}

}  // namespace

void find_crashes(const Capture& capture, std::vector<Finding>& findings) {
  if (!capture.exit) return;
  const int signal = capture.exit->signal;
  const bool fatal =
      std::ranges::count(std::array{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS, SIGKILL},
                         signal) > 0;
  const auto is_abrupt = [](const Process& process) { return process.system_id != 0 && !process.exited; };
  if (!fatal && (!capture.recorded_to_the_end() || std::ranges::none_of(capture.processes, is_abrupt)))
    return;

  std::vector<std::vector<Index>> flying(capture.processes.size());
  for (const Index index : launches_in_flight(capture))
    flying[capture.queues[capture.launches[index].queue].process].push_back(index);
  std::vector<Index> open_calls(capture.processes.size(), kNone);
  for (Index index = 0; index < capture.calls.size(); ++index) {
    if (!capture.calls[index].returned())
      open_calls[capture.threads[capture.calls[index].thread].process] = index;
  }
  bool told = false;
  for (Index index = 0; index < capture.processes.size(); ++index) {
    const Process& process = capture.processes[index];
    const bool signalled = signal != 0 && process.system_id == capture.program_id;
    // Only the program's own status is known. Leaving through _exit() or exec() is no crash, but doing so in
    // the middle of a call is, and so is work in flight where the program then failed.
    const bool failed = capture.exit->status != 0 && !flying[index].empty();
    if (!is_abrupt(process) || (!failed && open_calls[index] == kNone) ||
        (signalled && !fatal && flying[index].empty()))
      continue;
    told |= signalled;
    const std::string how =
        signalled ? "The program " + exit_text(capture)
                  : fmt::format("The process {} ({}) ended abruptly", process.name, process.system_id);
    findings.push_back(crash(capture, how, flying[index], open_calls[index]));
  }
  if (fatal && !told) findings.push_back(crash(capture, "The program " + exit_text(capture), {}, kNone));
}

}  // namespace clscope::capture
