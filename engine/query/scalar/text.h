// Operations on UTF-8 text: case, length, parts and LIKE.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace clscope::query {

std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);
bool same_name(std::string_view left, std::string_view right);
bool has_name(std::span<const std::string> names, std::string_view name);
std::size_t character_count(std::string_view text);

// These count characters from 1, and from the end where a number is negative, as DuckDB's do.
std::string substring(std::string_view text, std::int64_t start, std::int64_t length);
std::string split_part(std::string_view text, std::string_view separator, std::int64_t part);

// Without `characters`, it takes off Unicode's spaces.
std::string stripped(std::string_view text, const std::optional<std::string>& characters, bool front,
                     bool back);
std::string replaced(std::string_view text, std::string_view old_part, std::string_view new_part);

// A LIKE pattern with its wildcards replaced by these bytes, which UTF-8 never holds, and its escapes
// resolved. Nothing if it ends in the escape character.
constexpr char kAnyCharacter = '\xfe';
constexpr char kAnyRun = '\xff';
std::optional<std::string> like_pattern(std::string_view written, std::string_view escape);
bool like(std::string_view text, std::string_view pattern);

}  // namespace clscope::query
