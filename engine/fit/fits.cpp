#include "engine/fit/fits.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/capture/replay/recording_of.h"
#include "engine/fit/demand.h"
#include "engine/fit/language.h"
#include "engine/launch/kernel_messages.h"
#include "engine/system/files/paths.h"
#include "engine/system/process/child_process.h"
#include "engine/system/process/messages.h"
#include "engine/workbench/arguments/defaults.h"
#include "engine/workbench/arguments/recording_of.h"
#include "engine/workbench/arguments/struct_text.h"
#include "engine/workbench/files/launch_file.h"

namespace clscope {
namespace {

using fit::Demand;
using fit::Verdict;

constexpr double kMostSecondsForASource = 60;
constexpr DeviceLimits kNoLimits{.group_sizes = {UINT64_MAX, UINT64_MAX, UINT64_MAX},
                                 .largest_index = UINT64_MAX,
                                 .buffer_bytes = UINT64_MAX,
                                 .global_bytes = UINT64_MAX,
                                 .constant_bytes = UINT64_MAX,
                                 .local_bytes = UINT64_MAX,
                                 .has_images = true};

// A program as one device's compiler would see it.
struct ReadProgram {
  ProgramOutline outline{.limits = kNoLimits};
  std::vector<std::string> unsized_locals;
  bool is_whole = false;  // so a kernel that it lacks is not there
};

class ProgramReader {
 public:
  explicit ProgramReader(const Progress& progress) : progress_(progress) {}

  // Also holds each program against the device's compiler.
  std::vector<ReadProgram> read(const std::vector<ProgramCode>& programs, Verdict& verdict) {
    progress_.report("Checking " + verdict.device().name);
    std::vector<ReadProgram> all;
    for (const ProgramCode& code : programs) {
      ReadProgram& program = all.emplace_back(ReadProgram{.is_whole = code.form == ProgramForm::Source});
      if (code.form == ProgramForm::Spirv) fit::check_spirv(code.main, verdict);
      if (code.form == ProgramForm::Binary)
        verdict.doubt(code.main.routine + " is a binary, which runs only on the driver that made it");
      if (!program.is_whole) continue;
      for (const ProgramSource& unit : compile_units(code, cache_folder())) {
        SourceNeeds needs = ask({unit, fit::macros_of(verdict.device(), unit.options)});
        fit::check_source(unit, needs, verdict);
        std::ranges::move(needs.kernels, std::back_inserter(program.outline.kernels));
        std::ranges::move(needs.unsized_locals, std::back_inserter(program.unsized_locals));
        program.outline.macros.merge(needs.macros);
        program.is_whole &= needs.doubt.empty() && verdict.reports("CL_DEVICE_EXTENSIONS");
      }
    }
    return all;
  }

 private:
  SourceNeeds ask(const NeedsOrder& order) {
    if (!child_) child_.emplace(ChildOptions{.task = std::string(kNeedsTask)});
    std::optional<SourceNeeds> needs;
    child_->set_time_limit(kMostSecondsForASource);
    child_->send(encode(order));
    const auto take = [&](const Message& message) { needs = expect<NeedsAnswer>(message).needs; };
    const std::optional<ChildEnd> end =
        child_->wait_until([&] { return needs.has_value(); }, {.on_message = take}, progress_);
    progress_.throw_if_cancelled();
    if (end) child_.reset();
    return needs.value_or(SourceNeeds{.doubt = end ? "its reader " + end->description() : ""});
  }

