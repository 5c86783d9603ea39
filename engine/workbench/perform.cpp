#include "engine/workbench/perform.h"

#include <algorithm>

#include "engine/console/console.h"
#include "engine/workbench/simulator.h"

namespace clscope {
namespace {

constexpr int kRunsForVariation = 3;
constexpr double kMostMillisecondsForVariation = 2000;

RunResult run_elsewhere(Workbench& bench, Recording recording, const RunResult& first,
                        const DeviceInfo& device, const DeviceInfo& other) {
  RunSettings settings{.quiet = true};
  const bool simulated = other.type == DeviceType::Simulator;
  if (simulated) {
    settings.environment = simulator_environment(device);
    settings.more_options = kUnoptimised;
  }
  const std::vector<ProgramOutline> outlines = simulated ? first.outlines : bench.outlines(recording, other);
  for (std::size_t index = 0; index < recording.steps.size(); ++index) {
    RecordedStep& step = recording.steps[index];
    const ProgramOutline& outline = outlines.at(step.program);
    const Extent& used = first.steps[index].sizes.local;
    if (std::ranges::count(legal_groups(step.sizes.global, outline.kernel(step.kernel), outline.limits),
                           used) > 0)
      step.sizes.local = used;
  }
  return bench.run(recording, other, settings);
}

std::vector<std::string> varying_outputs(Workbench& bench, const Recording& recording, const RunResult& first,
                                         const DeviceInfo& device) {
  std::vector<std::string> names;
  for (int again = 0; again < kRunsForVariation && names.empty(); ++again) {
    if (again * first.kernel_ms() > kMostMillisecondsForVariation) break;
    const RunResult next = bench.run(recording, device, {.quiet = true});
    for (const ArrayComparison& array : compare_outputs(first.arrays, next.arrays, 0.0, {}).arrays) {
      if (array.differing > 0) names.push_back(array.name);
    }
  }
  return names;
}

}  // namespace

RunResult perform(Workbench& bench, const Recording& recording, const DeviceInfo& device,
                  const RunRequest& request) {
  const RunSettings settings{.every_step = request.every_step && recording.steps.size() > 1};
  RunResult result = request.check ? check(bench, recording, device, *request.check, settings)
                                   : bench.run(recording, device, settings);
  if (!recording.expected.empty())
    result.expected =
        compare_with(result.arrays, recording.expected, recording.tolerance, "the expected values");
  if (!recording.captured.empty())
    result.captured = compare_with(result.arrays, recording.captured, recording.tolerance, "the capture");
  if (request.compare) {
    if (std::ranges::none_of(result.arrays, &NamedArray::output))
      throw Error(result.kernel_names() + " has no output to compare");
    const RunResult other = run_elsewhere(bench, recording, result, device, *request.compare);
    result.compared = compare_outputs(result.arrays, other.arrays, recording.tolerance, other.device);
    for (Finding finding : other.findings) {
      finding.message += ", on " + other.device;
      result.findings.push_back(std::move(finding));
    }
  }
  const std::string& routine = recording.programs.front().main.routine;
  for (const Finding& finding : result.findings)
    bench.console().write(LineKind::Build, result.device, routine, finding.text(routine));
  const bool differs = !result.passed() || (result.captured && !result.captured->matches());
  if (differs && result.findings.empty() && !result.simulated)
    result.varying = varying_outputs(bench, recording, result, device);
  return result;
}

}  // namespace clscope
