#include "engine/workbench/check.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/system/memory/free_memory.h"
#include "engine/system/programs/own_files.h"
#include "engine/text/units.h"
#include "engine/workbench/chosen_groups.h"
#include "engine/workbench/simulator.h"

namespace clscope {
namespace {

constexpr std::uint64_t kMostItemsInWhole = 1 << 17;
constexpr double kSecondsForWhole = 10;
constexpr std::uint64_t kRaceBytesPerByte = 64;  // what Oclgrind remembers of each byte of a buffer
constexpr const char* kUninitialisedLeftOut = "uninitialised values cannot be followed in this kernel";

void add_coverage(std::string& coverage, const std::string& more) {
  if (!more.empty() && coverage.find(more) == std::string::npos)
    coverage += (coverage.empty() ? "" : "; ") + more;
}

void add_findings(std::vector<Finding>& findings, const std::vector<Finding>& more) {
  for (const Finding& finding : more) {
    const auto kind = [](const Finding& each) { return each.message.substr(0, each.message.find(" at ")); };
    const auto is_same = [&](const Finding& known) {
      return known.location == finding.location && kind(known) == kind(finding);
    };
    if (std::ranges::none_of(findings, is_same)) findings.push_back(finding);
  }
}

bool is_about_uninitialised(const Finding& finding) {
  return finding.message.find("ninitialized") != std::string::npos;
}

// What a bad read gives counts as uninitialised, which tells nothing new. And Oclgrind takes the sizes of
// images to be uninitialised at random.
void drop_false_uninitialised(RunResult& result, const Recording& recording) {
  std::vector<Finding>& findings = result.findings;
  const auto is_bad_read = [](const Finding& finding) { return finding.message.starts_with("Invalid read"); };
  const auto is_image = [](const RecordedBuffer& buffer) { return buffer.data.image.has_value(); };
  if (std::ranges::any_of(findings, is_bad_read)) std::erase_if(findings, is_about_uninitialised);
  if (std::ranges::any_of(recording.buffers, is_image) && std::erase_if(findings, is_about_uninitialised) > 0)
    add_coverage(result.coverage, kUninitialisedLeftOut);
}

// Oclgrind's search for uninitialised values stops at some instructions, and its plain interpreter at some
// unoptimised ones, so it is asked for less until it gets through.
RunResult simulate(Workbench& bench, const Recording& recording, const DeviceInfo& simulator,
                   const DeviceInfo& imitated, RunSettings settings, bool quick) {
  std::uint64_t bytes = 0;
  for (const RecordedBuffer& buffer : recording.buffers) bytes += buffer.part ? 0 : buffer.data.bytes.size();
  const bool seeks_races = bytes < available_memory_bytes() / 2 / kRaceBytesPerByte;
  const auto plugin = find_own_file("clscope-oclgrind.so");
  for (int attempt = quick ? 2 : 0;; ++attempt) {
    settings.environment = simulator_environment(imitated);
    settings.environment["OCLGRIND_DATA_RACES"] = seeks_races ? "1" : "0";
    settings.environment["OCLGRIND_UNINITIALIZED"] = attempt == 0 ? "1" : "0";
    if (plugin && attempt < 2) settings.environment["OCLGRIND_PLUGINS"] = plugin->string();
    settings.more_options = attempt < 2 ? kUnoptimised : "";
    try {
      RunResult result = bench.run(recording, simulator, settings);
      drop_false_uninitialised(result, recording);
      if (!seeks_races)
        add_coverage(result.coverage, "races were not sought in " + format_bytes(bytes) + " of buffers");
      if (attempt > 0)
        add_coverage(result.coverage, quick ? "uninitialised values were not sought" : kUninitialisedLeftOut);
      return result;
    } catch (const KernelFailure& failure) {
      if (failure.timed_out || attempt == 2) throw;
    }
  }
}

class Checker {
 public:
  Checker(Workbench& bench, const Recording& recording, const DeviceInfo& device, DeviceInfo simulator,
          RunSettings settings, bool quick)
      : bench_(bench),
        recording_(bench.fitted(recording, device)),
        device_(device),
        simulator_(std::move(simulator)),
        settings_(std::move(settings)),
        quick_(quick) {
    const std::vector<ProgramOutline> outlines = bench.outlines(recording, device);
    for (RecordedStep& step : recording_.steps) {
      const ProgramOutline& outline = outlines.at(step.program);
      if (step.sizes.local.empty())
        step.sizes.local = ordinary_group(step.sizes.global, outline.kernel(step.kernel), outline.limits);
    }
  }

