// Lets a mapped file shrink without SIGBUS: the pages that are gone are replaced by zeros.
#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

namespace clscope {

// A signal handler walks the list of these, so they are reused and never freed.
struct GuardedRange {
  static GuardedRange& start(std::string_view mapping);
  void stop();

  std::atomic<bool> faulted = false;
  std::atomic<std::uintptr_t> first = 0;
  std::atomic<std::uintptr_t> end = 0;  // 0 while it guards nothing
  GuardedRange* next = nullptr;
};

}  // namespace clscope
