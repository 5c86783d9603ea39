// clscope-cli capture, and the commands that steer a recording from another terminal.
#include <fmt/core.h>

#include "app/cli/capture_report.h"
#include "app/cli/commands.h"
#include "app/cli/size_argument.h"
#include "app/cli/terminal.h"
#include "engine/capture/record/guarded_program.h"
#include "engine/capture/record/record_program.h"
#include "engine/rerun/rerun_service.h"

namespace clscope::cli {
namespace {

constexpr int kCannotStart = 127;
constexpr double kMostSeconds = 1e9;

struct CaptureArguments {
  std::vector<std::string> command, snapshots, launches;
  std::string output;
  std::optional<std::string> max_size, snapshot_budget, compare;
  double start = 0;
  std::optional<double> duration;
  bool no_device_times = false;
  bool cache = false;
};

std::filesystem::path default_name(const CaptureArguments& given, std::string_view addition) {
  return fmt::format("{}{}{}", std::filesystem::path(given.command.front()).filename().string(), addition,
                     capture::kCaptureEnding);
}

capture::CaptureOptions options_from(const CaptureArguments& given) {
  const auto nanoseconds = [](double seconds) { return static_cast<capture::Time>(seconds * 1e9); };
  capture::CaptureOptions options{given.command, given.output, given.snapshots};
  if (given.output.empty()) options.output = default_name(given, given.launches.empty() ? "" : "-replaced");
  options.caches_builds = given.cache;
  options.replaces_kernels = !given.launches.empty();
  if (given.max_size) options.max_size = parse_size(*given.max_size, "--max-size");
  if (given.snapshot_budget)
    options.snapshot_budget = parse_size(*given.snapshot_budget, "--snapshot-budget");
  options.from = nanoseconds(given.start);
  if (given.duration) options.until = options.from + nanoseconds(*given.duration);
  options.device_times = !given.no_device_times;
  try {
    capture::header_for(options);
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
  return options;
}

// With --use it is by default the program's earlier capture in this folder.
std::optional<std::filesystem::path> capture_to_compare(const CaptureArguments& given,
                                                        const std::filesystem::path& output) {
  const std::filesystem::path earlier =
      given.compare ? std::filesystem::path(*given.compare) : default_name(given, "");
  std::error_code ignored;
  const bool usable = capture::is_capture(earlier) && !std::filesystem::equivalent(earlier, output, ignored);
  if (given.compare && !usable)
    throw UsageError("--compare takes another capture than the one that is being made");
  return usable && (given.compare || !given.launches.empty()) ? std::optional(earlier) : std::nullopt;
}

int record(const CaptureArguments& given, Session& session) {
  const capture::CaptureOptions options = options_from(given);
  const auto earlier = capture_to_compare(given, options.output);
  const std::filesystem::path folder = std::filesystem::current_path();
  capture::Exit exit;
  try {
    RerunService service(session, {given.launches.begin(), given.launches.end()});
    exit = capture::record_program(options, std::bind_front(&RerunService::answer, &service));
  } catch (const capture::CannotStart& error) {
    print_note(fmt::format("error: {}", error.what()));
    return kCannotStart;
  }
  // The exit status is the program's, whatever becomes of the summary.
  try {
    std::filesystem::current_path(folder);
    const capture::CapturePtr other = earlier ? capture::read_capture(*earlier) : nullptr;
    print_note(short_summary(*capture::read_capture(options.output), other.get(), given.cache));
  } catch (const std::exception& error) {
    warn(error.what());
  }
  return exit.status;
}

}  // namespace

Command capture_command() {
  const auto given = std::make_shared<CaptureArguments>();
  Command command{"capture", "Run a program as it is, and record its OpenCL calls"};
  command.options = {
      {"PROGRAM", "", "The program and its arguments, after --", &given->command, true},
      {"--output", "FILE", "The capture; by default PROGRAM.clcapture in this folder", &given->output},
      {"--snapshot", "first|none|all|NAME[:K]",
       "Which launches keep their buffers for replay: by default the first of each kernel; may be repeated",
       &given->snapshots},
      {"--snapshot-budget", "SIZE", "The most that snapshots may take, before compression (256M)",
       &given->snapshot_budget},
      {"--start",
       "SECONDS",
       "Begin to record that long after the program starts",
       &given->start,
       false,
       {},
       0,
       kMostSeconds},
      {"--duration",
       "SECONDS",
       "Record for that long; the program runs on",
       &given->duration,
       false,
       {},
       0,
       kMostSeconds},
      {"--max-size", "SIZE", "End the recording at that size, before compression (1G); the program runs on",
       &given->max_size},
      {"--no-device-times", "", "Record the host's calls only, with the least overhead",
       &given->no_device_times},
      {"--cache", "", "Serve the program's builds from clscope's cache", &given->cache},
      {"--use", "FILE.cllaunch",
       "Run that launch's kernel in place of the program's own of that name; may be repeated",
       &given->launches},
      {"--compare", "OTHER",
       "Compare the new capture with that one; with --use, by default with PROGRAM.clcapture",
       &given->compare},
  };
  command.run = [given](Invocation& call) { return record(*given, call.session); };
  command.hands_over = true;
  command.details =
      "The program keeps its standard input, output and error. The exit status is the program's (128 + N for "
      "signal N), "
      "or 127 if it cannot start. A capture holds the program's kernels and data, so only you can read "
      "it.\n\n"
      "Examples:\n"
      "  clscope-cli capture -- python3 train.py\n"
      "  clscope-cli capture --start 60 --duration 5 --snapshot blur:10 --output blur.clcapture -- ./blur "
      "in.png";
  return command;
}

std::vector<Command> recording_commands() {
  std::vector<Command> commands;
  for (const auto& [name, summary, state] :
       {std::tuple("pause", "Pause a capture that is being recorded", capture::State::Paused),
        std::tuple("resume", "Go on with a paused recording", capture::State::Recording),
        std::tuple("stop", "End a recording; its program runs on", capture::State::Stopped)}) {
    const auto file = std::make_shared<std::string>();
    commands.push_back({fmt::format("recording {}", name),
                        summary,
                        {{"FILE", "", "The capture", file.get(), true}},
                        [file, state = state](Invocation& /*call*/) {
                          capture::set_recording_state(*file, state);
                          return 0;
                        }});
  }
  return commands;
}

}  // namespace clscope::cli
