// Work that goes on in a copy of this process, so that the shell need not wait for it.
#pragma once

#include <functional>

namespace clscope {

// The copy has only the calling thread, so `work` must need no other and no lock that another may hold.
// It has no terminal and none of this process's pipes, and five minutes at most. Returns once the copy has
// ended or after `patience_seconds`; false if no copy could be made.
bool run_detached(const std::function<void()>& work, double patience_seconds);

}  // namespace clscope
