#include "app/cli/run_report.h"

#include <fmt/core.h>

#include <cmath>

#include "app/cli/json_writer.h"
#include "app/cli/terminal.h"
#include "app/cli/text_table.h"
#include "engine/text/units.h"
#include "engine/text/utf8.h"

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

void write_comparison(JsonWriter& json, const Comparison& comparison) {
  json.key("comparison").begin_object().field("reference", comparison.reference);
  json.field("tolerance", comparison.tolerance)
      .field("matches", comparison.matches())
      .key("buffers")
      .begin_object();
  for (const ArrayComparison& array : comparison.arrays) {
    json.key(array.name).begin_object().field("differing", array.differing);
    write_difference(json, "first", array.first);
    write_difference(json, "largest", array.largest);
    json.end_object();
  }
  json.end_object().end_object();
}

void write_findings(JsonWriter& json, const RunReport& report) {
  json.field("checker", report.result.simulated ? "oclgrind" : "canaries").key("findings").begin_array();
  for (const Finding& finding : report.result.findings) {
    const auto& [file, line, column] = finding.location;
    json.begin_object().field("file", file.empty() ? report.source_name : file);
    json.field("line", line > 0 ? std::optional(line) : std::nullopt).field("message", finding.message);
    json.field("count", finding.count).end_object();
  }
  json.end_array();
}

void print_json(const RunReport& report) {
  const RunResult& result = report.result;
  JsonWriter json;
  json.begin_object()
      .field("device", result.device)
      .field("kernel", result.kernel)
      .field("printf", report.printed);
  json.key("buffers").begin_object();
  for (const NamedArray& array : result.arrays) {
    json.key(array.name).begin_array();
    for (std::size_t index = 0, numbers = array.data.numbers(); index < numbers; ++index) {
      write_number(json, array.data.text(index));
      if ((index + 1) % kNumbersPerPrint == 0) json.print();
    }
    json.end_array();
  }
  const ProgramCounts& counts = result.outline.counts;
  json.end_object().field("build_log", result.outline.build_log);
  json.key("timing_ms")
      .begin_object()
      .field("build", counts.build_ms)
      .field("kernel", result.kernel_ms)
      .end_object();
  json.key("programs")
      .begin_object()
      .field("compiled", counts.compiled)
      .field("from_binary", counts.from_binary);
  json.field("from_memory", counts.from_memory).end_object();
  json.field("printf_route",
             result.outline.printf_route == PrintfRoute::Callback ? "cl_arm_printf" : "stdout");
  json.key("timeline_ms").begin_array();
  for (const TimedCommand& command : result.timeline) {
    json.begin_object()
        .field("command", command.name)
        .field("queued", command.queued)
        .field("submitted", command.submitted);
    json.field("started", command.started).field("ended", command.ended).end_object();
  }
  json.end_array();
  write_findings(json, report);
  if (report.comparison) write_comparison(json, *report.comparison);
  json.end_object().print();
}

std::string first_values(const DataArray& data) {
  std::string text;
  for (std::size_t index = 0; index < std::min(data.numbers(), kShownNumbers); ++index) {
    text += (index == 0 ? "" : index % data.type.lanes == 0 ? ", " : " ") + data.text(index);
  }
  return data.numbers() > kShownNumbers ? text + ", ..." : text;
}

void print_text(const RunReport& report) {
  const RunResult& result = report.result;
  std::string text = result.printed_lines > 0 ? "\n" : "";
  for (const NamedArray& array : result.arrays) {
    text += fmt::format("{} ({} x {}{}): {}\n", array.name, array.data.elements(), array.data.type.name(),
                        array.unchanged ? ", unchanged" : "", first_values(array.data));
  }
  text +=
      fmt::format("{} ran in {} on {}; {} in {}\n", result.kernel, format_milliseconds(result.kernel_ms),
                  result.device, result.outline.counts.compiled > 0 ? "compiled" : "loaded from the cache",
                  format_milliseconds(result.outline.counts.build_ms));
  if (report.checked) {
    for (const Finding& finding : result.findings) text += finding.text(report.source_name) + "\n";
    if (result.findings.empty())
      text += result.simulated ? "Oclgrind found no fault\n" : "The canaries are intact\n";
  }
  if (report.comparison) {
    text += "Compared with " + report.comparison->reference + "\n";
    for (const ArrayComparison& array : report.comparison->arrays) text += array.summary() + "\n";
  }
  print(printable(text));
}

}  // namespace

void print_run(const RunReport& report, bool json) {
  const RunResult& result = report.result;
  for (const std::string& warning : result.warnings) warn(warning);
  for (const Finding& finding :
       findings_in_build_log(result.outline.build_log, {.routine = report.source_name}))
    print_note(finding.text(report.source_name));
  if (report.checked && !result.simulated) warn("without Oclgrind, only writes next to a buffer are found");
  for (Finding finding : result.findings) {
    finding.warning = !report.checked;
    if (json || !report.checked) print_note(finding.text(report.source_name));
  }
  if (json) {
    print_json(report);
  } else {
    print_text(report);
  }
}

void print_sweep(const SweepResult& sweep, bool json) {
  const SweepPoint* fastest = sweep.fastest();
  if (json) {
    JsonWriter writer;
    writer.begin_object()
        .field("device", sweep.device)
        .field("kernel", sweep.kernel)
        .field("legal_sizes", sweep.legal_sizes);
    writer.field("fastest", fastest != nullptr ? std::optional(fastest->group) : std::nullopt)
        .key("sweep")
        .begin_array();
    for (const SweepPoint& point : sweep.points) {
      writer.begin_object().field("local", point.group);
      if (point.failure.empty()) {
        writer.field("median_ms", point.median_ms)
            .field("least_ms", point.least_ms)
            .field("most_ms", point.most_ms);
        writer.field("other_outputs", point.other_outputs).end_object();
      } else {
        writer.field("failure", point.failure).end_object();
      }
    }
    writer.end_array().end_object().print();
    return;
  }
  std::vector<std::vector<std::string>> rows;
  for (const SweepPoint& point : sweep.points) {
    const auto time = [&](double value) { return point.failure.empty() ? format_milliseconds(value) : ""; };
    const char* note = &point == fastest ? "fastest" : point.other_outputs ? "other outputs" : "";
    rows.push_back({extent_text(point.group), time(point.median_ms), time(point.least_ms),
                    time(point.most_ms), point.failure.empty() ? note : point.failure});
  }
  print(text_table({{"local size", true}, {"median", true}, {"least", true}, {"most", true}, {"note"}},
                   std::move(rows)));
  print(printable(fmt::format("{} of {} legal sizes of {} on {}\n", sweep.points.size(), sweep.legal_sizes,
                              sweep.kernel, sweep.device)));
}

}  // namespace clscope::cli
