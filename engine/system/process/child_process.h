// Runs a task in a child process that may crash or hang without harming this one.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "engine/job/progress.h"
#include "engine/system/process/environment.h"
#include "engine/system/process/message_frame.h"

namespace clscope {

struct ChildOptions {
  std::string task;                // a name in the program's list of ChildTask
  EnvironmentChanges environment;  // over the user's
  double time_limit_seconds = 0;   // 0 for none
  std::filesystem::path program;   // empty for clscope-child
};

// Called on the thread that waits. Text that the child wrote before a message arrives before it.
struct ChildListener {
  std::function<void(Message)> on_message;
  std::function<void(std::string_view)> on_output;  // standard output, in pieces of any length
  std::function<void(std::string_view)> on_errors;  // standard error
  // While it gives false, output waits unless a message follows it; a child that goes on writing is paused.
  // The time limit runs on, which it could not if on_output blocked.
  std::function<bool()> takes_output;
};

struct ChildEnd {
  enum class Kind { Exited, Crashed, TimedOut, Stopped };
  Kind kind = Kind::Exited;
  int code = 0;         // the exit status, or the signal of a crash
  double seconds = 0;   // the limit, where it timed out
  std::string failure;  // the message of the exception that ended the task
  std::string errors;   // the last few kilobytes of standard error

  bool succeeded() const { return kind == Kind::Exited && code == 0; }
  // Completes a sentence about the child: "crashed (Segmentation fault)", "timed out after 10 s".
  std::string description() const;
};

// The child, and whatever it starts, ends with this object or with this process.
class ChildProcess {
 public:
  // Throws Error where the program cannot be started.
  explicit ChildProcess(const ChildOptions& options);
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  // Never blocks: wait() delivers it. Call it before wait() or from a listener.
  void send(Message message);
  // The same for the standard input of a program that the child has become; see foreign_program.h.
  void send_input(std::string bytes);

  // Starts the clock again with a new limit (0 for none). Call it before wait() or from a listener.
  void set_time_limit(double seconds);

  // wait() ends a child whose own memory grows past this (0 for no limit), and says so as its failure.
  void set_memory_limit(std::uint64_t bytes);

  bool is_alive() const;
  // Lets a child that has called ParentLink::outlive_parent() go on by itself.
  void release();

  // Makes wait() end with Stopped, as cancelling its Progress does. Safe from any thread.
  void stop();

  // Passes on what the child sends until it has ended.
  ChildEnd wait(const ChildListener& listener, const Progress& progress = {});

  // As wait(), but gives nothing, and leaves the child running, as soon as `enough` is true.
  std::optional<ChildEnd> wait_until(const std::function<bool()>& enough, const ChildListener& listener,
                                     const Progress& progress = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clscope
