// JSON documents and strings, through nlohmann/json.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace clscope {

using Json = nlohmann::json;                 // for reading, since it finds a key among many quickly
using OrderedJson = nlohmann::ordered_json;  // for writing, since it keeps their order

// The library copies and prints by recursion, so someone else's JSON passes this first. Throws Error.
void require_shallow_json(std::string_view text);

// Throws Error, which names the line.
Json parse_json(std::string_view text);

// The library's message without its code.
std::string json_fault(const std::exception& error);

// Indented, with a final line break. Invalid UTF-8 becomes U+FFFD, here and below.
std::string json_text(const OrderedJson& document);

// In quotes, and without a character that a terminal would obey.
std::string json_string(std::string_view text);

}  // namespace clscope
