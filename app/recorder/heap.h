// The recorder's own operator new, so that the program's allocator never sees it. The symbols are not
// exported.
#pragma once

#include <mutex>

namespace clscope::recorder {

// To be held across fork().
std::mutex& heap_mutex();

}  // namespace clscope::recorder
