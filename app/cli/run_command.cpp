#include <fmt/core.h>

#include <memory>
#include <set>

#include "app/cli/commands.h"
#include "app/cli/printf_stream.h"
#include "app/cli/profile_report.h"
#include "app/cli/run_flags.h"
#include "app/cli/run_report.h"
#include "app/cli/terminal.h"
#include "app/cli/tune_report.h"
#include "engine/devices/device_directory.h"
#include "engine/export/csv_export.h"
#include "engine/system/process/standard_output.h"
#include "engine/tune/tune.h"
#include "engine/workbench/arguments/launch_of.h"
#include "engine/workbench/files/launch_file.h"
#include "engine/workbench/perform.h"
#include "engine/workbench/results/array_export.h"
#include "engine/workbench/simulator.h"

namespace clscope::cli {
namespace {

constexpr std::size_t kMostKeptPrintf = 256 << 20;

struct RunOptions {
  LaunchFlags launch;
  ProfileFlags profile;
  std::optional<std::string> compare, save, groups;
  std::optional<int> after;
  std::vector<std::string> outputs;
  bool check = false, sweep = false, self_contained = false;
};

DeviceInfo other_device(Invocation& call, const DeviceInfo& first, const std::string& text) {
  if (const auto simulator = find_oclgrind(); simulator && text == simulator->id) return *simulator;
  return call.session.devices().select({first.id, text}, call.progress).back();
}

void require_sound_flags(const Invocation& call, const RunOptions& options) {
  const bool expects = !options.launch.expected.empty();
  if (options.compare && expects) throw UsageError("give --compare or --expect, not both");
  if (options.sweep && (options.check || options.compare || expects || !options.outputs.empty()))
    throw UsageError("--sweep only times; it goes with none of --check, --compare, --expect and --output");
  if (options.sweep && options.profile.wanted) throw UsageError("give --sweep or --profile, not both");
  if (options.groups && !options.check) throw UsageError("--groups goes with --check");
  if (options.self_contained && !options.save) throw UsageError("--self-contained goes with --save");
  if (options.after && options.save)
    throw UsageError("--after runs a part of the launch, which --save would keep");
  if (call.device_texts.size() > 1)
    throw UsageError("a kernel runs on one --device; name a second with --compare");
}

// Before the run, so that a refusal costs nothing. Says whether standard output is among them.
bool require_safe_outputs(const Invocation& call, const RunOptions& options, const Launch& launch) {
  if (options.outputs.empty()) return false;
  std::vector<std::filesystem::path> inputs = files_read_by(launch);
  inputs.insert(inputs.end(), options.launch.files.begin(), options.launch.files.end());
  std::set<std::filesystem::path> targets;
  bool takes_standard_output = false;
  for (const auto& [name, file] : by_name(options.outputs, "--output")) {
    refuse_to_replace_input(file, inputs);
    require_export_format(file);
    std::error_code ignored;
    takes_standard_output = takes_standard_output || is_standard_output(file);
    if (!std::filesystem::is_other(file, ignored) &&
        !targets.insert(std::filesystem::weakly_canonical(std::filesystem::absolute(file), ignored)).second)
      throw UsageError("--output names " + file + " twice");
  }
  if (takes_standard_output && call.json)
    throw UsageError("--json and --output cannot share standard output");
  return takes_standard_output;
}

void stop_after(Launch& launch, int step) {
  if (std::cmp_greater(step, launch.steps.size()))
    throw UsageError(fmt::format("--after is at most {}, the number of steps", launch.steps.size()));
  launch.steps.resize(step);
}

RunReport run_once(Invocation& call, const RunOptions& options, Workbench& bench, const Recording& recording,
                   const DeviceInfo& device, bool keeps_standard_output) {
  RunRequest request;
  if (options.check) request.check = {find_oclgrind(), options.groups.value_or("")};
  if (options.compare) request.compare = other_device(call, device, *options.compare);
  RunReport report{.programs = recording.programs, .checked = options.check};
  PrintfStream stream;
  bench.on_printf = [&](std::string_view text) {
    if (keeps_standard_output) stream.add(text);
    if (!keeps_standard_output && report.printed.size() < kMostKeptPrintf) report.printed += text;
  };
  bench.takes_printf = [&stream] { return stream.catch_up(); };
  bool launched = false;
  bench.on_launch = [&launched] { launched = true; };
  try {
    report.result = perform(bench, recording, device, request);
  } catch (const Error&) {
    stream.finish(false);
    if (!report.printed.empty()) print_note(report.printed);  // the last words of a kernel that failed
    if (launched && !options.check && recording.programs[0].main.source.find("printf") != std::string::npos)
      warn(
          "drivers hold printf back until the work ends, so lines may be missing; --check with Oclgrind "
          "shows each as it comes");
    throw;
  }
  stream.finish(true);
  if (report.printed.size() >= kMostKeptPrintf)
    report.result.findings.emplace_back().message =
        "printf is cut off after 256 MiB; without --json it is not";
  return report;
}

int execute_run(Invocation& call, const RunOptions& options) {
  require_sound_flags(call, options);
  call.session.devices().start();
  Launch launch = launch_from(options.launch);
  const bool output_is_data = require_safe_outputs(call, options, launch);
  if (options.after && std::cmp_not_equal(*options.after, launch.steps.size())) {
    stop_after(launch, *options.after);
    const Texts asked = by_name(options.launch.expected, "--expect");
    std::erase_if(launch.expected, [&](const auto& entry) { return !asked.contains(entry.first); });
    launch.captured.clear();
  }
  const DeviceInfo device = call.session.active_devices(call.progress).front();
  Workbench bench(call.session.console(), call.session.cache(), call.progress);
  const Workbench::Prepared prepared = bench.prepare(launch, device);
  const Recording& recording = prepared.recording;
  for (const std::string& warning : prepared.warnings) warn(warning);
  if (options.save) {
    save_launch(embedded(prepared.launch, recording,
                         options.self_contained ? Embed::Everything : Embed::WhatWouldBeLost),
                *options.save);
  }

  bool passed = true;
  if (options.sweep) {
    const TuneRequest request{sweep_plan(recording.steps.size() - 1), find_oclgrind()};
    const TuneResult result = tune(bench, call.session.cache(), prepared.launch, device, request).result;
    print_sweep(result, call.json);
    passed = result.best.has_value();
  } else {
    RunReport report = run_once(call, options, bench, recording, device, !call.json && !output_is_data);
    const auto profile = profile_if_wanted(call, options.profile, bench, prepared, device);
    if (profile) report.more_json = [&](JsonWriter& json) { write_profile(json, *profile); };
    const Texts outputs = by_name(options.outputs, "--output");
    for (const auto& [name, file] : outputs) report.result.array(name);
    for (const auto& [name, file] : outputs) {
      const std::string warning = export_array(report.result.array(name), file, call.progress);
      if (!warning.empty()) warn(warning);
    }
    print_run(report, call.json ? ReportForm::Json : output_is_data ? ReportForm::Notes : ReportForm::Text);
    if (profile && !call.json)
      (output_is_data ? print_note : print)(profile_text(*profile, options.profile.request.wants_code));
    passed = report.result.passed();
  }
  bench.leave(store_patience_seconds(call));
  return passed ? 0 : 1;
}

}  // namespace

Command run_command() {
  const auto options = std::make_shared<RunOptions>();
  std::vector<Option> all = launch_options(options->launch);
  all.insert(
      all.end(),
      {{"--check", "", "Look for races, bad accesses and uninitialised values with Oclgrind",
        &options->check},
       {"--groups", "LIST", "The work-groups to check, such as 0,5-7,last, or all", &options->groups},
       {"--sweep", "", "Time the legal work-group sizes of the last step", &options->sweep},
       {"--compare", "DEVICE", "Run on this device too, or on oclgrind, and compare the outputs",
        &options->compare},
       {.name = "--after",
        .value_name = "STEP",
        .help = "Stop after this step, and give the buffers as they are then",
        .target = &options->after,
        .least = 1},
       {"--output", "NAME=FILE", "Write a buffer as .csv, .tsv, .json, .npy, .png or .bin",
        &options->outputs},
       {"--save", "FILE", "Save the launch as a .cllaunch file, with its expected values", &options->save},
       {"--self-contained", "", "Save the sources, headers and data inside the launch",
        &options->self_contained}});
  std::ranges::move(profile_options(options->profile), std::back_inserter(all));
  return {
      .name = "run",
      .summary = "Build and run a kernel or a pipeline in a child process",
      .options = std::move(all),
      .run = with_usage_errors([options](Invocation& call) { return execute_run(call, *options); }),
      .details =
          "A scalar's VALUE is a number, a vector's a list, and a struct's a JSON object. A buffer's is "
          "zeros:N, fill:N:VALUE, range:N, random:N[:SEED], a list such as 1,2,3, bytes:HEX, @FILE[:COLUMN] "
          "or buffer:NAME. N counts elements of the declared type; a prefix such as float:zeros:N overrides "
          "that type. Local memory is local:N or local:group. An image is a buffer with a shape, such as "
          "random:64x48, or a picture, as @in.png. A sampler is a list such as "
          "linear,clamp_to_edge,normalized. Sizes are integer expressions over macros and scalar "
          "arguments.\n\n"
          "The exit status is also 1 for a write beside a buffer, lost printf, a fault that --check finds, "
          "or a difference. Running a launch runs its code, with your rights.\n\n"
          "  clscope-cli run scale.cl --global 4 --arg in=range:4 --arg out=zeros:4 --arg factor=2"};
}

}  // namespace clscope::cli
