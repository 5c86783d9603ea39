// Characters of UTF-8, and text from files, drivers and kernels made safe to print.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clscope {

constexpr bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80U; }

// Removes one character from the front of `text`, which is not empty; or one stray byte, and gives nothing.
std::optional<char32_t> take_character(std::string_view& text);

// A number that is no character becomes U+FFFD.
void append_character(std::string& text, char32_t code);

// The length of the longest start of `text` that is ASCII, or UTF-8.
std::size_t ascii_length(std::string_view text);
std::size_t valid_utf8_length(std::string_view text);

// Each byte that is not part of valid UTF-8 becomes U+FFFD.
std::string valid_utf8(std::string_view text);

// Valid UTF-8 that is safe for a terminal or a label: bad bytes and control characters become \xNN.
// Line breaks and tabs stay.
std::string printable(std::string_view text);

// The same, with line breaks and tabs as \n and \t.
std::string printable_line(std::string_view text);

// The terminal columns that valid UTF-8 fills: two for a wide character, none for a combining one.
std::size_t display_width(std::string_view text);

}  // namespace clscope
