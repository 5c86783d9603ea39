#include "app/cli/profile_report.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "app/cli/json_writer.h"
#include "app/cli/terminal.h"
#include "app/cli/text_table.h"
#include "engine/profile/profile_text.h"
#include "engine/text/pieces.h"
#include "engine/text/utf8.h"
#include "engine/workbench/simulator.h"

namespace clscope::cli {
namespace {

std::optional<long long> whole(const std::optional<double>& figure) {
  return figure ? std::optional(std::llround(*figure)) : std::nullopt;
}

template <class Value>
std::optional<Value> unless_empty(const Value& value) {
  return value == Value() ? std::nullopt : std::optional(value);
}

void write_figures(JsonWriter& json, const Performance& performance, const KernelResources& resources) {
  const auto& [time, work, line, verdict] = performance;
  json.key("kernel_ms").begin_object().field("median", time.median_ms).field("min", time.least_ms);
  json.field("max", time.most_ms).field("launches", time.launches).end_object();
  json.field("bytes_read", whole(work.bytes_read)).field("bytes_written", whole(work.bytes_written));
  json.field("flops", whole(work.flops)).field("gb_per_s", line.gb_per_s).field("gflops", line.gflops);
  json.field("peak_gb_per_s", unless_empty(line.peak_gb_per_s))
      .field("peak_gflops", unless_empty(line.peak_gflops));
  json.field("bound", line.bound ? std::optional(bound_name(*line.bound)) : std::nullopt);
  json.field("share_of_peak", unless_empty(line.share)).field("verdict", verdict);
  json.field("registers", resources.registers).field("spill_bytes", resources.spill_bytes);
  json.field("private_bytes", resources.private_bytes).field("local_bytes", resources.local_bytes);
  const auto& occupancy = resources.occupancy;
  json.field("occupancy", occupancy ? std::optional(occupancy->share) : std::nullopt);
  json.field("occupancy_limit", unless_empty(occupancy.value_or(Occupancy()).limit));
}

void write_step(JsonWriter& json, const StepProfile& step, const std::string& routine) {
  write_figures(json.begin_object().field("kernel", step.kernel), step.performance, step.resources);
  json.key("lines").begin_array();
  for (const SiteCounts& line : step.counts.value_or(StepCounts()).lines) {
    const WorkCounts& counts = line.counts;
    json.begin_object().field("file", line.file.empty() ? routine : line.file).field("line", line.line);
    json.field("bytes_read", whole(counts.bytes_read)).field("bytes_written", whole(counts.bytes_written));
    json.field("local_bytes", whole(counts.local_bytes)).field("flops", whole(counts.flops));
    json.field("integer_ops", whole(counts.integer_ops));
    json.field("access", unless_empty<std::string>(line.scattered    ? "scattered"
                                                   : line.stride > 0 ? "strided"
                                                                     : ""));
    json.field("stride_bytes", unless_empty(line.stride)).end_object();
  }
  json.end_array().key("code").begin_array();
  for (const auto& [text, source_line] : step.resources.code)
    json.begin_object().field("text", text).field("line", unless_empty(source_line)).end_object();
  json.end_array().end_object();
}

std::string facts_text(const Facts& facts) {
  std::string text;
  for (const auto& [label, fact] : facts) text += fmt::format("  {:<18}{}\n", label, fact);
  return text;
}

std::string lines_table(const StepCounts& counts, std::string_view source) {
  constexpr std::size_t kLongestSource = 60;
  const std::vector<std::string_view> texts = split_at(source, "\n");
  std::vector<std::vector<std::string>> rows;
  for (const SiteCounts& line : counts.lines) {
    const WorkCounts& own = line.counts;
    if (own.bytes() + own.local_bytes + own.flops == 0) continue;
    const bool is_own = line.file.empty() && std::cmp_less_equal(line.line, texts.size());
    const std::string text(is_own ? trimmed(texts[line.line - 1]) : "in " + line.file);
    rows.push_back({std::to_string(line.line), counted_bytes_text(own.bytes_read),
                    counted_bytes_text(own.bytes_written), counted_bytes_text(own.local_bytes),
                    operations_text(own.flops), access_text(line),
                    text.size() > kLongestSource ? text.substr(0, kLongestSource) + "..." : text});
  }
  if (rows.empty()) return {};
  return "\n" + text_table({{"line", true},
                            {"read", true},
                            {"written", true},
                            {"local", true},
                            {"flops", true},
                            {"access"},
                            {"source"}},
                           std::move(rows));
}

std::string code_text(const KernelResources& resources) {
  if (resources.code.empty()) return "\nThis driver shows no code; PoCL's needs objdump.\n";
  std::string text = "\nline  " + resources.code_language + "\n";
  for (const auto& [code, line] : resources.code)
    text += fmt::format("{:>4}  {}\n", line > 0 ? std::to_string(line) : "", code);
  return text;
}

}  // namespace

std::vector<Option> profile_options(ProfileFlags& flags) {
  GivenWork& given = flags.request.given;
  return {{"--profile", "", "Time it, count its bytes and operations, and say what bounds it", &flags.wanted},
          {"--code", "", "With --profile, also show the generated code", &flags.request.wants_code},
          {"--bytes-read", "N", "For --profile, in place of the counted figure", &given.bytes_read},
          {"--bytes-written", "N", "For --profile, in place of the counted figure", &given.bytes_written},
          {"--flops", "N", "For --profile, in place of the counted figure; such as 2*n*n*n", &given.flops}};
}

std::optional<LaunchProfile> profile_if_wanted(Invocation& call, const ProfileFlags& flags, Workbench& bench,
                                               const Workbench::Prepared& prepared,
                                               const DeviceInfo& device) {
  ProfileRequest request = flags.request;
  const auto& [read, written, flops] = request.given;
  if (!flags.wanted && (request.wants_code || !(read + written + flops).empty()))
    throw UsageError("--code, --bytes-read, --bytes-written and --flops go with --profile");
  if (!flags.wanted) return std::nullopt;
  request.simulator = find_oclgrind();
  LaunchProfile result = profile(call.session, bench, prepared, device, request);
  clear_progress();
  return result;
}

void write_profile(JsonWriter& json, const LaunchProfile& profile) {
  write_figures(json.key("profile").begin_object(), profile.whole, profile.slowest().resources);
  json.field("estimated", profile.estimated).field("notes", profile.notes).key("steps").begin_array();
  for (const StepProfile& step : profile.steps)
    write_step(json, step, profile.programs.at(step.program).main.routine);
  json.end_array().end_object();
}

std::string profile_text(const LaunchProfile& profile, bool with_code) {
  std::string text;
  for (const StepProfile& step : profile.steps) {
    text += "\nProfile of " + step.kernel + "\n" + facts_text(facts_of(step.performance)) +
            facts_text(facts_of(step.resources));
    if (step.counts) text += lines_table(*step.counts, profile.programs.at(step.program).main.source);
    if (with_code) text += code_text(step.resources);
  }
  if (profile.steps.size() > 1) text += "\nAll steps\n" + facts_text(facts_of(profile.whole));
  text += "\n";
  for (const std::string& note : profile.notes) text += note + "\n";
  return printable(text + profile.whole.verdict + "\n");
}

}  // namespace clscope::cli
