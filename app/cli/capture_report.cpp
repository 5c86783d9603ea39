#include "app/cli/capture_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/cli/json_writer.h"
#include "app/cli/terminal.h"
#include "app/cli/text_table.h"
#include "engine/capture/findings/findings.h"
#include "engine/capture/views/wording.h"
#include "engine/rerun/capture_comparison.h"
#include "engine/text/units.h"
#include "engine/text/utf8.h"

namespace clscope::cli {
namespace {

constexpr std::size_t kShownPrintfBytes = 4096;

std::string time_or_dash(std::optional<double> milliseconds) {
  return milliseconds ? format_milliseconds(*milliseconds) : "-";
}

std::string findings_text(const capture::Capture& capture) {
  std::string text;
  for (const capture::Finding& finding : capture::find_findings(capture)) {
    std::vector<capture::Index> ids = finding.calls;
    for (capture::Index& id : ids) ++id;
    text += fmt::format(
        "\n{}{}\n  {}\n  {}\n", finding.title,
        finding.cost_ns > 0 ? fmt::format(" ({})", format_milliseconds(finding.cost_ns / 1e6)) : "",
        printable_line(finding.message), finding.advice);
    if (!ids.empty())
      text += fmt::format("  See call{} {}.\n", ids.size() == 1 ? "" : "s", fmt::join(ids, ", "));
  }
  return text.empty() ? "\nNo findings.\n" : text;
}

std::string kernels_text(const capture::Capture& capture) {
  std::vector<std::vector<std::string>> rows;
  for (const capture::KernelTotal& total : capture::kernel_totals(capture))
    rows.push_back({total.name, format_count(total.launches), time_or_dash(total.total_ms()),
                    time_or_dash(total.mean_ms())});
  if (rows.empty()) return {};
  return "\n" +
         text_table({{"kernel"}, {"launches", true}, {"device time", true}, {"mean", true}}, std::move(rows));
}

std::string comparison_text(const capture::Capture& capture, const capture::Capture& other) {
  std::vector<std::vector<std::string>> rows;
  for (const capture::KernelChange& change : compare_captures(capture, other)) {
    rows.push_back({change.own.name, format_count(change.own.launches), time_or_dash(change.own.mean_ms()),
                    format_count(change.other.launches), time_or_dash(change.other.mean_ms()),
                    change.speed_up() ? fmt::format("{:.2f}x", *change.speed_up()) : "-",
                    change.outputs_text()});
  }
  return fmt::format("\nBeside {}, which took {}, to this one's {}:\n\n", printable_line(other.path.string()),
                     capture::run_time_text(other), capture::run_time_text(capture)) +
         text_table({{"kernel"},
                     {"launches", true},
                     {"mean", true},
                     {"other's launches", true},
                     {"other's mean", true},
                     {"speed-up", true},
                     {"outputs"}},
                    std::move(rows));
}

void add_total(JsonWriter& json, const capture::KernelTotal& total, const std::string& prefix = {}) {
  json.field(prefix + "launches", total.launches)
      .field(prefix + "device_ms", total.total_ms())
      .field(prefix + "mean_ms", total.mean_ms());
}

void add_findings(JsonWriter& json, const capture::Capture& capture) {
  json.key("findings").begin_array();
  for (const capture::Finding& finding : capture::find_findings(capture)) {
    json.begin_object()
        .field("kind", finding.kind)
        .field("message", finding.message)
        .field("advice", finding.advice);
    json.field("cost_ms", finding.cost_ns / 1e6).key("calls").begin_array();
    for (const capture::Index call : finding.calls) json.value(call + 1);
    json.end_array().end_object();
  }
  json.end_array();
}

void add_replacements(JsonWriter& json, const capture::Capture& capture) {
  const auto replaced =
      std::ranges::count(capture.replacements, "", &std::pair<capture::Index, std::string>::second);
  json.key("replacements")
      .begin_object()
      .field("replaced", replaced)
      .field("kept", std::ssize(capture.replacements) - replaced);
  json.field("messages", capture::replacement_lines(capture)).end_object();
}

void add_comparison(JsonWriter& json, const capture::Capture& capture, const capture::Capture& other) {
  json.key("comparison").begin_array();
  for (const capture::KernelChange& change : compare_captures(capture, other)) {
    add_total(json.begin_object().field("name", change.own.name), change.own);
    add_total(json, change.other, "other_");
    json.field("speed_up", change.speed_up());
    json.field("same_outputs", change.outputs == capture::Outputs::NotCompared
                                   ? std::nullopt
                                   : std::optional(change.outputs == capture::Outputs::Same));
    json.field("outputs", change.outputs_text()).end_object();
  }
  json.end_array();
}

}  // namespace

std::string short_summary(const capture::Capture& capture, const capture::Capture* other, bool cached) {
  std::string text =
      fmt::format("clscope: recorded {} in {}", capture::counts_text(capture), capture.path.string());
  for (const std::string& note : capture.notes) text += "\nclscope: " + note;
  for (const std::string& line : capture::replacement_lines(capture)) text += "\nclscope: " + line;
  if (cached) {
    text += fmt::format("\nclscope: the cache served {} of {}",
                        std::ranges::count(capture.builds, true, &capture::Build::from_cache),
                        format_count(capture.builds.size(), "build"));
  }
  if (other != nullptr) text += comparison_text(capture, *other);
  const std::vector<capture::Finding> findings = capture::find_findings(capture);
  for (const capture::Finding& finding : findings) {
    if (finding.kind == "crash") text += "\nclscope: " + finding.message;
  }
  if (capture.calls.empty()) return text;
  return text + fmt::format("\nclscope: {}; see clscope-cli inspect {}",
                            findings.empty() ? "no findings" : format_count(findings.size(), "finding"),
                            capture::command_text({capture.path.string()}));
}

void print_capture(const capture::Capture& capture, const capture::Capture* other) {
  print(fmt::format("{}\nThe program {} after {}: {}.\n",
                    printable_line(capture::command_text(capture.command)), capture::exit_text(capture),
                    capture::format_time(capture.end), capture::counts_text(capture)));
  for (const std::string& line : capture::replacement_lines(capture)) print(printable_line(line) + "\n");
  print(other != nullptr ? comparison_text(capture, *other) : kernels_text(capture));
  print(findings_text(capture));
  const std::string printed = capture.printf_text();
  if (printed.empty()) return;
  const std::size_t shown =
      printed.size() <= kShownPrintfBytes ? printed.size() : printed.rfind('\n', kShownPrintfBytes) + 1;
  print("\nKernels printed:\n" + printable(printed.substr(0, shown)));
  if (shown < printed.size())
    print(fmt::format("… and {} more, which --json gives.\n", format_bytes(printed.size() - shown)));
}

void print_capture_json(const capture::Capture& capture, const capture::Capture* other) {
  JsonWriter json;
  const std::optional<capture::Exit>& exit = capture.exit;
  json.begin_object().field("command", capture.command).key("exit").begin_object();
  json.field("status", exit ? std::optional(exit->status) : std::nullopt);
  json.field("signal", exit && exit->signal != 0 ? std::optional(exit->signal) : std::nullopt).end_object();
  json.field("duration_ms", static_cast<double>(capture.end) / 1e6)
      .field("dropped", capture.dropped)
      .field("notes", capture.notes);
  json.key("counts")
      .begin_object()
      .field("calls", capture.calls.size())
      .field("builds", capture.builds.size());
  json.field("launches", capture.launches.size())
      .field("transfers", capture.transfers.size())
      .field("buffers", capture.memories.size())
      .end_object();
  json.key("kernels").begin_array();
  for (const capture::KernelTotal& total : capture::kernel_totals(capture)) {
    add_total(json.begin_object().field("name", total.name), total);
    json.end_object();
  }
  json.end_array().field("printf",
                         capture.printf_missing ? std::nullopt : std::optional(capture.printf_text()));
  add_findings(json, capture);
  if (capture.replaces_kernels) add_replacements(json, capture);
  if (other != nullptr) add_comparison(json, capture, *other);
  json.end_object().print();
}

}  // namespace clscope::cli
