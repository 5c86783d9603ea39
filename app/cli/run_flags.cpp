#include "app/cli/run_flags.h"

#include <fmt/core.h>

#include <set>
#include <utility>

#include "engine/capture/replay/recording_of.h"
#include "engine/capture/views/wording.h"
#include "engine/text/pieces.h"
#include "engine/workbench/arguments/array_text.h"
#include "engine/workbench/arguments/launch_of.h"
#include "engine/workbench/files/launch_file.h"

namespace clscope::cli {
namespace {

// A file named by a flag is looked for here, not beside the saved launch.
void put_over(Texts& texts, const Texts& given, const Launch& launch) {
  for (auto [name, text] : given) {
    if (const auto file = file_text_in(text); file && !launch.data_folder.empty())
      text = text.substr(0, text.find('@') + 1) + (std::filesystem::current_path() / *file).string();
    texts[name] = text;
  }
}

void apply(const StepFlags& flags, LaunchStep& step, const Launch& launch) {
  step.kernel = flags.kernel.value_or(step.kernel);
  step.global = flags.global.value_or(step.global);
  step.local = flags.local.value_or(step.local);
  step.offset = flags.offset.value_or(step.offset);
  put_over(step.arguments, by_name(flags.arguments, "--arg"), launch);
}

// They are those of the step's whole program, unless an earlier step was given others for it.
void set_options(const std::string& options, LaunchStep& step, Launch& launch,
                 std::set<std::size_t>& settled) {
  if (settled.contains(step.program) && launch.programs.at(step.program).main.options != options) {
    launch.programs.push_back(launch.programs[step.program]);
    step.program = launch.programs.size() - 1;
  }
  launch.programs.at(step.program).main.options = options;
  settled.insert(step.program);
}

Launch captured_launch(const LaunchFlags& flags) {
  const capture::CapturePtr capture = capture::read_capture(flags.files.back());
  if (!flags.captured)
    throw UsageError("--launch says which launch of the capture to replay: its id, or a kernel's name");
  capture::LaunchRange range;
  try {
    range = capture::find_launches(*capture, *flags.captured);
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
  try {
    return launch_of(capture::recording_of(*capture, range.first, range.count));
  } catch (const capture::NoSnapshot& error) {
    std::string choices;
    const std::string all = capture::snapshot_choices(*capture, range.first, range.count);
    for (const std::string_view choice : split_at(all, " "))
      choices += " --snapshot " + capture::command_text({std::string(choice)});
    throw Error(fmt::format("{}. To record it again with one:\n  clscope-cli capture{} -- {}", error.what(),
                            choices, capture::command_text(capture->command)));
  }
}

}  // namespace

std::function<int(Invocation&)> with_usage_errors(std::function<int(Invocation&)> work) {
  return [work = std::move(work)](Invocation& call) {
    try {
      return work(call);
    } catch (const LaunchError& error) {
      throw UsageError(error.what());
    }
  };
}

Texts by_name(const std::vector<std::string>& pairs, std::string_view flag) {
  Texts values;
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

std::vector<Option> launch_options(LaunchFlags& flags) {
  StepFlags& step = flags.step;
  std::vector<Option> of_steps{
      {"--kernel", "NAME", "The kernel to run, where there are several", &step.kernel},
      {"--global", "N[,N[,N]]", "The number of work-items in each dimension", &step.global},
      {"--local", "N[,N[,N]]", "The work-group size; by default the driver chooses", &step.local},
      {"--offset", "N[,N[,N]]", "The first global id in each dimension", &step.offset},
      {"--arg", "NAME=VALUE", "An argument's value", &step.arguments},
      {"--options", "TEXT", "Build options, such as -DTILE=16", &step.options},
      {"--then", "", "Start the next step, with its own kernel, sizes and arguments", &flags.has_steps}};
  for (Option& option : of_steps) option.when_given = [] {};
  of_steps.back().when_given = [&flags] { flags.earlier_steps.push_back(std::exchange(flags.step, {})); };

  std::vector<Option> options{
      {"FILE", "",
       "OpenCL C sources, joined in this order; or SPIR-V, a binary, a saved .cllaunch or a capture",
       &flags.files, true},
      {"--launch", "ID|NAME[:K]", "The launch of a capture to replay; FIRST..LAST for a pipeline",
       &flags.captured},
      {"--link", "FILE", "A source to compile by itself and link with the first", &flags.linked},
      {"--buffer", "NAME=FILL", "A buffer that outlives a step; an argument takes it as buffer:NAME",
       &flags.buffers},
      {"--defaults", "", "Fill in the sizes and arguments that are not given", &flags.defaults},
      {.name = "--timeout",
       .value_name = "SECONDS",
       .help = "Each step's time limit (default 30; 0 for none)",
       .target = &flags.timeout,
       .least = 0},
      {"--expect", "NAME=VALUE", "Compare a buffer with these values", &flags.expected},
      {.name = "--tolerance",
       .value_name = "X",
       .help = "Of a comparison; by default it follows each buffer's type and magnitude",
       .target = &flags.tolerance,
       .least = 0}};
  options.insert(options.begin() + 1, of_steps.begin(), of_steps.end());
  return options;
}

Launch launch_from(const LaunchFlags& flags) {
  Launch launch = flags.captured || capture::is_capture(flags.files.back()) ? captured_launch(flags)
                                                                            : open_launch(flags.files.back());
  if (flags.files.size() > 1 && !flags.linked.empty())
    throw UsageError("sources are either joined or linked: give one FILE with --link");
  std::vector<std::string> others = flags.linked;
  others.insert(others.end(), flags.files.begin(), flags.files.end() - 1);
  ProgramCode& program = launch.programs.front();
  for (const std::string& file : others) {
    if (file.ends_with(kLaunchExtension) || program.form != ProgramForm::Source)
      throw UsageError("only sources can be joined or linked");
    program.others.push_back(open_source_unit(file));
  }
  if (!flags.linked.empty() && !program.link_options) program.link_options = "";
  return with_flags(std::move(launch), flags);
}

Launch with_flags(Launch launch, const LaunchFlags& flags) {
  std::vector<StepFlags> steps = flags.earlier_steps;
  steps.push_back(flags.step);
  std::set<std::size_t> programs_with_options;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    if (index == launch.steps.size()) launch.steps.push_back({.program = launch.steps.back().program});
    apply(steps[index], launch.steps[index], launch);
    if (const auto& options = steps[index].options)
      set_options(*options, launch.steps[index], launch, programs_with_options);
    if (launch.steps[index].global.empty() && !flags.defaults)
      throw UsageError("--global is required; or --defaults takes it from the source, or guesses");
  }
  put_over(launch.buffers, by_name(flags.buffers, "--buffer"), launch);
  const Texts expected = by_name(flags.expected, "--expect");
  put_over(launch.expected, expected, launch);
  for (const auto& [name, text] : expected) launch.tolerances.erase(name);
  if (flags.tolerance) {
    launch.tolerance = flags.tolerance;
    launch.tolerances.clear();
  }
  launch.time_limit_seconds = flags.timeout.value_or(launch.time_limit_seconds);
  launch.gaps = flags.defaults ? Gaps::Fill : Gaps::Refuse;
  return launch;
}

}  // namespace clscope::cli
