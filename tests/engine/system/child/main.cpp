// A child that behaves, or misbehaves, as its task's name says.
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <thread>

#include "engine/system/files/paths.h"
#include "engine/system/process/message_frame.h"
#include "engine/system/process/parent_link.h"

namespace clscope {
namespace {

void echo(ParentLink& parent) {
  for (Message message = parent.receive(); message.kind != "end"; message = parent.receive()) {
    std::printf("before %s;", message.kind.c_str());
    parent.send(message);
  }
}

void tell_environment(ParentLink& parent) {
  parent.send(
      {environment_variable("ADDED").value_or("none"), environment_variable("HOME").value_or("none")});
}

void crash(ParentLink& /*parent*/) {
  std::fputs("last words", stderr);
  std::raise(SIGABRT);
}

void hang(ParentLink& parent) {
  parent.send({"id", std::to_string(getpid())});
  while (true) pause();
}

void flood(ParentLink& /*parent*/) {
  while (true) std::puts("more");
}

// More than the parent lets pile up, in long writes from two threads.
void chorus(ParentLink& /*parent*/) {
  const auto sing = [](char letter) {
    const std::string line = std::string(299'999, letter) + '\n';
    for (int verse = 0; verse < 100; ++verse) {
      if (write(STDOUT_FILENO, line.data(), line.size()) < 0) return;
    }
  };
  const std::jthread other(sing, 'a');
  sing('b');
}

void garble(ParentLink& /*parent*/) {
  const std::string junk(64, 'x');
  while (write(kLinkDescriptor, junk.data(), junk.size()) > 0) pause();
}

void fail(ParentLink& /*parent*/) { throw Error("no such luck"); }

// Has a hanging child of its own, and dies without the chance to end it.
void orphan(ParentLink& parent) {
  ChildProcess child({.task = "hang", .program = this_program()});
  child.wait({.on_message = [&](const Message& message) {
    parent.send(message);
    std::raise(SIGKILL);
  }});
}

constexpr std::array<ChildTask, 9> kTasks{{{"chorus", chorus},
                                           {"echo", echo},
                                           {"environment", tell_environment},
                                           {"crash", crash},
                                           {"hang", hang},
                                           {"flood", flood},
                                           {"garble", garble},
                                           {"fail", fail},
                                           {"orphan", orphan}}};

}  // namespace
}  // namespace clscope

int main(int argc, char** argv) {
  clscope::serve_child_task(argc, argv, clscope::kTasks);
  return 2;
}
