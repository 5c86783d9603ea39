// Operations on UTF-8 text: case, length and LIKE.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clscope::query {

std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);
bool same_name(std::string_view left, std::string_view right);
std::size_t character_count(std::string_view text);

// A LIKE pattern with its wildcards replaced by these bytes, which UTF-8 never holds, and its escapes
// resolved. Nothing if it ends in the escape character.
constexpr char kAnyCharacter = '\xfe';
constexpr char kAnyRun = '\xff';
std::optional<std::string> like_pattern(std::string_view written, std::string_view escape);
bool like(std::string_view text, std::string_view pattern);

}  // namespace clscope::query
