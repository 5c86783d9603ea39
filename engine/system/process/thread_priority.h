// Lets a window's thread go ahead of the work when every core is busy.
#pragma once

namespace clscope {

// Lowers this thread's priority a little, once. Threads and processes that it starts inherit that.
void give_way_to_other_threads();

}  // namespace clscope
