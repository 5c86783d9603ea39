#include "engine/child_tasks.h"

#include <vector>

#include "engine/system/parent_link.h"

namespace clscope {

void run_child_if_asked(int argc, const char* const* argv) {
  const std::vector<ChildTask> tasks{};
  serve_child_task(argc, argv, tasks);
}

}  // namespace clscope
