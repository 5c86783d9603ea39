#include "engine/system/process/detached_work.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "engine/job/stopwatch.h"

namespace clscope {
namespace {

constexpr unsigned kMostSeconds = 300;
constexpr int kMostInherited = 1024;

// A reader of a pipe waits until its last writer has gone.
void let_go_of_readers() {
  const int nothing = open("/dev/null", O_RDWR);
  for (int descriptor = 0; descriptor < kMostInherited; ++descriptor) {
    struct stat status {};
    if (fstat(descriptor, &status) == 0 && (descriptor <= STDERR_FILENO || !S_ISREG(status.st_mode)))
      dup2(nothing, descriptor);
  }
}

}  // namespace

bool run_detached(const std::function<void()>& work, double patience_seconds) {
  const pid_t copy = fork();
  if (copy == 0) {
    setsid();
    let_go_of_readers();
    for (const int signal : {SIGALRM, SIGINT, SIGTERM, SIGHUP}) std::signal(signal, SIG_DFL);
    alarm(kMostSeconds);
    try {
      work();
    } catch (...) {
      _exit(1);
    }
    _exit(0);
  }
  for (const Stopwatch clock; copy > 0 && clock.milliseconds() < 1000 * patience_seconds;) {
    if (waitpid(copy, nullptr, WNOHANG) != 0) break;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return copy > 0;
}

}  // namespace clscope
