#include "engine/system/standard_output.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <mutex>
#include <thread>

#include "engine/system/descriptor.h"

namespace clscope {
namespace {

std::atomic<int> original_output = STDOUT_FILENO;

// Moves a descriptor out of 0 to 2, which are free in a process that was started with them closed.
int above_standard(int descriptor) {
  if (descriptor < 0 || descriptor > STDERR_FILENO) return descriptor;
  const int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(descriptor);
  return moved;
}

}  // namespace

void write_standard_output(std::string_view text) {
  const int descriptor = original_output;
  if (descriptor == STDOUT_FILENO) std::fflush(stdout);
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {
      pollfd writable{descriptor, POLLOUT, 0};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      throw_system_error("cannot write to standard output");
    }
  }
}

struct StandardOutputCapture::State {
  // False when no writer is left.
  bool read_available() {
    const std::lock_guard lock(mutex);
    for (;;) {
      const ssize_t count = read(pipe, block.data(), block.size());
      if (count > 0) {
        receive({block.data(), static_cast<std::size_t>(count)});
      } else if (count == 0 || errno != EINTR) {
        return count != 0;
      }
    }
  }

  void read_until_stopped() {
    std::array<pollfd, 2> sources{{{pipe, POLLIN, 0}, {stop, POLLIN, 0}}};
    while (read_available() && sources[1].revents == 0) poll(sources.data(), sources.size(), -1);
  }

  std::function<void(std::string_view)> receive;
  int pipe = -1;
  int stop = -1;
  std::mutex mutex;
  std::array<char, 65536> block{};
  std::thread reader;
};

StandardOutputCapture::StandardOutputCapture(std::function<void(std::string_view)> receive)
    : state_(std::make_unique<State>()) {
  if (original_output != STDOUT_FILENO) throw Error("standard output is captured already");
  std::fflush(stdout);
  const int original = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_system_error("cannot capture standard output");
  state_->receive = std::move(receive);
  state_->pipe = above_standard(ends[0]);
  const int write_end = above_standard(ends[1]);
  state_->stop = above_standard(eventfd(0, EFD_CLOEXEC));
  if (state_->stop < 0 || dup2(write_end, STDOUT_FILENO) < 0)
    throw_system_error("cannot capture standard output");
  close(write_end);
  fcntl(state_->pipe, F_SETFL, O_NONBLOCK);
  original_output = original;
  state_->reader = std::thread([state = state_.get()] { state->read_until_stopped(); });
}

StandardOutputCapture::~StandardOutputCapture() {
  std::fflush(stdout);
  const int original = original_output.exchange(STDOUT_FILENO);
  if (dup2(original, STDOUT_FILENO) < 0) close(STDOUT_FILENO);
  close(original);
  eventfd_write(state_->stop, 1);
  state_->reader.join();
  close(state_->pipe);
  close(state_->stop);
}

void StandardOutputCapture::drain() {
  std::fflush(stdout);  // Oclgrind, rusticl and Intel's CPU runtime leave their printf in this buffer
  state_->read_available();
}

}  // namespace clscope
