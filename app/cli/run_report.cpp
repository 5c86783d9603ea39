#include "app/cli/run_report.h"

#include <fmt/format.h>

#include <cmath>

#include "app/cli/json_writer.h"
#include "app/cli/terminal.h"
#include "engine/text/units.h"
#include "engine/text/utf8.h"
#include "engine/workbench/arguments/struct_text.h"

namespace clscope::cli {
namespace {

constexpr std::size_t kShownNumbers = 32;
constexpr std::size_t kNumbersPerPrint = 1 << 16;

// A text of number_text(), whose NaN and infinities JSON takes only as strings.
void write_number(JsonWriter& json, const std::string& text) {
  if (text.back() > '9') {
    json.value(text);
  } else {
    json.raw(text);
  }
}

void write_difference(JsonWriter& json, std::string_view key, const std::optional<Difference>& difference) {
  json.key(key);
  if (!difference) {
    json.null();
    return;
  }
  json.begin_object().field("index", difference->index);
  write_number(json.key("actual"), difference->actual);
  write_number(json.key("expected"), difference->expected);
  json.field("difference", difference->size).end_object();
}

void write_comparison(JsonWriter& json, std::string_view key, const Comparison& comparison) {
  json.key(key)
      .begin_object()
      .field("reference", comparison.reference)
      .field("matches", comparison.matches());
  json.field("caveats", comparison.caveats).key("buffers").begin_object();
  double largest_tolerance = 0;
  for (const ArrayComparison& array : comparison.arrays) {
    largest_tolerance = std::max(largest_tolerance, array.tolerance.largest_share());
    json.key(array.name).begin_object().field("differing", array.differing);
    json.field("tolerance", array.tolerance.largest_share());
    write_difference(json, "first", array.first);
    write_difference(json, "largest", array.largest);
    json.end_object();
  }
  json.end_object().field("tolerance", largest_tolerance).end_object();
}

const std::string& source_name(const RunReport& report) { return report.programs.front().main.routine; }

void write_verdicts(JsonWriter& json, const RunReport& report) {
  const RunResult& result = report.result;
  json.field("checker", result.simulated ? "oclgrind" : "canaries");
  json.field("check_limits", result.coverage.empty() ? std::nullopt : std::optional(result.coverage));
  json.key("findings").begin_array();
  for (const Finding& finding : result.findings) {
    const auto& [file, line, column] = finding.location;
    json.begin_object().field("file", file.empty() ? source_name(report) : file);
    json.field("line", line > 0 ? std::optional(line) : std::nullopt).field("message", finding.message);
    json.field("count", finding.count).end_object();
  }
  json.end_array().field("warnings", result.warnings);
  if (result.compared) write_comparison(json, "comparison", *result.compared);
  if (result.expected) write_comparison(json, result.compared ? "expected" : "comparison", *result.expected);
  if (result.captured) {
    write_comparison(json, "capture_comparison", *result.captured);
    json.field("matches_capture", result.captured->matches());
  }
  json.field("varies", result.varying).field("passed", result.passed());
}

void write_arrays(JsonWriter& json, const std::vector<NamedArray>& arrays) {
  json.key("buffers").begin_object();
  for (const NamedArray& array : arrays) {
    const DataArray data = array.data.image ? array.data : array.data.without_fields();
    json.key(array.name).begin_array();
    for (std::size_t index = 0, numbers = data.numbers(); index < numbers; ++index) {
      write_number(json, data.text(index));
      if ((index + 1) % kNumbersPerPrint == 0) json.print();
    }
    json.end_array();
  }
  json.end_object().key("fields").begin_object();
  for (const NamedArray& array : arrays) {
    if (array.data.type.fields.empty() || array.data.image) continue;
    json.key(array.name).begin_array();
    for (std::size_t element = 0; element < array.data.elements(); ++element) {
      json.raw(element_json(array.data, element));
      if ((element + 1) % (kNumbersPerPrint / array.data.type.lanes) == 0) json.print();
    }
    json.end_array();
  }
  json.end_object();
}

void write_sizes(JsonWriter& json, const StepResult& step) {
  const Extent& local = step.sizes.local;
  json.field("kernel", step.kernel).field("global", step.sizes.global);
  json.field("local", local.empty() ? std::nullopt : std::optional(local));
}

void print_json(const RunReport& report) {
  const RunResult& result = report.result;
  JsonWriter json;
  write_sizes(json.begin_object().field("device", result.device), result.steps.back());
  write_arrays(json.field("printf", report.printed), result.arrays);
  std::string build_log;
  for (const ProgramOutline& outline : result.outlines) build_log += outline.build_log;
  const ProgramCounts counts = result.counts();
  json.field("build_log", build_log).key("timing_ms").begin_object();
  json.field("build", counts.build_ms).field("kernel", result.kernel_ms()).end_object();
  json.key("programs").begin_object().field("compiled", counts.compiled);
  json.field("from_binary", counts.from_binary).field("from_memory", counts.from_memory).end_object();
  json.field("printf_route",
             result.outlines.front().printf_route == PrintfRoute::Callback ? "cl_arm_printf" : "stdout");
  json.key("steps").begin_array();
  for (const StepResult& step : result.steps) {
    write_sizes(json.begin_object(), step);
    json.field("kernel_ms", step.kernel_ms.back()).end_object();
  }
  json.end_array().key("timeline_ms").begin_array();
  for (const TimedCommand& command : result.timeline) {
    json.begin_object().field("command", command.name).field("queued", command.queued);
    json.field("submitted", command.submitted).field("started", command.started);
    json.field("ended", command.ended).end_object();
  }
  write_verdicts(json.end_array(), report);
  if (report.more_json) report.more_json(json);
  json.end_object().print();
}

std::string first_values(const DataArray& data) {
  std::string text;
  if (!data.type.fields.empty()) {
    const std::size_t shown = std::clamp<std::size_t>(kShownNumbers / data.type.lanes, 1, data.elements());
    for (std::size_t element = 0; element < shown; ++element)
      text += (element == 0 ? "" : ", ") + element_json(data, element);
    return shown < data.elements() ? text + ", ..." : text;
  }
  for (std::size_t index = 0; index < std::min(data.numbers(), kShownNumbers); ++index) {
    text += (index == 0 ? "" : index % data.type.lanes == 0 ? ", " : " ") + data.text(index);
  }
  return data.numbers() > kShownNumbers ? text + ", ..." : text;
}

std::string steps_text(const RunResult& result) {
  std::string text;
  for (const StepResult& step : result.steps) {
    const std::string groups =
        step.sizes.local.empty() ? "" : " in groups of " + extent_text(step.sizes.local, "x");
    text += fmt::format("{}{} ran in {}{}", text.empty() ? "" : "\n", step.kernel,
                        format_milliseconds(step.kernel_ms.back()), groups);
  }
  const ProgramCounts counts = result.counts();
  return text + fmt::format(" on {}; {} in {}\n", result.device,
                            counts.compiled > 0 ? "compiled" : "loaded from the cache",
                            format_milliseconds(counts.build_ms));
}

std::string text_of(const RunReport& report) {
  const RunResult& result = report.result;
  std::string text = report.printed + (result.printed_lines > 0 ? "\n" : "");
  for (const NamedArray& array : result.arrays) {
    const DataArray& data = array.data;
    text += fmt::format("{} ({} x {}{}): {}\n", array.name, data.elements(),
                        data.image ? data.image->format.name() : data.type.name(),
                        array.unchanged ? ", unchanged" : "", first_values(data));
  }
  text += steps_text(result);
  if (report.checked) {
    for (const Finding& finding : result.findings) text += finding.text(source_name(report)) + "\n";
    if (result.findings.empty()) {
      text += result.simulated ? "Oclgrind found no fault" : "The canaries are intact";
      text += result.coverage.empty() ? "\n" : ", but " + result.coverage + "\n";
    }
  }
  for (const auto* comparison : {&result.captured, &result.expected, &result.compared}) {
    if (!*comparison) continue;
    text += "Compared with " + (*comparison)->reference + "\n";
    for (const ArrayComparison& array : (*comparison)->arrays) text += array.summary() + "\n";
  }
  return text;
}

void print_warnings(const RunReport& report) {
  const RunResult& result = report.result;
  for (const std::string& warning : result.warnings) warn(warning);
  for (std::size_t index = 0; index < result.outlines.size(); ++index) {
    const ProgramSource& program = report.programs.at(index).main;
    for (const Finding& finding : findings_in_build_log(result.outlines[index].build_log, program))
      print_note(finding.text(program.routine));
  }
  if (!result.coverage.empty())
    warn(result.coverage + (result.coverage.find("work-group") != std::string::npos ? "; see --groups" : ""));
  for (const auto* comparison : {&result.captured, &result.expected, &result.compared}) {
    for (const std::string& caveat : comparison->value_or(Comparison()).caveats) warn(caveat);
  }
  if (result.varying.empty()) return;
  warn(fmt::format("the outputs of {} vary from run to run ({}), so no single result is the right one",
                   result.kernel_names(), fmt::join(result.varying, ", ")));
}

}  // namespace

void print_run(const RunReport& report, ReportForm form) {
  print_warnings(report);
  for (const Finding& finding : report.result.findings) {
    if (form == ReportForm::Json || !report.checked) print_note(finding.text(source_name(report)));
  }
  if (form == ReportForm::Json) print_json(report);
  if (form == ReportForm::Text) print(printable(text_of(report)));
  if (form == ReportForm::Notes) print_note(text_of(report));
}

}  // namespace clscope::cli
