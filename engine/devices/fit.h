// Whether a launch or a capture will run on a device, as far as the device's properties tell.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clscope {

struct Fit {
  std::vector<std::string> obstacles;  // sentences; any of them means no
  std::vector<std::string> doubts;     // what the device's report or the program does not tell

  std::optional<bool> fits() const {
    if (!obstacles.empty()) return false;
    return doubts.empty() ? std::optional(true) : std::nullopt;
  }
  std::string_view word() const { return !obstacles.empty() ? "no" : doubts.empty() ? "yes" : "unknown"; }
  // For that word.
  const std::vector<std::string>& reasons() const { return obstacles.empty() ? doubts : obstacles; }

  bool operator==(const Fit&) const = default;
};

}  // namespace clscope
