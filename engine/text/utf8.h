// Makes text from files, drivers and kernels safe to print.
#pragma once

#include <string>
#include <string_view>

namespace clscope {

constexpr bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80U; }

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
