#include "engine/query/sql_error.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/text/utf8.h"

namespace clscope {
namespace {

constexpr std::size_t kBytesEitherSide = 60;

}  // namespace

std::string SqlError::with_caret(std::string_view sql) const {
  if (sql.empty() || offset_ == kNowhere) return what();
  const std::size_t place = std::min(offset_, sql.size());
  const std::size_t line_begin = sql.substr(0, place).find_last_of("\r\n") + 1;
  const std::size_t line_end = std::min(sql.find_first_of("\r\n", place), sql.size());
  std::size_t begin = place - std::min(place - line_begin, kBytesEitherSide);
  std::size_t end = std::min(line_end, place + kBytesEitherSide);
  while (begin < place && continues_character(sql[begin])) ++begin;
  while (end < line_end && continues_character(sql[end])) ++end;

  std::string line = "  ";
  if (sql.find('\n') < sql.size() - 1)
    line += fmt::format("line {}: ", std::ranges::count(sql.substr(0, place), '\n') + 1);
  if (begin > line_begin) line += "...";
  line += sql.substr(begin, place - begin);
  const std::size_t column = line.size() - std::ranges::count_if(line, continues_character);
  line += sql.substr(place, end - place);
  if (end < line_end) line += "...";
  std::ranges::replace_if(
      line, [](char byte) { return static_cast<unsigned char>(byte) < ' '; }, ' ');
  return fmt::format("{}\n{}\n{}^", what(), line, std::string(column, ' '));
}

}  // namespace clscope
