#include "engine/system/process/child_process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstring>
#include <deque>
#include <fstream>
#include <thread>
#include <vector>

#include "engine/job/stopwatch.h"
#include "engine/system/files/descriptor.h"
#include "engine/system/process/message_frame.h"
#include "engine/system/process/output_spool.h"
#include "engine/system/programs/own_files.h"
#include "engine/text/units.h"

namespace clscope {
namespace {

constexpr int kPollMilliseconds = 20;
constexpr std::size_t kKeptErrorBytes = 4096;
constexpr std::size_t kSendBytes = 1 << 18;
constexpr std::uint64_t kMostUnreadOutput = 16 << 20;  // beyond it the child is paused

struct Channel {
  Descriptor ours, theirs;
};

// The child's end is moved above the numbers it is about to be given, so that no dup2 overwrites it.
Channel make_channel(bool both_ways) {
  std::array<int, 2> ends{};
  const int result = both_ways ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data())
                               : pipe2(ends.data(), O_CLOEXEC);
  if (result != 0) throw_system_error("cannot start a child process");
  const Descriptor low(ends[1]);
  Channel channel{Descriptor(ends[0]), Descriptor(fcntl(ends[1], F_DUPFD_CLOEXEC, kLinkDescriptor + 1))};
  if (!channel.theirs) throw_system_error("cannot start a child process");
  fcntl(channel.ours.number(), F_SETFL, O_NONBLOCK);
  return channel;
}

std::vector<std::string> environment_for(const ChildOptions& options) {
  std::vector<std::string> entries;
  for (const auto& [name, value] : user_environment(options.environment))
    entries.push_back(name + "=" + value);
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

pid_t spawn(const ChildOptions& options, int output, int errors, int link) {
  const std::string program = options.program.empty()
                                  ? own_file("clscope-child", "to probe drivers and run kernels")
                                  : options.program;
  std::vector<std::string> arguments{program, "--child", options.task};
  std::vector<std::string> environment = environment_for(options);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, link, kLinkDescriptor);
  posix_spawn_file_actions_addclosefrom_np(&actions, kLinkDescriptor + 1);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

  pid_t id = 0;
  const int status = posix_spawn(&id, program.c_str(), &actions, &attributes, pointers_to(arguments).data(),
                                 pointers_to(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (status != 0) throw_system_error("cannot start " + program, status);
  return id;
}

// Appends what is waiting, and no more, so that a child that never stops writing cannot hold the caller.
void read_waiting(Descriptor& from, std::string& to) {
  if (!from) return;
  int waiting = 0;
  ioctl(from.number(), FIONREAD, &waiting);
  const std::size_t old_size = to.size();
  const std::size_t wanted = waiting > 0 ? static_cast<std::size_t>(waiting) : 1;
  to.resize(old_size + wanted);
  const ssize_t got = read(from.number(), to.data() + old_size, wanted);
  if (got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR)) from.close();
  to.resize(old_size + static_cast<std::size_t>(std::max<ssize_t>(got, 0)));
}

}  // namespace

struct ChildProcess::State {
  pid_t id = 0;
  Descriptor link, errors;
  OutputSpool output;
  bool paused = false;
  std::deque<std::string> outgoing;
  std::size_t sent_bytes = 0;  // of outgoing.front()
  std::string incoming;
  Stopwatch clock;
  double limit_seconds = 0;
  std::uint64_t memory_limit = 0;
  std::atomic<bool> stopped = false;
  bool garbled = false;
  ChildEnd end;

  void wait_for_traffic(bool takes_output) const {
    if (!link) {  // it is on its way out
      std::this_thread::sleep_for(std::chrono::microseconds(250));
      return;
    }
    const auto link_events = static_cast<short>(outgoing.empty() ? POLLIN : POLLIN | POLLOUT);
    std::array<pollfd, 2> watched{{{link.number(), link_events, 0}, {errors.number(), POLLIN, 0}}};
    poll(watched.data(), watched.size(), takes_output && output.unread_bytes() > 0 ? 0 : kPollMilliseconds);
  }

