#include "engine/workbench/workbench.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/text/units.h"
#include "engine/workbench/arguments/defaults.h"
#include "engine/workbench/arguments/recording_of.h"
#include "engine/workbench/kernel_process.h"
#include "engine/workbench/results/run_assembly.h"
#include "engine/workbench/simulator.h"

namespace clscope {
namespace {

void fill_in_parts(Recording& recording) {
  for (std::size_t index = 0; index < recording.buffers.size(); ++index) {
    auto& [name, data, part] = recording.buffers[index];
    if (name.empty()) name = "#" + std::to_string(index);
    if (part && (part->parent >= index || recording.buffers[part->parent].part))
      throw Error(name + " is not a part of an earlier, whole buffer");
    if (part) data.bytes = recording.buffers[part->parent].data.bytes.part(part->offset, part->bytes);
    if (data.bytes.empty()) throw Error(name + " has no bytes");
  }
}

void require_arguments(const RecordedStep& step, const KernelOutline& kernel, const Recording& recording) {
  if (step.arguments.size() != kernel.parameters.size()) {
    throw Error(fmt::format("{} takes {}, but is given {}", kernel.name,
                            format_count(kernel.parameters.size(), "argument"), step.arguments.size()));
  }
  for (std::size_t position = 0; position < step.arguments.size(); ++position) {
    const auto buffer = buffer_of(step.arguments[position]);
    const ParameterKind kind = kernel.parameters[position].kind;
    if (!buffer || kind == ParameterKind::Untold) continue;
    if (kind != (recording.buffers.at(*buffer).data.image ? ParameterKind::Image : ParameterKind::Buffer)) {
      throw Error(fmt::format("argument {} of {} cannot take {}", kernel.parameters[position].name,
                              kernel.name, recording.buffers[*buffer].name));
    }
  }
}

bool follows_group(const Argument& argument) {
  const auto* local = std::get_if<LocalArgument>(&argument);
  return local != nullptr && local->for_each_item;
}

}  // namespace

struct Workbench::Held {
  KernelProcesses::Taken taken;
  std::vector<ProgramCode> programs;
  std::vector<ProgramOutline> outlines;
  std::map<Extent, Extent> chosen_groups;
};

std::uint64_t local_bytes_needed(const KernelOutline& kernel, const RecordedStep& step, const Extent& group) {
  std::uint64_t bytes = kernel.local_bytes;
  for (const Argument& argument : step.arguments) {
    if (const auto* local = std::get_if<LocalArgument>(&argument))
      bytes += std::min(local->bytes_for(group), UINT64_MAX - bytes);
  }
  return bytes;
}

Workbench::Workbench(Console& console, ProgramCache& cache, Progress progress,
                     std::shared_ptr<KernelProcesses> processes)
    : console_(console),
      progress_(std::move(progress)),
      processes_(processes ? std::move(processes) : std::make_shared<KernelProcesses>(console, cache)) {}

Workbench::~Workbench() { give_back(); }

void Workbench::give_back() {
  for (auto& [key, held] : std::exchange(held_, {})) processes_->give_back(std::move(held->taken));
}

void Workbench::store_binaries() {
  give_back();
  processes_->store_binaries(progress_);
}

void Workbench::leave(double patience_seconds) {
  give_back();
  processes_->leave(patience_seconds);
}

Workbench::Held& Workbench::built(const std::vector<ProgramCode>& programs, double time_limit_seconds,
                                  const DeviceInfo& device, const EnvironmentChanges& environment,
                                  bool again) {
  std::unique_ptr<Held>& held = held_[processes_->key_of(device, environment)];
  if (!held || !held->taken.process || !held->taken.process->is_alive())
    held = std::make_unique<Held>(Held{processes_->take(device, environment)});
  if (!again && held->programs == programs) return *held;
  progress_.report("Building for " + device.name);
  held->programs.clear();
  // A simulator that is given settings runs what has been outlined already.
  held->outlines = held->taken.process->build(programs, full_outlines && environment.empty(),
                                              time_limit_seconds, progress_);
  held->programs = programs;
  return *held;
}

std::vector<ProgramOutline> Workbench::build(const Launch& launch, const DeviceInfo& device) {
  std::vector<ProgramOutline> outlines =
      built(launch.programs, launch.time_limit_seconds, device, {}, true).outlines;
  for (auto& [key, held] : held_) {
    if (key != processes_->key_of(device, {})) held->programs.clear();
  }
  if (on_built) on_built(outlines);
  return outlines;
}

std::vector<ProgramOutline> Workbench::outlines(const Recording& recording, const DeviceInfo& device) {
  return built(recording.programs, recording.time_limit_seconds, device, {}, false).outlines;
}

Workbench::Prepared Workbench::prepare(const Launch& launch, const DeviceInfo& device) {
  Prepared prepared;
  prepared.outlines = build(launch, device);
  prepared.launch = settled(launch, prepared.outlines);
  progress_.report("Making the arguments");
  ArraySources sources{
      .folder = launch.data_folder, .columns = columns, .data = launch.data, .progress = progress_};
  prepared.recording = recording_of(prepared.launch, prepared.outlines, sources);
  prepared.warnings = std::move(sources.warnings);
  return prepared;
}

Recording Workbench::fitted(Recording recording, const DeviceInfo& device) {
  Held& held = built(recording.programs, recording.time_limit_seconds, device, {}, false);
  return fitted(std::move(recording), device, held);
}

Recording Workbench::fitted(Recording recording, const DeviceInfo& device, Held& held) {
  if (recording.steps.empty()) throw Error("the recording has no step");
  fill_in_parts(recording);
  for (RecordedStep& step : recording.steps) {
    const ProgramOutline& outline = held.outlines.at(step.program);
    const KernelOutline& kernel = outline.kernel(step.kernel);
    require_arguments(step, kernel, recording);
    step.kernel = kernel.name;
    step.names.clear();
    for (const Parameter& parameter : kernel.parameters) {
      auto* local = std::get_if<LocalArgument>(&step.arguments[step.names.size()]);
      if (local != nullptr && parameter.type) local->element_bytes = parameter.type->bytes();
      step.names.push_back(parameter.name);
    }
    auto& [global, group, offset] = step.sizes = checked_sizes(step.sizes, kernel, outline.limits);
    // Left to choose, Oclgrind makes groups of one work-item, which hides every fault in local memory.
    if (group.empty() && device.type == DeviceType::Simulator)
      group = ordinary_group(global, kernel, outline.limits);
    if (group.empty() && (outline.sees_groups || std::ranges::any_of(step.arguments, follows_group))) {
      Extent& chosen = held.chosen_groups[global];
      if (chosen.empty())
        chosen = held.taken.process->group_chosen_by_driver(global, recording.time_limit_seconds, progress_);
      const std::vector<Extent> legal = legal_groups(global, kernel, outline.limits);
      group = std::ranges::count(legal, chosen) > 0
                  ? chosen
                  : ordinary_group(global, kernel, outline.limits, volume(chosen));
      while (volume(group) > 1 && local_bytes_needed(kernel, step, group) > outline.limits.local_bytes)
        group = ordinary_group(global, kernel, outline.limits, volume(group) / 2);
    }
    if (const std::uint64_t bytes = local_bytes_needed(kernel, step, group);
        bytes > outline.limits.local_bytes) {
      throw Error(fmt::format("the launch needs {} of local memory, but the device's limit is {}",
                              format_bytes(bytes), format_bytes(outline.limits.local_bytes)));
    }
  }
  return recording;
}

RunResult Workbench::run(const Recording& given, const DeviceInfo& device, const RunSettings& settings) {
  const bool simulated = device.type == DeviceType::Simulator;
  const bool is_plain_simulation = simulated && settings.environment.empty();
  std::vector<ProgramCode> programs = given.programs;
  for (ProgramCode& program : programs) {
    if (simulated) program = for_simulator(std::move(program));
    program.main.options += is_plain_simulation ? kUnoptimised : settings.more_options;
  }
  Held& held = built(programs, given.time_limit_seconds, device,
                     is_plain_simulation ? simulator_environment(device) : settings.environment, false);
  const Recording recording = fitted(given, device, held);
  progress_.report("Running " + recording.steps.front().kernel);
  if (on_launch && !settings.quiet) on_launch();

  RunAssembly assembly(recording, held.outlines, device, console_.printf_buffer_bytes());
  OclgrindReport report(recording, settings.played);
  RunListener listener{.on_step = [&](std::size_t step) { assembly.begin_step(step); }};
  if (!settings.quiet) {
    listener.on_printf = [&](std::string_view text) {
      assembly.count_printed(text);
      if (on_printf) on_printf(text);
    };
    listener.takes_printf = takes_printf;
  }
  if (simulated) listener.on_simulator = [&](std::string_view text) { report.add(text); };
  const ProgramSource& first = recording.programs.front().main;
  const RunOrder order{recording.buffers, recording.steps, settings.rounds,
                       settings.every_step && assembly.can_keep_every_step(), simulated};
  RunResult result;
  try {
    result = assembly.result(
        held.taken.process->run(order, recording.time_limit_seconds, listener, progress_), order.every_step);
  } catch (const KernelFailure& failure) {
    throw failure.with_findings(with_whole_paths(report.findings(), first.folder), first.routine);
  }
  std::ranges::move(with_whole_paths(report.findings(), first.folder), std::back_inserter(result.findings));
  if (!report.fatal_error().empty()) {
    throw KernelFailure("Oclgrind cannot run this kernel: " + report.fatal_error())
        .with_findings(result.findings, first.routine);
  }
  // A kernel that wrote beside its buffers may have damaged its process.
  if (!simulated && !result.findings.empty()) std::exchange(held.taken.process, nullptr)->leave(0);
  return result;
}

}  // namespace clscope
