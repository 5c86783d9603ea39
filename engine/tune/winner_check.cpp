#include "engine/tune/winner_check.h"

#include <algorithm>

#include "engine/cache/build_identity.h"
#include "engine/devices/device_notes.h"
#include "engine/job/stopwatch.h"
#include "engine/launch/kernel_messages.h"
#include "engine/system/process/messages.h"
#include "engine/workbench/check.h"

namespace clscope {
namespace {

constexpr std::string_view kTopic = "check-verdict";
constexpr std::uint64_t kItemsAlwaysChecked = 4096;
constexpr double kQuickMilliseconds = 1000;
constexpr double kUsualSeconds = 10;  // unless the launch has a limit of its own

// Of all that the verdict depends on.
std::string note_key(const Recording& recording, const DeviceInfo& device, const DeviceInfo& simulator) {
  std::string all = CLSCOPE_VERSION + std::to_string(recording.time_limit_seconds) + device.id +
                    simulator.address.library + pack(recording.steps);
  for (const ProgramCode& program : recording.programs) all += pack(self_contained(program));
  for (RecordedBuffer buffer : recording.buffers) {
    all += digest(std::exchange(buffer.data.bytes, {}).view());
    all += pack(buffer);
  }
  return digest(all);
}

RunResult check_large(Workbench& bench, const Recording& recording, const DeviceInfo& device,
                      const DeviceInfo& simulator) {
  Recording hurried = recording;
  if (hurried.time_limit_seconds == kDefaultTimeLimitSeconds) hurried.time_limit_seconds = kUsualSeconds;
  std::optional<RunResult> ends;
  try {
    const Stopwatch clock;
    ends = check(bench, hurried, device, {simulator, "first,last", true}, {.quiet = true});
    if (!ends->findings.empty() || clock.milliseconds() > kQuickMilliseconds) return *ends;
  } catch (const KernelFailure& failure) {
    // Oclgrind cannot run all that its optimiser makes.
    if (failure.timed_out || !failure.findings.empty()) throw;
  }
  try {
    return check(bench, hurried, device, {simulator}, {.quiet = true});
  } catch (const KernelFailure& failure) {
    if (!ends || !failure.findings.empty()) throw;
    return *ends;
  }
}

// The usual Check takes a minute for one work-group of a tiled matrix product. So a large launch first gets a
// quick one of its first and last groups, and the usual one only if that promises to be affordable.
RunResult check_in_stages(Workbench& bench, const Recording& recording, const DeviceInfo& device,
                          const DeviceInfo& simulator) {
  std::uint64_t size = 0;
  for (const RecordedStep& step : recording.steps) size = std::max(size, volume(step.sizes.global));
  for (const RecordedBuffer& buffer : recording.buffers) size = std::max(size, buffer.data.bytes.size() / 16);
  if (size > kItemsAlwaysChecked) return check_large(bench, recording, device, simulator);
  return check(bench, recording, device, {simulator}, {.quiet = true});
}

}  // namespace

CheckVerdict check_winner(Workbench& bench, const Recording& recording, const DeviceInfo& device,
                          const DeviceInfo& simulator) {
  using enum CheckVerdict::Kind;
  const std::string key = note_key(recording, device, simulator);
  if (const auto note = read_note(kTopic, key); note && note->starts_with('+'))
    return {Passed, note->substr(1)};
  const std::string& routine = recording.programs.front().main.routine;
  try {
    const RunResult result = check_in_stages(bench, recording, device, simulator);
    if (!result.findings.empty()) return {Fault, result.findings.front().text(routine)};
    if (!result.simulated) return {Impossible, result.coverage};
    write_note(kTopic, key, "+" + result.coverage);
    return {Passed, result.coverage};
  } catch (const KernelFailure& failure) {
    if (!failure.findings.empty()) return {Fault, failure.findings.front().text(routine)};
    if (!failure.timed_out) return {Impossible, failure.first_line()};
    return {Impossible, failure.first_line() + " without a finding; a higher time limit lets it finish"};
  } catch (const BuildError&) {
    return {Impossible, "Oclgrind cannot build the program"};
  }
}

}  // namespace clscope
