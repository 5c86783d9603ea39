#include "engine/text/json.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "engine/job/error.h"
#include "engine/text/utf8.h"

namespace clscope {

void require_shallow_json(std::string_view text) {
  constexpr int kDeepest = 64;
  int depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') quoted = !quoted;
    if (quoted && text[at] == '\\') ++at;
    if (quoted) continue;
    depth += text[at] == '[' || text[at] == '{' ? 1 : text[at] == ']' || text[at] == '}' ? -1 : 0;
    if (depth > kDeepest) throw Error("its lists and objects are nested more than 64 deep");
  }
}

Json parse_json(std::string_view text) {
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    throw Error("it is not valid JSON: " + json_fault(error));
  }
}

std::string json_fault(const std::exception& error) {
  const std::string_view message = error.what();
  return printable_line(message.substr(message.find("] ") + 2, 300));
}

std::string json_text(const OrderedJson& document) {
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string json_string(std::string_view text) {
  const auto is_plain = [](char c) { return c >= ' ' && c < 0x7F && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, is_plain)) return '"' + std::string(text) + '"';
  std::string quoted;
  for (const unsigned char byte : OrderedJson(text).dump(-1, ' ', false, Json::error_handler_t::replace)) {
    // JSON allows the controls U+007F to U+009F as they are.
    const bool ends_control = byte < 0xA0 && quoted.ends_with('\xc2');
    if (ends_control) quoted.pop_back();
    if (ends_control || byte == 0x7F) {
      quoted += fmt::format("\\u{:04x}", byte);
    } else {
      quoted += static_cast<char>(byte);
    }
  }
  return quoted;
}

}  // namespace clscope
