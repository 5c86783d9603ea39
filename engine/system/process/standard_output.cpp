#include "engine/system/process/standard_output.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <climits>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <thread>

#include "engine/system/process/output_spool.h"

namespace clscope {
namespace {

constexpr std::chrono::milliseconds kPollInterval(100);

std::atomic<int> original_output = STDOUT_FILENO;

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

std::size_t offer_standard_output(std::string_view text) {
  std::size_t done = 0;
  // A pipe that has any room takes this much without blocking.
  for (pollfd writable{original_output, POLLOUT, 0}; done < text.size() && poll(&writable, 1, 0) > 0;) {
    const std::string_view piece = text.substr(done, PIPE_BUF);
    write_standard_output(piece);
    done += piece.size();
  }
  return done;
}

bool is_standard_output(const std::filesystem::path& file) {
  struct stat named {};
  struct stat own {};
  return stat(file.c_str(), &named) == 0 && fstat(STDOUT_FILENO, &own) == 0 && named.st_dev == own.st_dev &&
         named.st_ino == own.st_ino;
}

struct StandardOutputCapture::State {
  // Under `mutex`.
  void read_available() {
    for (std::string piece = spool.read_piece(); !piece.empty(); piece = spool.read_piece()) receive(piece);
  }

  void read_until_stopped() {
    std::unique_lock lock(mutex);
    do {
      read_available();
    } while (!wake.wait_for(lock, kPollInterval, [this] { return stopped; }));
    read_available();
  }

  std::function<void(std::string_view)> receive;
  OutputSpool spool;
  std::mutex mutex;
  std::condition_variable wake;
  bool stopped = false;
  std::thread reader;
};

StandardOutputCapture::StandardOutputCapture(std::function<void(std::string_view)> receive)
    : state_(std::make_unique<State>()) {
  if (original_output != STDOUT_FILENO) throw Error("standard output is captured already");
  state_->receive = std::move(receive);
  std::fflush(stdout);
  const int original = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (dup2(state_->spool.descriptor(), STDOUT_FILENO) < 0)
    throw_system_error("cannot capture standard output");
  original_output = original;
  state_->reader = std::thread([state = state_.get()] { state->read_until_stopped(); });
}

StandardOutputCapture::~StandardOutputCapture() {
  std::fflush(stdout);
  const int original = original_output.exchange(STDOUT_FILENO);
  if (dup2(original, STDOUT_FILENO) < 0) close(STDOUT_FILENO);
  close(original);
  {
    const std::lock_guard lock(state_->mutex);
    state_->stopped = true;
  }
  state_->wake.notify_one();
  state_->reader.join();
}

void StandardOutputCapture::drain() {
  std::fflush(stdout);  // Oclgrind, rusticl and Intel's CPU runtime leave their printf in this buffer
  const std::lock_guard lock(state_->mutex);
  state_->read_available();
}

}  // namespace clscope
