#include "engine/workbench/kernel_process.h"

#include <fmt/core.h>

#include "engine/job/stopwatch.h"
#include "engine/system/memory/pages.h"
#include "engine/system/process/messages.h"
#include "engine/text/pieces.h"

namespace clscope {
namespace {

// For what is not the kernel's doing: starting the driver, compiling, moving buffers.
constexpr double kStoreSeconds = 330;
constexpr double kLeaveSeconds = 5;
constexpr std::uint64_t kMostCompilerBytes = std::uint64_t{4} << 30;
constexpr std::size_t kLongestCompilerErrors = 1 << 20;
constexpr std::size_t kMostWaitingProcesses = 4;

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
                             const EnvironmentChanges& environment)
    : console_(console), cache_(cache), device_(std::move(device)), child_(options_for(cache, environment)) {}

void KernelProcess::take_message(Task& task, Message message, std::optional<Message>& reply) {
  const RunListener& listener = task.listener;
  if (auto logged = decode<Logged>(message)) {
    ConsoleLine& line = logged->line;
    if (line.kind == LineKind::Printf && !listener.on_printf) return;
    if (line.kind == LineKind::Printf) listener.on_printf(line.ended ? line.text + "\n" : line.text);
    if (line.kind == LineKind::Build) line.text = with_own_name(line.text, line.kernel);
    console_.add(std::move(line));
  } else if (const auto cached = decode<CacheActivity>(message)) {
    cache_.merge_activity(cached->activity);
  } else if (decode<Waiting>(message)) {
    if (task.time_limit_seconds > 0) child_.set_time_limit(kStoreSeconds + task.time_limit_seconds);
  } else if (const auto launched = decode<Launched>(message); launched && task.order != nullptr) {
    task.kernel = task.order->steps.at(launched->step).kernel;
    task.subject = "the kernel " + task.kernel;
    if (task.order->steps.size() > 1) task.subject += fmt::format(" (step {})", launched->step + 1);
    child_.set_time_limit(task.time_limit_seconds);
    if (listener.on_step) listener.on_step(launched->step);
  } else {
    reply = std::move(message);
  }
}

ChildListener KernelProcess::listener_for(Task& task, std::optional<Message>& reply) {
  const auto on_output = [this, &task](std::string_view text) {
    if (task.order != nullptr && !task.listener.on_printf) return;
    if (task.order != nullptr) task.listener.on_printf(text);
    console_.stream(task.order != nullptr ? LineKind::Printf : LineKind::Driver, device_.name, task.kernel,
                    text);
  };
  const auto on_errors = [this, &task](std::string_view text) {
    if (task.listener.on_simulator) {
      task.listener.on_simulator(text);
    } else if (task.order != nullptr) {
      console_.stream(LineKind::Driver, device_.name, task.kernel, text);
    } else if (compiler_errors_.size() < kLongestCompilerErrors) {
      compiler_errors_ += text;
    }
  };
  return {[this, &task, &reply](Message message) { take_message(task, std::move(message), reply); },
          on_output, on_errors, task.listener.takes_printf};
}

Message KernelProcess::await_reply(Task task, const Progress& progress) {
  child_.set_time_limit(
      task.time_limit_seconds > 0 ? std::max(task.time_limit_seconds, least_driver_seconds.load()) : 0);
  std::optional<Message> reply;
  const auto end =
      child_.wait_until([&reply] { return reply.has_value(); }, listener_for(task, reply), progress);
  console_.end_streams();
  for (const std::string_view line : split_at(compiler_errors_, "\n")) {
    if (!is_message_count(line)) console_.write(LineKind::Driver, device_.name, task.kernel, line);
  }
  compiler_errors_.clear();
  if (!end) return std::move(reply.value());

  const ChildEnd& how = *end;
  if (how.kind == ChildEnd::Kind::Stopped) throw Cancelled();
  if (how.kind != ChildEnd::Kind::Exited)
    throw KernelFailure(task.subject + " " + how.description(), how.kind == ChildEnd::Kind::TimedOut);
  if (how.failure.empty())
    throw KernelFailure(fmt::format("{} crashed: its process {}", task.subject, how.description()));
  // A GPU's driver survives a bad access, and reports it as one of these from the next call that waits.
  for (const char* status : {"CL_OUT_OF_RESOURCES", "CL_INVALID_COMMAND_QUEUE", "IN_WAIT_LIST", "-9999"}) {
    if (task.order == nullptr || how.failure.find(status) == std::string::npos) continue;
    throw KernelFailure(
        fmt::format("{} crashed on the device or ran out of its resources: {}", task.subject, how.failure));
  }
  throw KernelFailure(task.order == nullptr ? task.subject + " " + how.description() : how.failure);
}

std::vector<ProgramOutline> KernelProcess::build(const std::vector<ProgramCode>& programs, bool outlines,
                                                 double time_limit_seconds, const Progress& progress) {
  child_.send(encode(BuildOrder{device_.address.text(), programs, outlines}));
  child_.set_memory_limit(std::min<std::uint64_t>(kMostCompilerBytes, physical_memory_bytes() / 2));
  const Message reply = await_reply(
      {"the compiler of " + device_.name, programs.at(0).main.routine, time_limit_seconds}, progress);
  child_.set_memory_limit(0);
  if (const auto refusal = decode<Refusal>(reply)) {
    throw ProgramBuildError(refusal->summary,
                            with_own_name(refusal->log, programs.at(refusal->program).main.routine),
                            refusal->program);
  }
  std::vector<ProgramOutline> built = expect<Built>(reply).outlines;
  for (std::size_t index = 0; index < built.size(); ++index)
    built[index].build_log = with_own_name(built[index].build_log, programs.at(index).main.routine);
  console_.context_created(device_.name, built.at(0).printf_route);
  return built;
}

Extent KernelProcess::group_chosen_by_driver(const Extent& global, double time_limit_seconds,
                                             const Progress& progress) {
  child_.send(encode(GroupQuery{global}));
  return expect<GroupAnswer>(
             await_reply({"asking the driver for a work-group size", {}, time_limit_seconds}, progress))
      .local;
}

RunReply KernelProcess::run(const RunOrder& order, double time_limit_seconds, const RunListener& listener,
                            const Progress& progress) {
  child_.send(encode(order));
  const std::string& first = order.steps.at(0).kernel;
  const Message reply =
      await_reply({"the kernel " + first, first, time_limit_seconds, &order, listener}, progress);
  if (const auto refusal = decode<Refusal>(reply)) throw Error(refusal->summary);
  return expect<RunReply>(reply);
}

void KernelProcess::store(const Progress& progress) {
  child_.send(encode(StoreOrder{}));
  child_.set_time_limit(kStoreSeconds);
  Task task;
  std::optional<Message> reply;
  child_.wait_until([&reply] { return reply.has_value(); }, listener_for(task, reply), progress);
}

void KernelProcess::leave(double patience_seconds) {
  child_.send(encode(StoreOrder{true}));
  child_.set_time_limit(kLeaveSeconds);
  Task task;
  std::optional<Message> reply;
  const ChildListener listener = listener_for(task, reply);
  if (child_.wait_until([&reply] { return reply.has_value(); }, listener)) return;
  child_.set_time_limit(0);
  const Stopwatch clock;
  const auto is_late = [&] { return clock.milliseconds() >= 1000 * patience_seconds; };
  if (is_late() || !child_.wait_until(is_late, listener)) child_.release();
}

std::string KernelProcesses::key_of(const DeviceInfo& device, const EnvironmentChanges& environment) const {
  std::string key = fmt::format("{} {}", device.address.text(), cache_.evictions());
  for (const auto& [name, value] : options_for(cache_, environment).environment)
    key += fmt::format(" {}={}", name, value.value_or(""));
  return key;
}

KernelProcesses::Taken KernelProcesses::take(const DeviceInfo& device,
                                             const EnvironmentChanges& environment) {
  Taken taken{key_of(device, environment)};
  {
    const std::lock_guard lock(mutex_);
    if (const auto found = std::ranges::find(waiting_, taken.key, &Taken::key); found != waiting_.end()) {
      taken.process = std::move(found->process);
      waiting_.erase(found);
    }
  }
  if (!taken.process || !taken.process->is_alive())
    taken.process = std::make_unique<KernelProcess>(console_, cache_, device, environment);
  return taken;
}

void KernelProcesses::give_back(Taken taken) {
  if (!taken.process || !taken.process->is_alive()) return;
  std::unique_lock lock(mutex_);
  if (std::ranges::count(waiting_, taken.key, &Taken::key) == 0) {
    waiting_.push_front(std::move(taken));
    if (waiting_.size() <= kMostWaitingProcesses) return;
    taken = std::move(waiting_.back());
    waiting_.pop_back();
  }
  lock.unlock();
  taken.process->leave(0);
}

std::list<KernelProcesses::Taken> KernelProcesses::take_all() {
  const std::lock_guard lock(mutex_);
  return std::exchange(waiting_, {});
}

void KernelProcesses::store_binaries(const Progress& progress) {
  for (Taken& taken : take_all()) {
    taken.process->store(progress);
    give_back(std::move(taken));
  }
}

void KernelProcesses::leave(double patience_seconds) {
  const Stopwatch clock;
  for (Taken& taken : take_all()) {
    try {
      taken.process->leave(patience_seconds - clock.milliseconds() / 1000);
    } catch (const std::exception&) {
      continue;  // the next process compiles again, and nothing else is lost
    }
  }
}

}  // namespace clscope
