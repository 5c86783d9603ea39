#include "tests/engine/opencl/allocation_count.h"

#include <dlfcn.h>

#include <new>

namespace {

thread_local std::size_t allocations = 0;

}  // namespace

std::size_t clscope::test::allocations_on_this_thread() { return allocations; }

// It passes the call on to the usual operator, the sanitizer's included, so every delete still matches.
void* operator new(std::size_t bytes) {
  static const auto usual = reinterpret_cast<void* (*)(std::size_t)>(dlsym(RTLD_NEXT, "_Znwm"));
  ++allocations;
  return usual(bytes);
}
