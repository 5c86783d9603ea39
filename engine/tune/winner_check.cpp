#include "engine/tune/winner_check.h"

#include <algorithm>

#include "engine/cache/build_identity.h"
#include "engine/devices/device_notes.h"
#include "engine/job/stopwatch.h"
#include "engine/launch/kernel_messages.h"
#include "engine/system/messages.h"
#include "engine/workbench/check.h"

namespace clscope {
namespace {

constexpr std::string_view kTopic = "passed-check";
constexpr std::uint64_t kItemsAlwaysChecked = 4096;
constexpr double kQuickMilliseconds = 1500;

// Of all that the verdict depends on.
std::string note_key(const Recording& recording, const DeviceInfo& device, const DeviceInfo& simulator) {
  std::string all = CLSCOPE_VERSION + device.id + simulator.address.library + pack(recording.steps);
  for (const ProgramCode& program : recording.programs) all += pack(self_contained(program));
  for (RecordedBuffer buffer : recording.buffers) {
    all += digest(std::exchange(buffer.data.bytes, {}).view());
    all += pack(buffer);
  }
  return digest(all);
}

// Oclgrind takes seconds for one work-group of a matrix product. So a large launch gets the usual Check only
// if its first and last groups were quick.
RunResult check_in_stages(Workbench& bench, const Recording& recording, const DeviceInfo& device,
                          const DeviceInfo& simulator) {
  const auto is_large = [](const RecordedStep& step) {
    return volume(step.sizes.global) > kItemsAlwaysChecked;
  };
  if (std::ranges::any_of(recording.steps, is_large)) {
    const Stopwatch clock;
    RunResult ends = check(bench, recording, device, {simulator, "first,last"}, {.quiet = true});
    if (!ends.findings.empty() || clock.milliseconds() > kQuickMilliseconds) return ends;
  }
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
    if (failure.findings.empty()) return {Impossible, failure.first_line()};
    return {Fault, failure.findings.front().text(routine)};
  } catch (const BuildError&) {
    return {Impossible, "Oclgrind cannot build the program"};
  }
}

}  // namespace clscope
