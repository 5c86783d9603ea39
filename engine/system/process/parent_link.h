// The child's side of a ChildProcess.
#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <string_view>

#include "engine/system/process/child_process.h"

namespace clscope {

class ParentLink {
 public:
  // Flushes standard output first. Safe from any thread.
  void send(const Message& message);

  // Waits for the parent's next message.
  Message receive();

  // From now on the parent may end first, and this process then has `seconds` in all to finish.
  static void outlive_parent(unsigned seconds);

 private:
  std::mutex sending_;
};

// An exception that leaves `run` reaches the parent as ChildEnd::failure.
struct ChildTask {
  std::string_view name;
  void (*run)(ParentLink& parent);
};

// Where the arguments are "--child TASK", runs that task and ends the process. Otherwise returns.
void serve_child_task(int argc, const char* const* argv, std::span<const ChildTask> tasks);

}  // namespace clscope
