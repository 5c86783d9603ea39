#include "engine/system/process/parent_link.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <thread>

#include "engine/system/process/message_frame.h"

namespace clscope {
namespace {

std::atomic<bool> outlives_parent = false;

// The child leads its own process group, so this also ends a linker that a driver started.
[[noreturn]] void die_with_parent() {
  if (getpgrp() == getpid()) kill(0, SIGKILL);
  _exit(1);
}

// PR_SET_PDEATHSIG would fire when the spawning thread ends; the socket closes only with its owner.
void watch_parent() {
  pollfd link{kLinkDescriptor, POLLRDHUP, 0};
  while (poll(&link, 1, -1) <= 0) {
  }
  if (!outlives_parent) die_with_parent();
}

void send_all(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(kLinkDescriptor, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR && outlives_parent) return;
    if (sent < 0 && errno != EINTR) die_with_parent();
    if (sent > 0) bytes.remove_prefix(static_cast<std::size_t>(sent));
  }
}

void receive_all(void* to, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes;) {
    const ssize_t got = read(kLinkDescriptor, static_cast<char*>(to) + done, bytes - done);
    if (got == 0 || (got < 0 && errno != EINTR)) die_with_parent();
    if (got > 0) done += static_cast<std::size_t>(got);
  }
}

bool has_link() {
  struct stat status {};
  return fstat(kLinkDescriptor, &status) == 0 && S_ISSOCK(status.st_mode);
}

}  // namespace

void ParentLink::send(const Message& message) {
  std::fflush(stdout);
  const std::scoped_lock lock(sending_);
  send_all(frame_start(message.kind, message.body.size()));
  send_all(message.body);
}

Message ParentLink::receive() {
  FrameHeader header;
  receive_all(&header, sizeof header);
  if (!header.valid()) throw Error("the parent process is another version of clscope");
  Message message{std::string(header.kind_bytes, '\0'), std::string(header.body_bytes, '\0')};
  receive_all(message.kind.data(), message.kind.size());
  receive_all(message.body.data(), message.body.size());
  return message;
}

void ParentLink::outlive_parent(unsigned seconds) {
  outlives_parent = true;
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGALRM, SIG_DFL);
  alarm(seconds);
}

void serve_child_task(int argc, const char* const* argv, std::span<const ChildTask> tasks) {
  if (argc != 3 || std::string_view(argv[1]) != "--child") return;
  if (!has_link()) {
    std::fputs("--child is for clscope's own child processes\n", stderr);
    _exit(2);
  }
  fcntl(kLinkDescriptor, F_SETFD, FD_CLOEXEC);
  const rlimit no_core{0, 0};  // a crash is an expected result here
  setrlimit(RLIMIT_CORE, &no_core);
  std::thread(watch_parent).detach();

  ParentLink parent;
  int status = 0;
  try {
    const auto task = std::ranges::find(tasks, std::string_view(argv[2]), &ChildTask::name);
    if (task == tasks.end()) throw Error(std::string("no child task is called ") + argv[2]);
    task->run(parent);
  } catch (const std::exception& error) {
    parent.send({std::string(kFailureKind), error.what()});
    status = 1;
  }
  std::fflush(nullptr);
  _exit(status);  // drivers' exit handlers are slow, and some crash
}

}  // namespace clscope
