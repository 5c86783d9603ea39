#include "engine/import/cells/clock_times.h"

#include <fmt/format.h>

#include <array>

#include "engine/import/cells/long_numbers.h"
#include "engine/import/cells/word_text.h"
#include "engine/text/pieces.h"

namespace clscope {
namespace {

struct ClockTime {
  std::array<std::uint64_t, 3> fields{};
  std::size_t count = 0;
  std::string_view fraction;  // with its mark
  bool is_sure = false;
};

std::optional<ClockTime> parse_clock_time(std::string_view text) {
  if (text.size() < 3 || !is_digit(text[0])) return std::nullopt;
  ClockTime time;
  const std::string_view half = text.substr(text.size() - 2);
  const bool has_half = is_one_of(half, {"am", "pm"});
  if (has_half) text = without_spaces(text.substr(0, text.size() - 2));
  time.fraction = text.substr(std::min(text.find_first_of(".,"), text.size()));
  text.remove_suffix(time.fraction.size());
  if (time.fraction.size() == 1 ||
      time.fraction.find_first_not_of("0123456789", 1) != std::string_view::npos ||
      text.find(':') == std::string_view::npos)
    return std::nullopt;
  time.is_sure = has_half || !time.fraction.empty();
  for (const std::string_view field : split_at(text, ":")) {
    const std::optional<std::uint64_t> value = whole_number(field);
    const bool is_first = time.count == 0;
    if (!value || time.count == 3 || field.size() > (is_first ? 3 : 2) || (!is_first && *value > 59))
      return std::nullopt;
    time.is_sure |= field.size() == 2 && field[0] == '0';
    time.fields[time.count++] = *value;
  }
  // Sizes of two digits are multiples of 8.
  time.is_sure |= time.count == 3 && time.fields[1] >= 10 && time.fields[2] >= 10 &&
                  (time.fields[1] % 8 != 0 || time.fields[2] % 8 != 0);
  if (has_half && time.fields[0] > 12) return std::nullopt;
  if (has_half) time.fields[0] = time.fields[0] % 12 + (lower_case(half[0]) == 'p' ? 12 : 0);
  return time;
}

}  // namespace

bool is_clock_time(std::string_view text) { return parse_clock_time(text).value_or(ClockTime{}).is_sure; }

std::optional<ColumnSource> padded_clock_times(const ColumnSource& texts, bool is_named_as_time) {
  std::vector<std::optional<ClockTime>> times;
  bool is_sure = is_named_as_time;
  int width = 0;
  for (std::size_t code = 0; texts.dictionary && code < texts.dictionary->size(); ++code) {
    const std::string_view text = (*texts.dictionary)[code];
    const std::optional<ClockTime>& time = times.emplace_back(parse_clock_time(text));
    if (!time && !is_missing_marker(text)) return std::nullopt;
    is_sure |= time && time->is_sure;
    if (time) width = std::max(width, time->fields[0] > 99 ? 3 : 2);
  }
  if (!is_sure || width == 0) return std::nullopt;
  std::vector<Value> values(times.size());
  bool changes = false;
  for (std::size_t code = 0; code < times.size(); ++code) {
    if (const std::optional<ClockTime>& time = times[code]) {
      values[code] =
          fmt::format("{:0{}}:{:02}{}", time->fields[0], width,
                      fmt::join(std::span(time->fields).subspan(1, time->count - 1), ":"), time->fraction);
    }
    changes |= is_null(values[code]) || std::get<std::string>(values[code]) != (*texts.dictionary)[code];
  }
  return changes ? std::optional(with_values(texts, Type::Text, values)) : std::nullopt;
}

}  // namespace clscope