  void send_some() {
    while (link && !outgoing.empty()) {
      const std::string_view rest = std::string_view(outgoing.front()).substr(sent_bytes, kSendBytes);
      const ssize_t sent = ::send(link.number(), rest.data(), rest.size(), MSG_NOSIGNAL);
      if (sent < 0) return;
      sent_bytes += static_cast<std::size_t>(sent);
      if (sent_bytes < outgoing.front().size()) continue;
      outgoing.pop_front();
      sent_bytes = 0;
    }
  }

  void throttle() {
    const bool behind = output.unread_bytes() > kMostUnreadOutput;
    if (id != 0 && behind != std::exchange(paused, behind)) kill(id, behind ? SIGSTOP : SIGCONT);
  }

  // One piece, or with `all` as much as has been written by now.
  void pass_on_output(const ChildListener& listener, bool all) {
    for (std::uint64_t wanted = all ? output.unread_bytes() : 1; wanted > 0;) {
      const std::string piece = output.read_piece();
      throttle();
      if (piece.empty()) return;
      if (listener.on_output) listener.on_output(piece);
      wanted -= std::min<std::uint64_t>(wanted, piece.size());
    }
  }

  void pass_on_errors(const ChildListener& listener) {
    std::string text;
    read_waiting(errors, text);
    if (text.empty()) return;
    if (listener.on_errors) listener.on_errors(text);
    end.errors += text;
    if (end.errors.size() > kKeptErrorBytes) end.errors.erase(0, end.errors.size() - kKeptErrorBytes);
  }

  void pass_on_messages(const ChildListener& listener) {
    std::size_t used = 0;
    while (incoming.size() - used >= sizeof(FrameHeader)) {
      FrameHeader header;
      std::memcpy(&header, incoming.data() + used, sizeof header);
      garbled = !header.valid();
      const std::size_t body = used + sizeof header + header.kind_bytes;
      if (garbled || body > incoming.size() || header.body_bytes > incoming.size() - body) break;
      Message message{incoming.substr(used + sizeof header, header.kind_bytes),
                      incoming.substr(body, header.body_bytes)};
      used = body + header.body_bytes;
      if (message.kind == kFailureKind) {
        end.failure = std::move(message.body);
      } else if (listener.on_message) {
        listener.on_message(std::move(message));
      }
    }
    incoming.erase(0, used);
  }

  // The link is read before the text, so that the text ahead of each message is already there.
  void pass_on(const ChildListener& listener, bool takes_output, bool all_output = false) {
    read_waiting(link, incoming);
    all_output = all_output || !incoming.empty();
    if (all_output || takes_output) pass_on_output(listener, all_output);
    throttle();
    pass_on_errors(listener);
    pass_on_messages(listener);
  }

  std::uint64_t own_memory_bytes() const {
    std::uint64_t all = 0;
    std::uint64_t resident = 0;
    std::uint64_t shared = 0;
    std::ifstream(fmt::format("/proc/{}/statm", id)) >> all >> resident >> shared;
    return (resident - shared) * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  }

