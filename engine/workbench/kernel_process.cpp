#include "engine/workbench/kernel_process.h"

#include <fmt/core.h>

#include "engine/launch/text_pieces.h"
#include "engine/system/messages.h"

namespace clscope {
namespace {

// For what is not the kernel's doing: starting the driver, compiling, moving buffers, storing the binary.
constexpr double kLeastDriverSeconds = 30;
constexpr std::size_t kLongestSimulatorReport = 16 << 20;

ChildOptions options_for(const ProgramCache& cache, EnvironmentChanges environment) {
  for (const auto& [name, value] : cache.child_environment()) environment[name] = value;
  return {std::string(kKernelTask), std::move(environment)};
}

// Clang counts its messages on standard error, though the messages themselves are in the build log.
bool is_message_count(std::string_view text) {
  return text.ends_with(" generated.") && whole_number(text.substr(0, text.find(' ')));
}

}  // namespace

KernelProcess::KernelProcess(Console& console, ProgramCache& cache, DeviceInfo device,
                             EnvironmentChanges environment)
    : console_(console),
      cache_(cache),
      device_(std::move(device)),
      child_(options_for(cache, std::move(environment))) {}

ChildListener KernelProcess::listener_for(const Step& step, std::optional<Message>& reply) {
  const auto on_message = [this, &step, &reply](Message message) {
    if (auto logged = decode<Logged>(message)) {
      ConsoleLine& line = logged->line;
      if (line.kind == LineKind::Printf && !step.on_printf) return;
      if (line.kind == LineKind::Printf) step.on_printf(line.ended ? line.text + "\n" : line.text);
      if (line.kind == LineKind::Build) line.text = with_own_name(line.text, line.kernel);
      console_.add(std::move(line));
    } else if (const auto cached = decode<CacheActivity>(message)) {
      cache_.merge_activity(cached->activity);
    } else if (auto launched = decode<Launched>(message)) {
      buffer_addresses_ = std::move(launched->addresses);
      child_.set_time_limit(step.time_limit_seconds);
    } else {
      reply = std::move(message);
    }
  };
  const auto on_output = [this, &step](std::string_view text) {
    if (step.running && !step.on_printf) return;
    if (step.running) step.on_printf(text);
    console_.stream(step.running ? LineKind::Printf : LineKind::Driver, device_.name, step.kernel, text);
  };
  const auto on_errors = [this, &step](std::string_view text) {
    if (step.running && device_.type == DeviceType::Simulator) {
      if (simulator_report_.size() < kLongestSimulatorReport) simulator_report_ += text;
    } else if (step.running) {
      console_.stream(LineKind::Driver, device_.name, step.kernel, text);
    } else {
      compiler_errors_ += text;
    }
  };
  return {on_message, on_output, on_errors};
}

Message KernelProcess::await_reply(const Step& step, const Progress& progress) {
  child_.set_time_limit(step.time_limit_seconds > 0 ? std::max(step.time_limit_seconds, kLeastDriverSeconds)
                                                    : 0);
  std::optional<Message> reply;
  const auto end =
      child_.wait_until([&reply] { return reply.has_value(); }, listener_for(step, reply), progress);
  console_.end_streams();
  for (const std::string_view line : split_at(compiler_errors_, "\n")) {
    if (!is_message_count(line)) console_.write(LineKind::Driver, device_.name, step.kernel, line);
  }
  compiler_errors_.clear();
  if (reply) return std::move(*reply);

  const ChildEnd how = end.value_or(ChildEnd{});
  if (how.kind == ChildEnd::Kind::Stopped) throw Cancelled();
  if (how.kind != ChildEnd::Kind::Exited) throw KernelFailure(step.subject + " " + how.description());
  if (how.failure.empty())
    throw KernelFailure(fmt::format("{} crashed: its process {}", step.subject, how.description()));
  // A GPU's driver survives a bad access, and reports it as one of these from the next call that waits.
  for (const char* status : {"CL_OUT_OF_RESOURCES", "CL_INVALID_COMMAND_QUEUE", "IN_WAIT_LIST", "-9999"}) {
    if (!step.running || how.failure.find(status) == std::string::npos) continue;
    throw KernelFailure(
        fmt::format("{} crashed on the device or ran out of its resources: {}", step.subject, how.failure));
  }
  throw KernelFailure(how.failure);
}

ProgramOutline KernelProcess::build(const ProgramSource& program, double time_limit_seconds,
                                    const Progress& progress) {
  child_.send(encode(BuildOrder{device_.address.text(), program}));
  const Message reply =
      await_reply({"the compiler of " + device_.name, program.routine, time_limit_seconds}, progress);
  if (const auto refusal = decode<Refusal>(reply))
    throw BuildError(refusal->summary, with_own_name(refusal->log, program.routine));
  ProgramOutline outline = expect<Built>(reply).outline;
  outline.build_log = with_own_name(outline.build_log, program.routine);
  console_.context_created(device_.name, outline.printf_route);
  return outline;
}

void KernelProcess::set_arguments(const std::vector<Argument>& arguments) {
  child_.send(encode(Arguments{arguments}));
}

RunReply KernelProcess::run(const RunOrder& order, double time_limit_seconds, const OnPrintf& on_printf,
                            const Progress& progress) {
  simulator_report_.clear();
  child_.send(encode(order));
  return expect<RunReply>(await_reply(
      {"the kernel " + order.kernel, order.kernel, time_limit_seconds, true, on_printf}, progress));
}

void KernelProcess::finish(const Progress& progress) {
  child_.send(encode(Finish{}));
  child_.set_time_limit(2 * kLeastDriverSeconds);
  const Step step;
  std::optional<Message> unused;
  child_.wait(listener_for(step, unused), progress);
}

}  // namespace clscope
