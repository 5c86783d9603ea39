#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "app/cli/commands.h"
#include "app/cli/json_writer.h"
#include "app/cli/terminal.h"
#include "engine/devices/device_directory.h"
#include "engine/export/csv_export.h"
#include "engine/job/stopwatch.h"
#include "engine/system/files/file_replacement.h"
#include "engine/system/process/standard_output.h"
#include "engine/text/pieces.h"
#include "engine/text/units.h"
#include "engine/text/utf8.h"
#include "engine/workbench/arguments/array_file.h"
#include "engine/workbench/files/launch_file.h"
#include "engine/workbench/perform.h"
#include "engine/workbench/simulator.h"

namespace clscope::cli {
namespace {

namespace fs = std::filesystem;

struct TestOptions {
  std::vector<std::string> paths;
  std::optional<std::string> junit;
  bool check = false;
};

struct Verdict {
  std::string file;
  bool passed = false;
  std::string message;
  double seconds = 0;
};

std::vector<fs::path> launches_in(const std::vector<std::string>& paths) {
  std::vector<fs::path> files;
  for (const std::string& path : paths) {
    std::error_code ignored;
    if (!fs::is_directory(path, ignored)) {
      files.emplace_back(path);
      continue;
    }
    const auto first = std::ssize(files);
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
      if (extension_of(entry.path()) == kLaunchExtension && !entry.is_directory())
        files.push_back(entry.path());
    }
    if (std::ssize(files) == first)
      throw Error(fmt::format("there is no {} file under {}", kLaunchExtension, path));
    std::sort(files.begin() + first, files.end());
  }
  return files;
}

std::string message_of(const RunResult& result, std::string_view routine) {
  std::string message;
  const auto add = [&](const std::string& line) { message += (message.empty() ? "" : "\n") + line; };
  for (const Finding& finding : result.findings) add(finding.text(routine));
  if (!result.coverage.empty()) add(result.coverage);
  if (!result.expected) {
    if (result.passed()) add("it ran without a fault, but has no expected values");
    return message;
  }
  for (const ArrayComparison& array : result.expected->arrays) {
    if (array.differing > 0) add(array.summary());
  }
  for (const std::string& caveat : result.expected->caveats) add(caveat);
  for (const std::string& name : result.varying) add(name + " varies from run to run");
  return message;
}

Verdict test(Workbench& bench, const fs::path& file, const DeviceInfo& device, bool checks) {
  const Stopwatch clock;
  Verdict verdict{file};
  try {
    Launch launch = open_launch(file);
    if (launch.expected.empty()) std::swap(launch.expected, launch.captured);
    const Recording recording = bench.prepare(launch, device).recording;
    // The values are the device's own, also under --check.
    RunResult result = perform(bench, recording, device);
    if (checks && result.findings.empty()) {
      const RunResult checked = check(bench, recording, device, {find_oclgrind()}, {.quiet = true});
      result.findings = checked.findings;
      result.coverage = checked.coverage;
    }
    verdict.passed = result.passed();
    verdict.message = message_of(result, recording.programs.front().main.routine);
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    verdict.message = error.what();
  }
  verdict.seconds = clock.milliseconds() / 1000;
  return verdict;
}

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    const bool is_markup = std::string_view("<>&\"\n").find(letter) != std::string_view::npos;
    escaped += is_markup ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return escaped;
}

std::string junit_xml(const std::vector<Verdict>& verdicts) {
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"clscope\" tests=\"{}\" "
      "failures=\"{}\">\n",
      verdicts.size(), std::ranges::count(verdicts, false, &Verdict::passed));
  for (const auto& [file, passed, message, seconds] : verdicts) {
    xml +=
        fmt::format(R"(  <testcase classname="clscope" name="{}" time="{:.3f}">)", xml_text(file), seconds);
    if (!passed) xml += fmt::format(R"(<failure message="{0}">{0}</failure>)", xml_text(message));
    if (passed && !message.empty()) xml += "<system-out>" + xml_text(message) + "</system-out>";
    xml += "</testcase>\n";
  }
  return xml + "</testsuite>\n";
}

void require_safe_report(const fs::path& report, const std::vector<fs::path>& launches) {
  if (is_standard_output(report))
    throw UsageError("--junit takes a file, since standard output has the results");
  std::error_code ignored;
  if (!fs::exists(report, ignored)) return;
  std::vector<fs::path> inputs = launches;
  for (const fs::path& file : launches) {
    try {
      std::ranges::move(files_read_by(open_launch(file)), std::back_inserter(inputs));
    } catch (const Error&) {
      continue;  // its test will say so
    }
  }
  refuse_to_replace_input(report, inputs);
}

void print_verdict(const Verdict& verdict) {
  std::string text =
      fmt::format("{} {}\n", verdict.passed ? "ok    " : "FAILED", printable_line(verdict.file));
  for (const std::string_view line : split_at(verdict.message, "\n")) {
    if (!line.empty()) text += "       " + printable(line) + "\n";
  }
  print(text);
}

int execute_test(Invocation& call, const TestOptions& options) {
  if (call.device_texts.size() > 1) throw UsageError("tests run on one --device");
  call.session.devices().start();
  const std::vector<fs::path> files = launches_in(options.paths);
  if (options.junit) require_safe_report(*options.junit, files);
  const DeviceInfo device = call.session.active_devices(call.progress).front();
  Workbench bench(call.session.console(), call.session.cache(), call.progress);
  std::vector<Verdict> verdicts;
  for (const fs::path& file : files) {
    verdicts.push_back(test(bench, file, device, options.check));
    if (!call.json) print_verdict(verdicts.back());
  }
  const std::size_t passed = std::ranges::count(verdicts, true, &Verdict::passed);
  if (options.junit) replace_file(*options.junit, junit_xml(verdicts));
  if (call.json) {
    JsonWriter json;
    json.begin_object().field("device", device.name).key("tests").begin_array();
    for (const Verdict& verdict : verdicts) {
      json.begin_object().field("file", verdict.file).field("passed", verdict.passed);
      json.field("message", verdict.message).end_object();
    }
    json.end_array().end_object().print();
  } else {
    print(printable(
        fmt::format("{} of {} passed on {}\n", passed, format_count(verdicts.size(), "test"), device.name)));
  }
  bench.leave(store_patience_seconds(call));
  return passed == verdicts.size() ? 0 : 1;
}

}  // namespace

Command test_command() {
  const auto options = std::make_shared<TestOptions>();
  return {
      .name = "test",
      .summary = "Run saved launches against their expected values",
      .options = {{"PATH", "", "A .cllaunch file, or a folder with such files at any depth", &options->paths,
                   true},
                  {"--check", "", "Also look for races and bad accesses with Oclgrind", &options->check},
                  {"--junit", "FILE", "Write the results as JUnit XML too", &options->junit}},
      .run = [options](Invocation& call) { return execute_test(call, *options); },
      .details =
          "A launch keeps the values of `run --expect ... --save`. One from a capture is held to the "
          "captured outputs. The exit status is 1 if any test fails. Running a launch runs its code, with "
          "your rights.\n\n"
          "  clscope-cli test tests/kernels --check --junit results.xml"};
}

}  // namespace clscope::cli
