#include "engine/child_tasks.h"

#include <vector>

#include "engine/devices/drivers/probe_reply.h"
#include "engine/system/parent_link.h"
#include "engine/workbench/child/kernel_task.h"

namespace clscope {

void run_child_if_asked(int argc, const char* const* argv) {
  const std::vector<ChildTask> tasks{
      {kProbeTask, run_probe_task},
      kernel_task(),
  };
  serve_child_task(argc, argv, tasks);
}

}  // namespace clscope