  const Progress& progress_;
  std::optional<ChildProcess> child_;
};

void check_demand(const Demand& demand, const std::vector<ReadProgram>& programs, Verdict& verdict) {
  for (const auto& [key, kernel] : demand.kernels) {
    const auto& [index, name] = key;
    const ReadProgram none;
    const ReadProgram& program = index < programs.size() ? programs[index] : none;
    const auto outline = std::ranges::find(program.outline.kernels, name, &KernelOutline::name);
    const bool is_there = outline != program.outline.kernels.end();
    fit::check_kernel(name, kernel, is_there ? &*outline : nullptr, verdict);
    if (!is_there && program.is_whole) {
      verdict.refuse(fmt::format("With this device's macros, the program has no kernel called {}", name));
    } else if (!is_there && verdict.fit().doubts.empty()) {
      verdict.doubt(fmt::format("The source of {} is not known", name));
    }
    for (const std::string& local : program.unsized_locals) {
      if (local.starts_with(name + "'"))
        verdict.doubt(fmt::format("The size of {} in local memory cannot be worked out", local));
    }
  }
  fit::check_memory(demand, verdict);
}

// Without a compiler no struct's fields are known, and without a run its values do not matter.
Launch without_contents(Launch launch, const std::vector<ProgramOutline>& outlines) {
  launch.expected.clear();
  launch.captured.clear();
  for (LaunchStep& step : launch.steps) {
    for (const Parameter& parameter : outlines.at(step.program).kernel(step.kernel).parameters) {
      if (parameter.kind == ParameterKind::Value && parameter.type && parameter.type->raw)
        step.arguments[parameter.name] = "zeros";
    }
  }
  for_each_text(launch, [](std::string& text) {
    if (is_struct_text(text)) text = "zeros:1";
  });
  return launch;
}

// A program by itself stands for a launch of each of its kernels.
Launch with_every_kernel(Launch launch, const ProgramOutline& outline) {
  if (launch.steps.size() > 1 || !launch.steps[0].kernel.empty() || outline.kernels.size() < 2) return launch;
  launch.steps.clear();
  for (const KernelOutline& kernel : outline.kernels) launch.steps.push_back({.kernel = kernel.name});
  return launch;
}

std::vector<Fit> fits_of(const capture::Capture& capture, std::span<const DeviceInfo> devices,
                         const Progress& progress) {
  std::vector<ProgramCode> programs;
  std::vector<std::string> doubts;
  std::map<capture::Index, std::size_t> places;
  std::map<std::uint64_t, std::size_t> by_identity;
  for (capture::Index index = 0; index < capture.builds.size(); ++index) {
    const capture::Build& build = capture.builds[index];
    if (build.status != 0 || build.facts.step == capture::BuildStep::Compile) continue;
    try {
      if (!by_identity.contains(build.facts.identity)) programs.push_back(capture::code_of(capture, index));
      places[index] = by_identity.emplace(build.facts.identity, programs.size() - 1).first->second;
    } catch (const Error& error) {
      doubts.push_back(fmt::format("Build {} cannot be read: {}", index + 1, error.what()));
    }
  }
  if (capture.builds.empty() && capture.launches.empty())
    doubts.emplace_back("The capture has no build and no launch");
  if (capture.dropped > 0 || !capture.gaps.empty()) doubts.emplace_back("Only part of the run was recorded");
  const Demand demand = fit::demand_of(capture, places);
  ProgramReader reader(progress);
  std::vector<Fit> fits;
  for (const DeviceInfo& device : devices) {
    Verdict verdict(device);
    for (const std::string& doubt : doubts) verdict.doubt(doubt);
    check_demand(demand, reader.read(programs, verdict), verdict);
    fits.push_back(verdict.fit());
  }
  return fits;
}

}  // namespace

std::vector<Fit> fits_of(const Launch& launch, std::span<const DeviceInfo> devices,
                         const Progress& progress) {
  ProgramReader reader(progress);
  std::map<std::string, Demand> demands;  // most devices see the same kernels, so data files are read once
  std::vector<Fit> fits;
  for (const DeviceInfo& device : devices) {
    Verdict verdict(device);
    const std::vector<ReadProgram> programs = reader.read(launch.programs, verdict);
    std::vector<ProgramOutline> outlines;
    outlines.reserve(programs.size());
    for (const ReadProgram& program : programs) outlines.push_back(program.outline);
    Demand demand;
    try {
      if (const std::string key = pack(outlines); demands.contains(key)) {
        demand = demands.at(key);
      } else {
        ArraySources sources{
            .folder = launch.data_folder, .data = launch.data, .sizes_only = true, .progress = progress};
        const Launch whole =
            without_contents(settled(with_every_kernel(launch, outlines.front()), outlines), outlines);
        demand = demands[key] = fit::demand_of(recording_of(whole, outlines, sources));
      }
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      if (programs.front().is_whole || verdict.fit().doubts.empty())
        verdict.doubt(fmt::format("The launch's sizes cannot be worked out: {}", error.what()));
      for (const LaunchStep& step : launch.steps) {
        if (!step.kernel.empty()) demand.kernels[{step.program, step.kernel}];
      }
    }
    check_demand(demand, programs, verdict);
    fits.push_back(verdict.fit());
  }
  return fits;
}

std::vector<Fit> fits_of(const std::filesystem::path& file, std::span<const DeviceInfo> devices,
                         const Progress& progress) {
  if (capture::is_capture(file) || file.extension() == capture::kCaptureEnding)
    return fits_of(*capture::read_capture(file, progress), devices, progress);
  Launch launch = open_launch(file);
  if (file.extension() != kLaunchExtension) launch.gaps = Gaps::Fill;
  return fits_of(launch, devices, progress);
}

}  // namespace clscope
