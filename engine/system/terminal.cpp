#include "engine/system/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <string_view>

namespace clscope {
namespace {

constexpr unsigned kGraceSeconds = 2;

const Progress* interruptible = nullptr;
volatile std::sig_atomic_t received = 0;

void end_by(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void on_signal(int signal) {
  if (received != 0) return end_by(received);
  received = signal;
  interruptible->cancel();
  std::signal(SIGALRM, on_signal);
  alarm(kGraceSeconds);
}

}  // namespace

int error_terminal_columns() {
  const char* kind = std::getenv("TERM");
  if (isatty(STDERR_FILENO) == 0 || (kind != nullptr && std::string_view(kind) == "dumb")) return 0;
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void cancel_on_interrupt(const Progress& progress) {
  // Never freed: a signal may arrive while the program exits.
  interruptible = new Progress(progress);
  for (const int signal : {SIGINT, SIGTERM}) {
    if (std::signal(signal, on_signal) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

void end_if_interrupted() {
  if (received != 0) end_by(received);
}

}  // namespace clscope
