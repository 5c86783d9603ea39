#include "engine/system/process/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <string_view>

#include "engine/system/files/file_replacement.h"

namespace clscope {
namespace {

constexpr unsigned kGraceSeconds = 2;
// `timeout` signals the program and then its group, which is one request and no impatience.
constexpr std::chrono::milliseconds kSameRequest(200);

const bool started_on_terminal = isatty(STDOUT_FILENO) != 0;
const Progress* interruptible = nullptr;
volatile std::sig_atomic_t received = 0;

void end_by(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

std::chrono::steady_clock::time_point first_received;

void on_signal(int signal) {
  const auto now = std::chrono::steady_clock::now();
  if (received == 0) {
    first_received = now;
    received = signal;
    interruptible->cancel();
    std::signal(SIGALRM, on_signal);
    alarm(kGraceSeconds);
  } else if (is_committing_a_file()) {
    alarm(1);
  } else if (now - first_received > kSameRequest) {
    end_by(received);
  }
}

}  // namespace

bool output_is_terminal() { return started_on_terminal; }

int error_terminal_columns() {
  const char* kind = std::getenv("TERM");
  if (isatty(STDERR_FILENO) == 0 || (kind != nullptr && std::string_view(kind) == "dumb")) return 0;
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

// A handler, unlike SIG_IGN, is not passed on to the programs that this one starts.
void report_file_size_limit_as_error() {
  std::signal(SIGXFSZ, [](int) {});
}

void cancel_on_interrupt(const Progress& progress) {
  // Never freed: a signal may arrive while the program exits.
  interruptible = new Progress(progress);
  report_file_size_limit_as_error();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, on_signal) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

void end_if_interrupted() {
  if (received != 0) end_by(received);
}

}  // namespace clscope