  // Leaves it unreaped, so that its id still names its process group.
  bool has_exited() const {
    siginfo_t info{};
    return waitid(P_PID, static_cast<id_t>(id), &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
  }

  // A process inside a stuck driver call outlives SIGKILL; it is then reaped whenever it does end.
  int kill_and_reap() {
    const pid_t child = std::exchange(id, 0);
    kill(-child, SIGKILL);
    int status = 0;
    for (const Stopwatch waited; waitpid(child, &status, WNOHANG) == 0;) {
      if (waited.milliseconds() > 1000) {
        std::thread([child] { waitpid(child, nullptr, 0); }).detach();
        break;
      }
      std::this_thread::sleep_for(std::chrono::microseconds(250));
    }
    return status;
  }
};

std::string ChildEnd::description() const {
  switch (kind) {
    case Kind::Crashed:
      return fmt::format("crashed ({})", code == 0 ? "its replies were corrupted" : strsignal(code));
    case Kind::TimedOut:
      return fmt::format("timed out after {:g} s", seconds);
    case Kind::Stopped:
      return "was stopped";
    case Kind::Exited:
      break;
  }
  if (!failure.empty()) return "failed: " + failure;
  return code == 0 ? "finished" : fmt::format("exited with status {}", code);
}

ChildProcess::ChildProcess(const ChildOptions& options) : state_(std::make_unique<State>()) {
  Channel link = make_channel(true);
  Channel errors = make_channel(false);
  state_->id = spawn(options, state_->output.descriptor(), errors.theirs.number(), link.theirs.number());
  state_->link = std::move(link.ours);
  state_->errors = std::move(errors.ours);
  set_time_limit(options.time_limit_seconds);
}

ChildProcess::~ChildProcess() {
  if (state_->id != 0) state_->kill_and_reap();
}

void ChildProcess::send(Message message) {
  state_->outgoing.push_back(frame_start(message.kind, message.body.size()));
  if (!message.body.empty()) state_->outgoing.push_back(std::move(message.body));
  state_->send_some();
}

void ChildProcess::send_input(std::string bytes) {
  state_->outgoing.push_back(std::move(bytes));
  state_->send_some();
}

void ChildProcess::set_time_limit(double seconds) {
  state_->clock = {};
  state_->limit_seconds = seconds;
}

void ChildProcess::set_memory_limit(std::uint64_t bytes) { state_->memory_limit = bytes; }

bool ChildProcess::is_alive() const { return state_->id != 0 && !state_->has_exited(); }

void ChildProcess::release() {
  const pid_t child = std::exchange(state_->id, 0);
  if (child != 0) std::thread([child] { waitpid(child, nullptr, 0); }).detach();
}

void ChildProcess::stop() { state_->stopped = true; }

ChildEnd ChildProcess::wait(const ChildListener& listener, const Progress& progress) {
  wait_until([] { return false; }, listener, progress);
  return state_->end;
}

std::optional<ChildEnd> ChildProcess::wait_until(const std::function<bool()>& enough,
                                                 const ChildListener& listener, const Progress& progress) {
  State& state = *state_;
  if (state.id == 0) return state.end;
  std::optional<ChildEnd::Kind> cut_short;
  while (!cut_short && !state.has_exited()) {
    const bool takes_output = !listener.takes_output || listener.takes_output();
    state.wait_for_traffic(takes_output);
    state.send_some();
    state.pass_on(listener, takes_output);
    if (enough()) return std::nullopt;
    if (state.garbled) {
      cut_short = ChildEnd::Kind::Crashed;
    } else if (state.stopped || progress.cancelled()) {
      cut_short = ChildEnd::Kind::Stopped;
    } else if (state.limit_seconds > 0 && state.clock.milliseconds() > 1000 * state.limit_seconds &&
               !state.has_exited()) {
      cut_short = ChildEnd::Kind::TimedOut;
      state.end.seconds = state.limit_seconds;
    } else if (state.memory_limit > 0 && state.own_memory_bytes() > state.memory_limit) {
      cut_short = ChildEnd::Kind::Exited;
      state.end.code = 1;
      state.end.failure = "it took more than its limit of " + format_bytes(state.memory_limit) + " of memory";
    }
  }
  const int status = state.kill_and_reap();
  state.pass_on(listener, true, !cut_short);
  if (cut_short) {
    state.end.kind = *cut_short;
  } else if (WIFSIGNALED(status)) {
    state.end.kind = ChildEnd::Kind::Crashed;
    state.end.code = WTERMSIG(status);
  } else {
    state.end.code = WEXITSTATUS(status);
  }
  return state.end;
}

}  // namespace clscope
