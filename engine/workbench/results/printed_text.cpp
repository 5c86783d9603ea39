#include "engine/workbench/results/printed_text.h"

#include <algorithm>
#include <charconv>
#include <limits>
#include <utility>

#include "engine/text/ascii.h"

namespace clscope {
namespace {

bool contains_ignoring_case(std::string_view text, std::string_view part) {
  const auto lower = [](char letter) { return lower_case(letter); };
  return part.empty() || !std::ranges::search(text, part, {}, lower, lower).empty();
}

// A number counts as the character '0' with its value; any other character has none.
using Token = std::pair<unsigned char, double>;

Token take_token(std::string_view line, std::size_t& at) {
  const char before = at == 0 ? ' ' : line[at - 1];
  const bool in_word = is_digit(before) || is_letter(before);  // "item-3" has no sign
  const bool is_sign = line[at] == '-' && !in_word && at + 1 < line.size() && is_digit(line[at + 1]);
  if (!is_sign && !is_digit(line[at])) return {line[at++], 0};
  double value = 0;
  at = std::from_chars(line.data() + at, line.data() + line.size(), value).ptr - line.data();
  return {'0', value};
}

double first_number(std::string_view line) {
  for (std::size_t at = 0; at < line.size();) {
    if (const Token token = take_token(line, at); token.first == '0') return token.second;
  }
  return -std::numeric_limits<double>::infinity();
}

bool text_precedes(std::string_view left, std::string_view right) {
  std::size_t in_left = 0;
  std::size_t in_right = 0;
  while (in_left < left.size() && in_right < right.size()) {
    const Token one = take_token(left, in_left);
    const Token other = take_token(right, in_right);
    if (one != other) return one < other;
  }
  return in_right < right.size();
}

}  // namespace

void PrintedText::append(std::string_view more) {
  if (more.empty()) return;
  const std::lock_guard lock(mutex_);
  line_ends_ += std::ranges::count(more, '\n');
  line_open_ = !more.ends_with('\n');
  cut_ = cut_ || more.size() > kMostBytes - text_.size();
  text_ += more.substr(0, kMostBytes - text_.size());
}

std::uint64_t PrintedText::lines() const {
  const std::lock_guard lock(mutex_);
  return line_ends_ + (line_open_ ? 1 : 0);
}

PrintedLines PrintedText::choose(std::string_view filter, LineOrder order, const Progress& progress) const {
  PrintedLines lines;
  {
    const std::lock_guard lock(mutex_);
    const std::size_t last_end = cut_ ? text_.rfind('\n') : std::string::npos;
    lines.text = text_.substr(0, last_end);
    lines.printed = line_ends_ + (line_open_ ? 1 : 0);
  }
  const std::string_view text = lines.text;
  for (std::size_t start = 0; start < text.size(); ++lines.kept) {
    progress.throw_if_cancelled();
    const std::string_view line = text.substr(start, text.find('\n', start) - start);
    if (contains_ignoring_case(line, filter)) {
      lines.chosen.push_back({static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(line.size())});
      lines.longest = std::max(lines.longest, line.size());
    }
    start += line.size() + 1;
  }
  if (order == LineOrder::AsPrinted) return lines;
  std::ranges::stable_sort(
      lines.chosen,
      [&](std::string_view left, std::string_view right) {
        progress.throw_if_cancelled();
        return order == LineOrder::Text ? text_precedes(left, right)
                                        : first_number(left) < first_number(right);
      },
      [text](PrintedLines::Line line) { return text.substr(line.start, line.size); });
  return lines;
}

}  // namespace clscope
