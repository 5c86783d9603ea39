// What the CSV writer and reader agree on, so that an export reads back as it was.
//
// A text that a spreadsheet would run gets an apostrophe in front, and then quotes: -x is written "'-x". So
// does a text that has such apostrophes already: '-x is written "''-x". The reader takes one off.
#pragma once

#include <algorithm>
#include <string_view>

namespace clscope {

// Spreadsheets skip leading blanks before they look for a formula's first character.
inline bool needs_guard(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \n", text.find_first_not_of('\''));
  return first != std::string_view::npos &&
         std::string_view("=+-@\t\r").find(text[first]) != std::string_view::npos;
}

// A row of NULLs starts with "", so a row that has nothing but an empty text in front starts with this.
constexpr std::string_view kGuardedEmptyText = "'";

// For the text between quotes.
inline std::string_view without_guard(std::string_view text) {
  return text == kGuardedEmptyText || (text.starts_with('\'') && needs_guard(text)) ? text.substr(1) : text;
}

// A text such as 007 or 5.10 gets quotes that CSV does not ask for, which tell it from a number.
inline bool starts_like_number(std::string_view text) {
  const std::size_t first = text.find_first_not_of(".($");
  return first != std::string_view::npos && text[first] >= '0' && text[first] <= '9';
}

// Besides what CSV asks for, whatever a reader may take for a separator, a comment or padding.
inline bool needs_quotes(std::string_view text) {
  return text.empty() || text.front() == ' ' || text.back() == ' ' || text.front() == '#' ||
         std::ranges::any_of(text, [](char c) {
           return c == ',' || c == '"' || c == '\n' || c == '\r' || c == ';' || c == '\t' || c == '|';
         });
}

}  // namespace clscope
