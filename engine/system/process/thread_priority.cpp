#include "engine/system/process/thread_priority.h"

#include <sys/resource.h>

#include <utility>

namespace clscope {

void give_way_to_other_threads() {
  constexpr int kNiceSteps = 7;
  thread_local bool lowered = false;
  // On Linux, "process 0" is the calling thread alone.
  if (!std::exchange(lowered, true)) setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + kNiceSteps);
}

}  // namespace clscope
