// Waits for what another thread does, but not for ever.
#pragma once

#include <chrono>
#include <thread>

namespace clscope::test {

// False if the condition still does not hold after two minutes.
template <class Condition>
[[nodiscard]] bool eventually(Condition holds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return true;
}

}  // namespace clscope::test
