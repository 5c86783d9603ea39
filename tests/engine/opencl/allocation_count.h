// Counts the calls of operator new in this test program.
#pragma once

#include <cstddef>

namespace clscope::test {

std::size_t allocations_on_this_thread();

}  // namespace clscope::test
