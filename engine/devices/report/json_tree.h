// JSON as a tree that keeps the order of keys and repeated keys, both of which clinfo's output has.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clscope {

struct JsonNode {
  enum class Kind : std::uint8_t { Null, Bool, Number, String, Array, Object };
  Kind kind = Kind::Null;
  std::string text;  // of a bool, a number or a string
  std::string key;   // within its object
  std::vector<JsonNode> children;

  // A null node where there is no such key.
  const JsonNode& operator[](std::string_view wanted) const;
  JsonNode& add(std::string_view child_key, JsonNode child);
};

// Reads the value at the start of the text and ignores what follows. Throws an Error with the line.
JsonNode parse_json(std::string_view text);

// Indented, with a final line break.
std::string json_text(const JsonNode& node);

}  // namespace clscope
