#include <memory>

#include "app/cli/commands.h"
#include "app/cli/run_flags.h"
#include "app/cli/terminal.h"
#include "app/cli/tune_report.h"
#include "engine/devices/device_directory.h"
#include "engine/export/csv_export.h"
#include "engine/system/files/file_replacement.h"
#include "engine/tune/tune.h"
#include "engine/workbench/arguments/launch_of.h"
#include "engine/workbench/files/launch_file.h"
#include "engine/workbench/simulator.h"

namespace clscope::cli {
namespace {

struct TuneOptions {
  LaunchFlags launch;
  std::vector<std::string> varied, requirements;
  double budget = kDefaultBudgetSeconds;
  std::optional<int> trials;
  int seed = 1;
  std::optional<std::string> save, table;
  bool self_contained = false;
};

TunePlan plan_of(const TuneOptions& options, const Launch& launch) {
  TunePlan plan{.space = {.requirements = options.requirements, .step = launch.steps.size() - 1},
                .budget_seconds = options.budget,
                .seed = static_cast<std::uint64_t>(options.seed)};
  if (options.trials) plan.most_trials = *options.trials;
  for (const std::string& text : options.varied) plan.space.tunables.push_back(parse_tunable(text));
  if (options.varied.empty()) throw UsageError("say what to vary, as in --vary TILE=8,16,32 or --vary local");
  return plan;
}

// Before the search, so that its result is not lost to a misspelt name.
void require_writable(const TuneOptions& options, const Launch& launch) {
  if (options.self_contained && !options.save) throw UsageError("--self-contained goes with --save");
  if (options.save && !options.save->ends_with(kLaunchExtension))
    throw UsageError("the file of --save must end in " + std::string(kLaunchExtension));
  std::vector<std::filesystem::path> inputs = files_read_by(launch);
  if (options.save) refuse_to_replace_input(*options.save, inputs);
  inputs.insert(inputs.end(), options.launch.files.begin(), options.launch.files.end());
  if (options.table) refuse_to_replace_input(*options.table, inputs);
  for (const auto& file : {options.save, options.table}) {
    if (file) const FileReplacement never_committed(*file);
  }
}

int execute_tune(Invocation& call, const TuneOptions& options) {
  if (call.device_texts.size() > 1) throw UsageError("a kernel is tuned for one --device");
  call.session.devices().start();
  const Launch launch = launch_from(options.launch);
  const TuneRequest request{.plan = plan_of(options, launch),
                            .simulator = find_oclgrind(),
                            .store_patience_seconds = call.verbose ? store_patience_seconds(call) : 0};
  require_writable(options, launch);
  const DeviceInfo device = call.session.active_devices(call.progress).front();
  Workbench bench(call.session.console(), call.session.cache(), call.progress);
  const auto [result, best, reference] = tune(bench, call.session.cache(), launch, device, request);
  clear_progress();
  print_tuning(result, call.json);
  if (options.table) replace_file(*options.table, result.csv());
  if (options.save && best) {
    save_launch(
        embedded(*best, reference, options.self_contained ? Embed::Everything : Embed::WhatWouldBeLost),
        *options.save);
  }
  bench.leave(request.store_patience_seconds);
  return best ? 0 : 1;
}

}  // namespace

Command tune_command() {
  const auto options = std::make_shared<TuneOptions>();
  std::vector<Option> all = launch_options(options->launch);
  all.insert(
      all.end(),
      {{"--vary", "NAME=V1,V2,...", "A macro and its values, or local and work-group sizes such as 16x8",
        &options->varied},
       {"--require", "EXPRESSION", "Try only configurations for which this holds", &options->requirements},
       {.name = "--budget",
        .value_name = "SECONDS",
        .help = "Start no candidate after this long (default 300; 0 for no limit)",
        .target = &options->budget,
        .least = 0},
       {.name = "--trials",
        .value_name = "N",
        .help = "Try at most this many configurations",
        .target = &options->trials,
        .least = 1},
       {.name = "--seed", .value_name = "N", .help = "Of the search", .target = &options->seed, .least = 0},
       {"--table", "FILE", "Write every trial as CSV", &options->table},
       {"--save", "FILE", "Save the best launch as a .cllaunch file", &options->save},
       {"--self-contained", "", "Save the sources, headers and data inside the launch",
        &options->self_contained}});
  return {
      .name = "tune",
      .summary = "Find the fastest macros and work-group size of a launch",
      .options = std::move(all),
      .run = with_usage_errors([options](Invocation& call) { return execute_tune(call, *options); }),
      .details =
          "Each NAME is a -D macro, and may stand in sizes. The reference is the launch as given, in which "
          "a name without a value takes its first. Every candidate must give the reference's outputs, and "
          "the winner must also pass Check. --vary local, without values, tries the legal work-group sizes "
          "of the last step. The exit status is 1 if no candidate is right.\n\n"
          "  clscope-cli tune product.cl --defaults --vary TILE=4,8,16,32 --save best.cllaunch"};
}

}  // namespace clscope::cli
