#include "ui/panels/capture/details.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/capture/views/parameters.h"
#include "engine/capture/views/wording.h"
#include "engine/opencl/status.h"
#include "engine/text/units.h"

namespace clscope {
namespace {

using Kind = Pick::Kind;

class Describer {
 public:
  explicit Describer(const capture::Capture& capture) : capture_(capture) {}

  void launch(capture::Index index) {
    const capture::Launch& launch = capture_.launches[index];
    const capture::Kernel& kernel = capture_.kernel(launch);
    const capture::record::Launch facts = capture::Capture::details(launch);
    details.title = fmt::format("Launch {}: {}", index + 1, kernel.name);
    const std::vector<capture::Parameter> parameters = capture::parameters_of(capture_, launch);
    const std::vector<capture::record::Argument> values = capture::Capture::arguments(launch).values;
    section("Arguments");
    for (std::size_t place = 0; place < values.size(); ++place) {
      const capture::Parameter parameter = place < parameters.size()
                                               ? parameters[place]
                                               : capture::Parameter{fmt::format("argument {}", place)};
      add(parameter.name, capture::value_text(capture_, values[place], parameter.type),
          link(Kind::Buffer, capture_.find_memory(values[place].memory)));
    }
    section("Launch");
    add("Global size", capture::sizes_text(facts.global, facts.dimensions));
    add("Local size", capture::sizes_text(facts.local, facts.dimensions));
    if (facts.offset != capture::Sizes{})
      add("Offset", fmt::format("{}, {}, {}", facts.offset[0], facts.offset[1], facts.offset[2]));
    add("Snapshot", capture_.snapshot(launch) != nullptr ? "yes"
                    : launch.snapshot == capture::kNone
                        ? "none"
                        : "none: " + capture_.snapshots[launch.snapshot].failure);
    if (kernel.build != capture::kNone)
      add("Program", fmt::format("build {}", kernel.build + 1), {Kind::Build, kernel.build});
    command(launch);
    source(kernel.build, kernel.name);
  }

  void transfer(capture::Index index) {
    const capture::Transfer& transfer = capture_.transfers[index];
    details.title = fmt::format("Transfer {}: {} {}", index + 1, capture::kind_name(transfer.kind),
                                format_bytes(transfer.bytes));
    section("Transfer");
    if (transfer.source != capture::kNone)
      add("From", capture::memory_text(capture_, transfer.source), {Kind::Buffer, transfer.source});
    if (transfer.target != capture::kNone)
      add("To", capture::memory_text(capture_, transfer.target), {Kind::Buffer, transfer.target});
    if (transfer.end > transfer.start && transfer.kind < capture::TransferKind::Map)
      add("Rate", format_rate(static_cast<double>(transfer.bytes) * 1e9 /
                                  static_cast<double>(transfer.end - transfer.start),
                              "B/s"));
    add("Blocking", transfer.blocking ? "yes" : "no");
    command(transfer);
  }

  void call(capture::Index index) {
    const capture::Call& call = capture_.calls[index];
    details.title = fmt::format("Call {}: {}", index + 1, capture_.name(call));
    details.text = capture::arguments_text(capture_, call);
    section("Call");
    add("Status", call.returned() ? status_name(call.status) : "it did not return");
    add("Start", capture::instant_text(call.start));
    if (call.returned()) add("Time", capture::format_time(call.duration));
    add("Thread", fmt::format("{} of {} ({})", capture_.threads[call.thread].system_id,
                              capture_.process(call).name, capture_.process(call).system_id));
    if (call.work == capture::Work::Build)
      add("Its work", fmt::format("build {}", call.index + 1), {Kind::Build, call.index});
    if (const capture::Item work = capture::counterpart_of(capture_, {capture::Item::Kind::Call, index});
        work.index != capture::kNone)
      add("Its work", capture::label_of(capture_, work), pick_of(work));
    stack(capture::Capture::details(call).stack);
  }

  void build(capture::Index index) {
    const capture::Build& build = capture_.builds[index];
    details.title = fmt::format("Build {}", index + 1);
    details.text = readable(build.log).substr(0, 600);
    section("Build");
    add("Status", build.duration == capture::kUnknown ? "it did not end" : status_name(build.status));
    add("Step",
        fmt::format("{}, from {}{}", capture::kind_name(build.facts.step),
                    capture::kind_name(build.facts.kind), build.from_cache ? ", served by the cache" : ""));
    add("Options", build.facts.options.empty() ? "none" : build.facts.options);
    if (build.duration != capture::kUnknown) add("Time", capture::format_time(build.duration));
    if (build.device != capture::kNone) add("Device", capture_.devices[build.device].name);
    for (const capture::Header& header : build.facts.headers) add("Includes", header.name);
    for (const capture::Index input : build.inputs)
      add("Links",
          input == capture::kNone ? "a program that was not recorded" : fmt::format("build {}", input + 1),
          link(Kind::Build, input));
    stack(build.facts.stack);
    source(index, {});
  }

