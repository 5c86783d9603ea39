#include "engine/capture/record/guarded_program.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>

namespace clscope::capture {
namespace {

std::vector<char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// Answers for each signal's number whether that signal is pending here.
[[noreturn]] void be_witness(int link) {
  prctl(PR_SET_NAME, "signal-witness");
  dup2(link, 0);
  closefrom(1);
  for (int signal = 0; read(0, &signal, sizeof signal) == sizeof signal;) {
    sigset_t asked;
    sigemptyset(&asked);
    sigaddset(&asked, signal);
    const timespec moment{0, 2'000'000};
    const bool seen = sigtimedwait(&asked, nullptr, &moment) == signal;
    if (write(0, &seen, sizeof seen) != sizeof seen) break;
  }
  _exit(0);
}

}  // namespace

GuardedProgram::GuardedProgram(const std::vector<std::string>& command, const Environment& environment) {
  std::vector<std::string> variables;
  for (const auto& [name, value] : environment) variables.push_back(name + "=" + value);
  const std::vector<char*> arguments = pointers_to(command), entries = pointers_to(variables);

  sigset_t users_mask;
  sigfillset(&signals_);
  sigprocmask(SIG_BLOCK, &signals_, &users_mask);
  const auto users_child_action = std::signal(SIGCHLD, SIG_DFL);
  start_witness();
  std::array<int, 2> ends{};
  id_ = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (id_ < 0) throw_system_error("cannot start a process");
  if (id_ == 0) {
    std::signal(SIGCHLD, users_child_action);
    sigprocmask(SIG_SETMASK, &users_mask, nullptr);
    execvpe(arguments.front(), arguments.data(), entries.data());
    const int cause = errno;
    _exit(write(ends[1], &cause, sizeof cause) > 0 ? 127 : 126);
  }
  const Descriptor failure(ends[0]);
  close(ends[1]);
  if (int cause = 0; read(failure.number(), &cause, sizeof cause) == sizeof cause) {
    waitpid(id_, nullptr, 0);
    throw CannotStart("cannot start " + command.front() + ": " + std::generic_category().message(cause));
  }
  // Whoever is at the other end of a pipe must see the program close it.
  const Descriptor nothing(open("/dev/null", O_RDWR | O_CLOEXEC));
  dup2(nothing.number(), STDIN_FILENO);
  dup2(nothing.number(), STDOUT_FILENO);
}

GuardedProgram::~GuardedProgram() {
  if (witness_id_ <= 0) return;
  kill(witness_id_, SIGKILL);
  waitpid(witness_id_, nullptr, 0);
}

// Ctrl+C reaches the whole process group, the program included, while kill(1) may reach this process alone.
// Nothing in a signal tells which it was, so another member of the group is asked.
void GuardedProgram::start_witness() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw_system_error("cannot start a process");
  witness_ = Descriptor(ends[0]);
  const Descriptor theirs(ends[1]);
  witness_id_ = fork();
  if (witness_id_ == 0) be_witness(theirs.number());
}

bool GuardedProgram::reached_the_group(int signal) const {
  bool seen = false;
  return send(witness_.number(), &signal, sizeof signal, MSG_NOSIGNAL) == sizeof signal &&
         read(witness_.number(), &seen, sizeof seen) == sizeof seen && seen;
}

std::optional<Exit> GuardedProgram::wait(int milliseconds) {
  const timespec patience{milliseconds / 1000, milliseconds % 1000 * 1'000'000L};
  siginfo_t sender{};
  const int signal = sigtimedwait(&signals_, &sender, &patience);
  // What this process causes itself, such as SIGPIPE, is not for the program; nor is what the program sends.
  if (signal > 0 && signal != SIGCHLD && sender.si_pid != getpid() && !reached_the_group(signal) &&
      sender.si_pid != id_)
    kill(id_, signal);

  int status = 0;
  if (waitpid(id_, &status, WNOHANG | WUNTRACED) != id_) return std::nullopt;
  if (WIFSTOPPED(status)) {
    if (WSTOPSIG(status) != SIGSTOP) raise(SIGSTOP);  // the shell's job control watches this process
    return std::nullopt;
  }
  return WIFSIGNALED(status) ? Exit{128 + WTERMSIG(status), WTERMSIG(status)} : Exit{WEXITSTATUS(status), 0};
}

}  // namespace clscope::capture
