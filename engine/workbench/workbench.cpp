#include "engine/workbench/workbench.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "engine/system/paths.h"
#include "engine/text/units.h"
#include "engine/workbench/arguments/arguments.h"
#include "engine/workbench/arguments/defaults.h"
#include "engine/workbench/kernel_process.h"
#include "engine/workbench/results/oclgrind_report.h"

namespace clscope {
namespace {

constexpr std::size_t kMostSweptSizes = 48;
constexpr int kTimedLaunches = 7;  // after one that is not timed

// Oclgrind's own limits are far below a real device's, and it looks for races only when asked.
EnvironmentChanges simulator_settings(const DeviceInfo* imitated) {
  if (imitated == nullptr) return {};
  EnvironmentChanges environment{{"OCLGRIND_DATA_RACES", "1"},
                                 {"OCLGRIND_INTERACTIVE", std::nullopt},
                                 {"OCLGRIND_LOG", std::nullopt},
                                 {"OCLGRIND_QUICK", std::nullopt}};
  constexpr std::array<std::pair<const char*, const char*>, 4> kLimits{
      {{"OCLGRIND_MAX_WGSIZE", "CL_DEVICE_MAX_WORK_GROUP_SIZE"},
       {"OCLGRIND_LOCAL_MEM_SIZE", "CL_DEVICE_LOCAL_MEM_SIZE"},
       {"OCLGRIND_CONSTANT_MEM_SIZE", "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE"},
       {"OCLGRIND_GLOBAL_MEM_SIZE", "CL_DEVICE_GLOBAL_MEM_SIZE"}}};
  for (const auto& [variable, property] : kLimits) {
    const std::uint64_t limit = std::min<std::uint64_t>(imitated->number(property).value_or(0), INT32_MAX);
    if (limit > 0) environment[variable] = std::to_string(limit);
  }
  return environment;
}

// Drivers drop what does not fit their buffer without a word. A GPU's holds records of a fixed size rather
// than text, so there the lines count too.
bool may_have_lost_printf(const ProgramOutline& outline, const DeviceInfo& device, std::uint64_t bytes,
                          std::uint64_t lines) {
  const std::uint64_t record_bytes = device.type == DeviceType::Cpu ? 0 : 256;
  if (outline.printf_route == PrintfRoute::Callback || device.type == DeviceType::Simulator) return false;
  return outline.limits.printf_bytes > 0 &&
         std::max(2 * bytes, lines * record_bytes) >= outline.limits.printf_bytes;
}

SimulatedLaunch as_simulated(const KernelOutline& kernel, const WorkSizes& sizes,
                             const std::vector<Argument>& arguments,
                             const std::vector<std::uint64_t>& addresses) {
  SimulatedLaunch launch{sizes.global.size()};
  for (std::size_t index = 0; index < addresses.size(); ++index) {
    const auto& [parameter, data, local, sampler] = arguments.at(index);
    if (addresses[index] != 0)
      launch.global_arrays.push_back({parameter.name, addresses[index], data.type.bytes(), data.elements()});
    if (parameter.kind != ParameterKind::Local) continue;
    const std::uint64_t step = parameter.type ? parameter.type->bytes() : 1;
    launch.local_arrays.push_back(
        {parameter.name, kSimulatedBufferSpan, step, local.bytes_for(sizes.local) / step});
  }
  // Oclgrind numbers a work-group's local arrays in no fixed order, so only a single one can be named.
  if (launch.local_arrays.size() > 1 || kernel.local_bytes > 0) launch.local_arrays.clear();
  return launch;
}

// Clang's debug information drops as much of an included file's path as it shares with the working folder.
std::vector<Finding> with_whole_paths(std::vector<Finding> findings,
                                      const std::filesystem::path& source_folder) {
  std::error_code ignored;
  for (Finding& finding : findings) {
    std::string& file = finding.location.file;
    for (std::filesystem::path folder : {source_folder, std::filesystem::current_path(ignored)}) {
      for (; !file.empty() && folder.has_relative_path(); folder = folder.parent_path()) {
        if (std::filesystem::is_regular_file(folder / file, ignored))
          file = (folder / file).lexically_normal();
      }
    }
  }
  return findings;
}

// What the simulator saw before the end is often the cause of it.
KernelFailure with_findings(const KernelFailure& failure, std::vector<Finding> findings,
                            std::string_view routine) {
  std::string message = failure.what();
  for (const Finding& finding : findings) message += "\n" + finding.text(routine);
  KernelFailure explained(message);
  explained.findings = std::move(findings);
  return explained;
}

// All of them if they are few; otherwise those made of powers of two and whole rows, evenly thinned.
std::vector<Extent> sizes_to_sweep(std::vector<Extent> groups, const Extent& global) {
  if (groups.size() <= kMostSweptSizes) return groups;
  std::vector<Extent> round = groups;
  std::erase_if(round, [&](const Extent& group) {
    return !std::ranges::equal(group, global, [](std::uint64_t size, std::uint64_t all) {
      return std::has_single_bit(size) || size == all;
    });
  });
  if (round.size() >= kMostSweptSizes / 2) groups = std::move(round);
  if (groups.size() <= kMostSweptSizes) return groups;
  std::vector<Extent> chosen;
  for (std::size_t step = 0; step < kMostSweptSizes; ++step) {
    chosen.push_back(groups[step * (groups.size() - 1) / (kMostSweptSizes - 1)]);
  }
  return chosen;
}

void take_times(SweepPoint& point, std::vector<double> times) {
  times.erase(times.begin());
  std::ranges::sort(times);
  point.least_ms = times.front();
  point.median_ms = times[times.size() / 2];
  point.most_ms = times.back();
}

}  // namespace

struct Workbench::Prepared {
  KernelOutline kernel;
  WorkSizes sizes;
  std::vector<Argument> arguments;
  std::vector<std::string> warnings;
};

Workbench::Workbench(Console& console, ProgramCache& cache, Progress progress)
    : console_(console), cache_(cache), progress_(std::move(progress)) {}

Workbench::~Workbench() = default;

ProgramOutline Workbench::start(const Launch& launch, const DeviceInfo& device, const DeviceInfo* imitated) {
  progress_.report("Building for " + device.name);
  processes_.push_back(
      std::make_unique<KernelProcess>(console_, cache_, device, simulator_settings(imitated)));
  return processes_.back()->build(launch.program, launch.time_limit_seconds, progress_);
}

ProgramOutline Workbench::build(const Launch& launch, const DeviceInfo& device) {
  ProgramOutline outline = start(launch, device);
  if (on_built) on_built(outline);
  return outline;
}

Workbench::Prepared Workbench::prepare(const Launch& given, const ProgramOutline& outline, bool needs_group) {
  if (on_built) on_built(outline);
  const Launch launch = settled(given, outline);
  const KernelOutline& kernel = outline.kernel(launch.kernel);
  Prepared prepared{kernel, checked_sizes(launch, kernel, outline.limits)};
  progress_.report("Making the arguments");
  ArraySources sources{.folder = launch.data_folder, .columns = columns, .progress = progress_};
  prepared.arguments = make_arguments(launch, kernel, outline.limits, sources);
  prepared.warnings = std::move(sources.warnings);

  Extent& group = prepared.sizes.local;
  for (const Argument& argument : prepared.arguments)
    needs_group = needs_group || argument.local.for_each_item;
  if (group.empty() && needs_group) group = ordinary_group(prepared.sizes.global, kernel, outline.limits);
  const std::uint64_t local_bytes = local_bytes_needed(kernel, prepared.arguments, group);
  if (local_bytes > outline.limits.local_bytes) {
    throw Error(fmt::format("the launch needs {} of local memory, but the device's limit is {}",
                            format_bytes(local_bytes), format_bytes(outline.limits.local_bytes)));
  }
  // Some drivers count a few bytes of their own as every kernel's local memory.
  if (group.empty() && local_bytes >= 16) {
    prepared.warnings.push_back(
        kernel.name + " uses local memory, but the driver chose its work-group size; give a local size");
  }
  processes_.back()->set_arguments(prepared.arguments);
  return prepared;
}

RunResult Workbench::execute(const Launch& launch, const DeviceInfo& device, const DeviceInfo* imitated,
                             bool checking) {
  RunResult result{.device = device.name,
                   .outline = start(launch, device, imitated),
                   .simulated = device.type == DeviceType::Simulator};
  // Left to choose, Oclgrind makes groups of one work-item, which hides every fault in local memory.
  Prepared prepared = prepare(launch, result.outline, imitated != nullptr);
  KernelProcess& process = *processes_.back();
  progress_.report("Running " + prepared.kernel.name);
  if (on_launch) on_launch();

  std::uint64_t printed_bytes = 0;
  bool line_open = false;
  const auto count_printf = [&](std::string_view text) {
    printed_bytes += text.size();
    result.printed_lines += std::ranges::count(text, '\n');
    line_open = !text.ends_with('\n');
    if (on_printf) on_printf(text);
  };
  const Canaries canaries = result.simulated ? Canaries::None : checking ? Canaries::Around : Canaries::After;
  const auto simulator_findings = [&] {
    const SimulatedLaunch simulated =
        as_simulated(prepared.kernel, prepared.sizes, prepared.arguments, process.buffer_addresses());
    return with_whole_paths(findings_of_oclgrind(process.simulator_report(), simulated),
                            launch.program.folder);
  };
  RunReply reply;
  try {
    reply = process.run({.kernel = prepared.kernel.name,
                         .sizes = prepared.sizes,
                         .canaries = canaries,
                         .send_addresses = result.simulated},
                        launch.time_limit_seconds, count_printf, progress_);
  } catch (const KernelFailure& failure) {
    throw with_findings(failure, simulator_findings(), launch.program.routine);
  }

  result.kernel = prepared.kernel.name;
  result.sizes = prepared.sizes;
  result.timeline = std::move(reply.timeline);
  result.host_clock = reply.host_clock;
  result.kernel_ms = reply.kernel_ms.at(0);
  result.printed_lines += line_open ? 1 : 0;
  result.warnings = std::move(prepared.warnings);
  if (may_have_lost_printf(result.outline, device, printed_bytes, result.printed_lines)) {
    result.warnings.push_back(fmt::format("printf output may be lost: {} come near the driver's buffer of {}",
                                          format_count(result.printed_lines, "line"),
                                          format_bytes(result.outline.limits.printf_bytes)));
  }
  if (oclgrind_gave_up(process.simulator_report()))
    result.warnings.emplace_back(
        "Oclgrind reached its limit of reports, so other faults may be hidden behind these");
  result.findings = simulator_findings();
  for (std::string& overrun : reply.overruns) result.findings.push_back({{}, std::move(overrun)});
  for (const Finding& finding : result.findings) {
    console_.write(LineKind::Build, device.name, launch.program.routine,
                   finding.text(launch.program.routine));
  }
  for (std::size_t index = 0; index < prepared.arguments.size(); ++index) {
    auto& [parameter, data, local, sampler] = prepared.arguments[index];
    if (parameter.kind == ParameterKind::Value || data.bytes.empty()) continue;
    const bool unchanged = parameter.writable && data.bytes == reply.outputs.at(index);
    if (parameter.writable) data.bytes = std::move(reply.outputs.at(index));
    result.arrays.push_back({parameter.name, std::move(data), parameter.writable, unchanged});
  }
  return result;
}

RunResult Workbench::run(const Launch& launch, const DeviceInfo& device) {
  return execute(launch, device, nullptr, false);
}

RunResult Workbench::check(const Launch& launch, const DeviceInfo& device,
                           const std::optional<DeviceInfo>& simulator) {
  if (device.type == DeviceType::Simulator) return execute(launch, device, &device, true);
  return simulator ? execute(launch, *simulator, &device, true) : execute(launch, device, nullptr, true);
}

SweepResult Workbench::sweep(const Launch& launch, const DeviceInfo& device) {
  const ProgramOutline outline = start(launch, device);
  const Prepared prepared = prepare(launch, outline, false);
  RunOrder order{.kernel = prepared.kernel.name, .sizes = prepared.sizes, .send_outputs = false};
  const auto run_order = [&] {
    return processes_.back()->run(order, launch.time_limit_seconds, {}, progress_);
  };
  const RunReply own = run_order();

  std::vector<Extent> groups = legal_groups(prepared.sizes.global, prepared.kernel, outline.limits);
  std::erase_if(groups, [&](const Extent& group) {
    return local_bytes_needed(prepared.kernel, prepared.arguments, group) > outline.limits.local_bytes;
  });
  SweepResult result{device.name, prepared.kernel.name, {}, groups.size()};
  groups = sizes_to_sweep(std::move(groups), prepared.sizes.global);
  order.launches = 1 + kTimedLaunches;
  bool spoiled = false;  // the last size ended the process
  for (const Extent& group : groups) {
    if (std::exchange(spoiled, false)) {
      processes_.pop_back();
      start(launch, device);
      processes_.back()->set_arguments(prepared.arguments);
    }
    progress_.report("Timing " + extent_text(group, " x "),
                     static_cast<double>(result.points.size()) / static_cast<double>(groups.size()));
    SweepPoint point{order.sizes.local = group};
    try {
      const RunReply reply = run_order();
      take_times(point, reply.kernel_ms);
      point.other_outputs = reply.outputs_hash != own.outputs_hash;
      if (!reply.overruns.empty() && own.overruns.empty()) point.failure = reply.overruns.front();
    } catch (const KernelFailure& failure) {
      point.failure = failure.what();
      spoiled = true;
    }
    result.points.push_back(std::move(point));
    if (on_sweep_point) on_sweep_point(result);
  }
  return result;
}

void Workbench::store_binaries(const Progress& progress) {
  for (const auto& process : std::exchange(processes_, {})) process->finish(progress);
}

std::optional<DeviceInfo> find_oclgrind() {
  std::vector<std::filesystem::path> libraries;
  if (const auto chosen = environment_variable("CLSCOPE_OCLGRIND")) {
    libraries.emplace_back(*chosen);
  } else if (const auto program = find_on_path("oclgrind")) {
    for (const char* folder : {"lib/oclgrind", "lib", "lib64"}) {
      libraries.push_back(program->parent_path().parent_path() / folder / "liboclgrind-rt-icd.so");
    }
  }
  for (const std::filesystem::path& library : libraries) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(library, ignored)) continue;
    return DeviceInfo{.id = "oclgrind",
                      .address = {library},
                      .name = "Oclgrind Simulator",
                      .platform = "Oclgrind",
                      .type = DeviceType::Simulator};
  }
  return std::nullopt;
}

}  // namespace clscope