  void buffer(capture::Index index) {
    const capture::Memory& memory = capture_.memories[index];
    details.title = capture::memory_text(capture_, index);
    details.title.front() = static_cast<char>(std::toupper(details.title.front()));
    section("Life");
    add("Flags", capture::memory_flags_text(memory.facts.flags));
    add("Created", capture::instant_text(memory.facts.time));
    add("Released", memory.released == capture::kUnknown ? "never" : capture::instant_text(memory.released));
    stack(memory.facts.stack);
  }

  void finding(const capture::Finding& finding) {
    details.title = finding.title;
    details.text = finding.advice;
    section("Evidence");
    for (const capture::Index index : finding.calls) add_call(fmt::format("Call {}", index + 1), index);
    source(finding.build, {});
  }

  PickDetails details;

 private:
  static Pick link(Kind kind, capture::Index index) {
    return index == capture::kNone ? Pick{} : Pick{kind, index};
  }
  void section(std::string title) { details.sections.push_back({std::move(title)}); }
  void add(std::string name, std::string value, Pick link = {}) {
    details.sections.back().facts.push_back({std::move(name), std::move(value), link});
  }
  void add_call(std::string name, capture::Index index) {
    add(std::move(name),
        fmt::format("{} at {}", capture_.name(capture_.calls[index]),
                    capture::instant_text(capture_.calls[index].start)),
        {Kind::Call, index});
  }

  void command(const capture::Command& command) {
    add_call("Enqueued by", command.call);
    for (const capture::Index awaited : capture_.awaited_calls(capture_.calls[command.call]))
      add_call("Waits for", awaited);
    if (const capture::record::Device* device = capture_.device(command))
      add("Queue", fmt::format("{}, on {}", command.queue + 1, device->name));
    if (!command.timed()) return;
    section("Times");
    add("On the device", capture::format_time(command.end - command.start));
    for (const auto& [name, time] : {std::pair("Queued", command.queued),
                                     {"Submitted", command.submitted},
                                     {"Started", command.start},
                                     {"Ended", command.end}})
      add(name, capture::instant_text(time));
  }

  void stack(capture::Id id) {
    section("Called from");
    for (const capture::Frame& frame : capture_.stack(id))
      add(fmt::format("Frame {}", details.sections.back().facts.size() + 1), capture::frame_text(frame));
  }

  std::string readable(const capture::Digest& digest) const try {
    return capture_.blob(digest);
  } catch (const Error& error) {
    return fmt::format("// {}", error.what());
  }

  // Of several compiled parts, the one that names the kernel.
  void source(capture::Index build, const std::string& kernel) {
    for (const capture::Index part : capture::builds_with_code(capture_, build)) {
      if (capture_.builds[part].facts.kind != capture::ProgramKind::Source) continue;
      details.source = readable(capture_.builds[part].facts.program);
      const std::size_t found = kernel.empty() ? 0
                                               : std::min(details.source.find(" " + kernel + "("),
                                                          details.source.find(" " + kernel + " ("));
      if (found == std::string::npos) continue;
      details.source_line =
          1 + static_cast<int>(std::count(details.source.begin(),
                                          details.source.begin() + static_cast<std::ptrdiff_t>(found), '\n'));
      return;
    }
  }

  const capture::Capture& capture_;
};

}  // namespace

Pick openable(const CaptureStudy& study, Pick pick) {
  if (pick.kind == Kind::Launch || pick.kind == Kind::Build) return pick;
  if (pick.kind == Kind::Finding) {
    const capture::Finding& finding = study.findings[pick.index];
    if (finding.build != capture::kNone) return {Kind::Build, finding.build};
    if (finding.calls.empty() || (finding.kind != "crash" && finding.kind != "poor_work_group")) return {};
    pick = {Kind::Call, finding.calls.front()};
  }
  if (pick.kind != Kind::Call) return {};
  const capture::Call& call = study.capture->calls[pick.index];
  return call.work == capture::Work::Launch  ? Pick{Kind::Launch, call.index}
         : call.work == capture::Work::Build ? Pick{Kind::Build, call.index}
                                             : Pick{};
}

PickDetails details_of(const CaptureStudy& study, Pick pick) {
  Describer describer(*study.capture);
  if (pick.kind == Kind::Launch) describer.launch(pick.index);
  if (pick.kind == Kind::Transfer) describer.transfer(pick.index);
  if (pick.kind == Kind::Call) describer.call(pick.index);
  if (pick.kind == Kind::Build) describer.build(pick.index);
  if (pick.kind == Kind::Buffer) describer.buffer(pick.index);
  if (pick.kind == Kind::Finding) describer.finding(study.findings[pick.index]);
  describer.details.opens = openable(study, pick);
  std::erase_if(describer.details.sections,
                [](const PickDetails::Section& section) { return section.facts.empty(); });
  return std::move(describer.details);
}

}  // namespace clscope
