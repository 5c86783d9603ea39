// Parses JSON that someone else may have written.
#pragma once

#include <nlohmann/json.hpp>

#include "engine/launch/launch_error.h"

namespace clscope {

// The library copies and prints by recursion, so depth is refused first. Throws LaunchError.
inline nlohmann::json parse_shallow_json(std::string_view text) {
  constexpr int kDeepest = 64;
  int depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') quoted = !quoted;
    if (quoted && text[at] == '\\') ++at;
    if (quoted) continue;
    depth += text[at] == '[' || text[at] == '{' ? 1 : text[at] == ']' || text[at] == '}' ? -1 : 0;
    if (depth > kDeepest) throw LaunchError("its lists and objects are nested more than 64 deep");
  }
  try {
    return nlohmann::json::parse(text);
  } catch (const nlohmann::json::exception& error) {
    const std::string message = error.what();
    throw LaunchError("it is not valid JSON: " + message.substr(message.find("] ") + 2, 300));
  }
}

}  // namespace clscope
