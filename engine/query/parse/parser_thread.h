// The threads that libpg_query runs on. It takes a pthread key for every thread that calls it and never gives
// one back, and a process has only 1,024.
#pragma once

#include <cstddef>
#include <functional>

namespace clscope::syntax {

// Waits for `work`, which must not throw, on a stack deep enough for a query of so many tokens.
void run_on_parser_thread(std::size_t tokens, const std::function<void()>& work);

}  // namespace clscope::syntax