  RunResult check(const std::string& groups) {
    std::uint64_t items = 0;
    bool has_spare_groups = false;
    for (const RecordedStep& step : recording_.steps) {
      items += std::min(volume(step.sizes.global), kMostItemsInWhole + 1);
      has_spare_groups = has_spare_groups || choose_groups(step.sizes, "").size() < group_count(step.sizes);
    }
    if (groups == "all" || (groups.empty() && !has_spare_groups))
      return simulate(bench_, recording_, simulator_, device_, settings_, quick_);
    const double limit = recording_.time_limit_seconds;
    if (groups.empty() && items <= kMostItemsInWhole) {
      Recording hurried = recording_;
      hurried.time_limit_seconds = limit == 0 ? 0 : std::min(limit, kSecondsForWhole);
      try {
        return simulate(bench_, hurried, simulator_, device_, settings_, quick_);
      } catch (const KernelFailure& failure) {
        if (!failure.timed_out) throw;
        findings_ = failure.findings;
      }
    }
    return check_chosen(groups);
  }

 private:
  // The device runs the whole launch, which gives each step its true inputs.
  RunResult check_chosen(const std::string& groups) {
    for (const RecordedStep& step : recording_.steps) choose_groups(step.sizes, groups);
    RunSettings whole = settings_;
    whole.every_step = true;
    RunResult result;
    std::optional<KernelFailure> failure;
    try {
      result = bench_.run(recording_, device_, whole);
    } catch (const KernelFailure& error) {
      failure = error;
    }
    try {
      for (std::size_t step = 0; step < recording_.steps.size(); ++step) {
        const bool knows_inputs = step == 0 || (!failure && !result.steps[step - 1].arrays.empty());
        if (!knows_inputs) add_coverage(result.coverage, "the steps after the first were left out");
        if (knows_inputs) check_step(step, groups, result);
      }
    } catch (const KernelFailure& error) {
      add_findings(findings_, error.findings);
      if (!failure) failure = KernelFailure("under Oclgrind " + error.first_line(), error.timed_out);
    }
    if (failure) throw failure->with_findings(findings_, recording_.programs.front().main.routine);
    result.findings.insert(result.findings.begin(), findings_.begin(), findings_.end());
    result.simulated = true;
    return result;
  }

  void check_step(std::size_t step, const std::string& groups, RunResult& result) {
    Recording alone =
        only_step(recording_, step, step == 0 ? std::vector<NamedArray>() : result.steps[step - 1].arrays);
    const WorkSizes sizes = alone.steps[0].sizes;
    const RunSettings settings{.quiet = true,
                               .played = confine_to_groups(alone, choose_groups(sizes, groups))};
    RunResult simulated = simulate(bench_, alone, simulator_, device_, settings, quick_);
    for (Finding& finding : simulated.findings) {
      if (finding.location.file.empty() && recording_.steps[step].program > 0)
        finding.location.file = alone.programs[0].main.routine;
    }
    add_findings(findings_, simulated.findings);
    if (settings.played.groups.size() < group_count(sizes)) {
      add_coverage(result.coverage,
                   fmt::format("only {} of the {} of {} were checked", settings.played.groups.size(),
                               format_count(group_count(sizes), "work-group"), alone.steps[0].kernel));
    }
    add_coverage(result.coverage, simulated.coverage);
  }

  Workbench& bench_;
  Recording recording_;
  const DeviceInfo& device_;
  DeviceInfo simulator_;
  RunSettings settings_;
  bool quick_;
  std::vector<Finding> findings_;
};

}  // namespace

RunResult check(Workbench& bench, const Recording& recording, const DeviceInfo& device,
                const CheckRequest& request, const RunSettings& settings) {
  const auto simulator = device.type == DeviceType::Simulator ? device : request.simulator;
  const bool has_source = std::ranges::all_of(
      recording.programs, [](const ProgramCode& program) { return program.form == ProgramForm::Source; });
  if (simulator && has_source)
    return Checker(bench, recording, device, *simulator, settings, request.quick).check(request.groups);
  RunResult result = bench.run(recording, device, settings);
  result.coverage = fmt::format("without {}, only writes next to a buffer are found",
                                simulator ? "the program's source" : "Oclgrind");
  return result;
}

}  // namespace clscope
