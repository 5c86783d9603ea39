#include <fmt/core.h>

#include <memory>

#include "app/cli/commands.h"
#include "app/cli/run_report.h"
#include "app/cli/terminal.h"
#include "engine/devices/device_directory.h"
#include "engine/export/csv_export.h"
#include "engine/workbench/arguments/defaults.h"
#include "engine/workbench/launch_file.h"
#include "engine/workbench/results/array_export.h"
#include "engine/workbench/workbench.h"

namespace clscope::cli {
namespace {

constexpr std::size_t kMostKeptPrintf = 256 << 20;

struct RunOptions {
  std::string file;
  std::optional<std::string> kernel, global, local, offset, options, compare, save;
  std::vector<std::string> arguments, expected, outputs;
  std::optional<double> timeout;
  double tolerance = kDefaultTolerance;
  bool defaults = false, check = false, sweep = false;
};

std::map<std::string, std::string> by_name(const std::vector<std::string>& pairs, std::string_view flag) {
  std::map<std::string, std::string> values;
  for (const std::string& pair : pairs) {
    const std::size_t equals = pair.find('=');
    if (equals == std::string::npos || equals == 0)
      throw UsageError(fmt::format("{} '{}' is not NAME=VALUE", flag, pair));
    if (!values.emplace(pair.substr(0, equals), pair.substr(equals + 1)).second) {
      throw UsageError(fmt::format("{} gives {} twice", flag, pair.substr(0, equals)));
    }
  }
  return values;
}

// Flags go over what a saved launch says.
Launch launch_of(const RunOptions& options) {
  const auto arguments = by_name(options.arguments, "--arg");
  Launch launch = open_launch(options.file);
  launch.kernel = options.kernel.value_or(launch.kernel);
  launch.global = options.global.value_or(launch.global);
  launch.local = options.local.value_or(launch.local);
  launch.offset = options.offset.value_or(launch.offset);
  launch.program.options = options.options.value_or(launch.program.options);
  launch.time_limit_seconds = options.timeout.value_or(launch.time_limit_seconds);
  launch.gaps = options.defaults ? Gaps::Fill : Gaps::Refuse;
  for (auto [name, text] : arguments) {
    // A file named here is looked for here, not beside the saved launch.
    if (const std::size_t at = text.find('@'); at != std::string::npos && !launch.data_folder.empty()) {
      text = text.substr(0, at + 1) + (std::filesystem::current_path() / text.substr(at + 1)).string();
    }
    launch.arguments[name] = text;
  }
  if (parse_extent(launch.global, "global size").empty() && !options.defaults)
    throw UsageError("--global is required; or --defaults takes it from the source, or guesses");
  return launch;
}

DeviceInfo other_device(Invocation& call, const DeviceInfo& first, const std::string& text) {
  if (const auto simulator = find_oclgrind(); simulator && text == simulator->id) return *simulator;
  return call.session.devices().select({first.id, text}, call.progress).back();
}

void export_outputs(const RunResult& result, const std::map<std::string, std::string>& files,
                    const Launch& launch, const Progress& progress) {
  for (const auto& [name, file] : files) {
    refuse_to_replace_input(file, {launch.file});
    export_array(result.array(name), file, progress);
  }
}

int run_once(Invocation& call, const RunOptions& options, Workbench& bench, const Launch& launch,
             const DeviceInfo& device) {
  const auto expected = by_name(options.expected, "--expect");
  const auto outputs = by_name(options.outputs, "--output");
  const auto other =
      options.compare ? std::optional(other_device(call, device, *options.compare)) : std::nullopt;
  RunReport report{.source_name = launch.program.routine, .checked = options.check};
  bench.on_printf = [&](std::string_view text) {
    if (!call.json) print(text);
    if (call.json && report.printed.size() < kMostKeptPrintf) report.printed += text;
  };
  bool launched = false;
  bench.on_launch = [&launched] { launched = true; };
  try {
    report.result = options.check ? bench.check(launch, device, find_oclgrind()) : bench.run(launch, device);
  } catch (const Error&) {
    if (!report.printed.empty()) print_note(report.printed);  // the last words of a kernel that failed
    if (launched && !options.check && launch.program.source.find("printf") != std::string::npos)
      warn(
          "drivers hold printf back until the work ends, so lines may be missing; --check with Oclgrind "
          "shows each as it comes");
    throw;
  }
  bench.on_launch = {};
  bench.on_printf = {};
  if (report.printed.size() >= kMostKeptPrintf)
    warn("printf is cut off after 256 MiB; without --json it is not");

  ArraySources sources{.progress = call.progress};
  if (other) report.comparison = compare_runs(report.result, bench.run(launch, *other), options.tolerance);
  if (!expected.empty())
    report.comparison = compare_with_expected(report.result, expected, options.tolerance, sources);
  for (const std::string& warning : sources.warnings) warn(warning);
  export_outputs(report.result, outputs, launch, call.progress);
  print_run(report, call.json);
  const bool faulty = options.check && !report.result.findings.empty();
  return faulty || (report.comparison && !report.comparison->matches()) ? 1 : 0;
}

int run(Invocation& call, const RunOptions& options) {
  if (options.compare && !options.expected.empty()) throw UsageError("give --compare or --expect, not both");
  if (options.sweep &&
      (options.check || options.compare || !options.expected.empty() || !options.outputs.empty())) {
    throw UsageError("--sweep only times; it goes with none of --check, --compare, --expect and --output");
  }
  if (call.device_texts.size() > 1)
    throw UsageError("a kernel runs on one --device; name a second with --compare");
  call.session.devices().start();
  const Launch launch = launch_of(options);
  const DeviceInfo device = call.session.active_devices(call.progress).front();
  Workbench bench(call.session.console(), call.session.cache(), call.progress);
  if (options.save) {
    bench.on_built = [&launch, file = *options.save](const ProgramOutline& outline) {
      save_launch(settled(launch, outline), file);
    };
  }
  int status = 0;
  if (options.sweep) {
    print_sweep(bench.sweep(launch, device), call.json);
  } else {
    status = run_once(call, options, bench, launch, device);
  }
  bench.store_binaries(call.progress);
  return status;
}

}  // namespace

Command run_command() {
  const auto options = std::make_shared<RunOptions>();
  return {
      .name = "run",
      .summary = "Build and run a kernel in a child process",
      .options = {{"FILE", "", "OpenCL C source, or a saved .cllaunch", &options->file, true},
                  {"--kernel", "NAME", "The kernel to run, where there are several", &options->kernel},
                  {"--global", "N[,N[,N]]", "The number of work-items in each dimension", &options->global},
                  {"--local", "N[,N[,N]]", "The work-group size; by default the driver chooses",
                   &options->local},
                  {"--offset", "N[,N[,N]]", "The first global id in each dimension", &options->offset},
                  {"--arg", "NAME=VALUE", "An argument's value", &options->arguments},
                  {"--defaults", "", "Fill in the sizes and arguments that are not given",
                   &options->defaults},
                  {"--options", "TEXT", "Build options, such as -DTILE=16", &options->options},
                  {.name = "--timeout",
                   .value_name = "SECONDS",
                   .help = "The kernel's time limit (default 30; 0 for none)",
                   .target = &options->timeout,
                   .least = 0},
                  {"--check", "", "Look for races and bad accesses with Oclgrind, or else with canaries",
                   &options->check},
                  {"--sweep", "", "Time the legal work-group sizes", &options->sweep},
                  {"--compare", "DEVICE", "Run on this device too, or on oclgrind, and compare the outputs",
                   &options->compare},
                  {"--expect", "NAME=VALUE", "Compare a buffer with these values", &options->expected},
                  {.name = "--tolerance",
                   .value_name = "X",
                   .help = "Of a comparison (default 1e-5)",
                   .target = &options->tolerance,
                   .least = 0},
                  {"--output", "NAME=FILE", "Write a buffer as .csv, .npy or .bin", &options->outputs},
                  {"--save", "FILE", "Save the launch as a .cllaunch file", &options->save}},
      .run =
          [options](Invocation& call) {
            try {
              return run(call, *options);
            } catch (const LaunchError& error) {
              throw UsageError(error.what());
            }
          },
      .details =
          "A scalar's VALUE is a number and a vector's a list. A buffer's is zeros:N, range:N, "
          "random:N[:SEED], a "
          "list such as 1,2,3, bytes:HEX or @FILE[:COLUMN]. N counts elements of the declared type; a prefix "
          "such "
          "as float:zeros:N overrides that type. Local memory is local:N or local:group. An image is a "
          "buffer with "
          "a shape, such as random:64x48, and a sampler a list such as linear,clamp_to_edge,normalized.\n\n"
          "The exit status is also 1 when --check finds a fault or a comparison finds a difference.\n\n"
          "  clscope-cli run scale.cl --global 4 --arg in=range:4 --arg out=zeros:4 --arg factor=2"};
}

}  // namespace clscope::cli
