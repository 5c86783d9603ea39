#include "engine/table/time_text.h"

#include <array>
#include <cmath>

#include "engine/table/calendar.h"
#include "engine/text/ascii.h"

namespace clscope {
namespace {

using namespace trait;

constexpr std::int64_t kSecond = 1'000'000;
constexpr std::int64_t kMinute = 60 * kSecond;
constexpr std::int64_t kHour = 60 * kMinute;

constexpr std::array<std::string_view, 12> kMonths{"january",   "february", "march",    "april",
                                                   "may",       "june",     "july",     "august",
                                                   "september", "october",  "november", "december"};
constexpr std::array<std::string_view, 7> kWeekdays{"monday", "tuesday",  "wednesday", "thursday",
                                                    "friday", "saturday", "sunday"};

// From 1, or 0. A name may be cut down to three letters.
template <std::size_t kCount>
int position_of(std::string_view word, const std::array<std::string_view, kCount>& names) {
  for (std::size_t i = 0; i < kCount && word.size() >= 3; ++i) {
    if (equals_ignoring_case(word, names[i].substr(0, word.size()))) return static_cast<int>(i) + 1;
  }
  return 0;
}

struct TimeField {
  int value = 0;
  int digits = 0;
  bool is_short() const { return digits == 1 || digits == 2; }
};

class TimeParser {
 public:
  TimeParser(std::string_view text, const TimeRules& rules) : rest_(text), rules_(rules) {}

  ParsedTime parse() {
    if (!(read_iso_date() || read_date())) return {};
    const std::optional<std::int64_t> days = days_of(date_);
    if (!days || (!rest_.empty() && (traits_ & kTime) == 0 && !read_time()) || !rest_.empty()) return {};
    const std::int64_t instant = *days * kMicrosecondsPerDay + in_day_;
    if (!is_in_calendar(instant)) return {};
    constexpr std::int64_t kFurthest = INT64_MAX / 1000 - 1;
    if ((traits_ & kBareTriple) == 0) traits_ |= kSureDate;
    return {traits_ | (std::abs(instant) > kFurthest ? kPastInt64 : 0), instant, nanoseconds_};
  }

 private:
  bool take(char c) {
    if (rest_.empty() || rest_[0] != c) return false;
    rest_.remove_prefix(1);
    return true;
  }

  // Says whether there was any.
  bool skip(std::string_view characters) {
    const std::size_t before = rest_.size();
    while (!rest_.empty() && characters.find(rest_[0]) != std::string_view::npos) rest_.remove_prefix(1);
    return rest_.size() < before;
  }

  TimeField field(int most_digits = 8) {
    TimeField found;
    for (; !rest_.empty() && is_digit(rest_[0]) && found.digits < most_digits; rest_.remove_prefix(1)) {
      found = {found.value * 10 + (rest_[0] - '0'), found.digits + 1};
    }
    return found;
  }

  std::string_view peek_word() const {
    return rest_.substr(0, std::find_if_not(rest_.begin(), rest_.end(), is_letter) - rest_.begin());
  }

  bool take_word(std::initializer_list<std::string_view> words) {
    const std::string_view word = peek_word();
    return is_one_of(word, words) && take_prefix(rest_, word);
  }

  bool set_year(TimeField year) {
    date_.year = year.value;
    if (year.digits != 2) return year.digits == 4;
    traits_ |= kShortYear;
    date_.year = rules_.first_year + (year.value - rules_.first_year % 100 + 100) % 100;
    return true;
  }

  bool read_month_name() {
    const std::string_view word = peek_word();
    date_.month = position_of(word, kMonths);
    return date_.month != 0 && take_prefix(rest_, word);
  }

  // The commonest spelling, without the search for another.
  bool read_iso_date() {
    const std::string_view text = rest_;
    if (text.size() < 10 || text[4] != '-' || text[7] != '-') return false;
    const auto digit = [&](int at) { return text[at] - '0'; };
    if (!(is_digit(text[0]) && is_digit(text[1]) && is_digit(text[2]) && is_digit(text[3]) &&
          is_digit(text[5]) && is_digit(text[6]) && is_digit(text[8]) && is_digit(text[9]))) {
      return false;
    }
    date_ = {digit(0) * 1000 + digit(1) * 100 + digit(2) * 10 + digit(3), digit(5) * 10 + digit(6),
             digit(8) * 10 + digit(9)};
    rest_.remove_prefix(10);
    return true;
  }

  bool read_date() {
    if (const std::string_view word = peek_word(); position_of(word, kWeekdays) != 0) {
      rest_.remove_prefix(word.size());
      skip(",. ");
    }
    if (read_month_name()) return read_day_and_year();
    const TimeField first = field();
    if (first.digits == 8) {
      date_ = {first.value / 10'000, first.value / 100 % 100, first.value % 100};
      return rules_.reads_numbers || rest_.starts_with('T');
    }
    if (first.digits == 5 && rules_.reads_numbers) return read_day_number(first.value);
    if (first.digits == 0 || rest_.size() < 2) return false;
    if (const char mark = rest_[0]; (mark == '/' || mark == '-' || mark == '.') && is_digit(rest_[1])) {
      return read_numeric_date(first, mark);
    }
    take_word({"st", "nd", "rd", "th"});
    skip("-/. ");
    if (!read_month_name()) return false;
    skip("-/., ");
    const TimeField last = field();
    date_.day = first.digits == 4 ? last.value : first.value;
    return first.digits == 4 ? last.is_short() && set_year(first) : first.is_short() && set_year(last);
  }

  // Spreadsheets count days from 30 December 1899, and keep a time to the millisecond.
  bool read_day_number(int number) {
    constexpr int kDayOf1970 = 25'569;
    date_ = civil_date(number - kDayOf1970);
    if (take('.') || take(',')) {
      double fraction = 0;
      for (double weight = 0.1; !rest_.empty() && is_digit(rest_[0]); weight /= 10)
        fraction += weight * field(1).value;
      in_day_ = std::llround(fraction * 86'400'000) * 1'000;
      traits_ |= kTime;
    }
    return rest_.empty();
  }

  // After the month: "31st, 2024", or as C's asctime writes it, "31 09:30:00 2024".
  bool read_day_and_year() {
    skip("-/. ");
    const TimeField day = field();
    date_.day = day.value;
    take_word({"st", "nd", "rd", "th"});
    if (!day.is_short()) return false;
    if (rest_.size() > 3 && rest_[3] == ':' && !read_time()) return false;
    return (skip("-/, ") || (traits_ & kTime) != 0) && set_year(field());
  }

  bool read_numeric_date(TimeField first, char mark) {
    take(mark);
    const TimeField second = field();
    if (!second.is_short() || !take(mark)) return false;
    const TimeField third = field();
    // 8-8-16 is as likely a tile, and 10.12.24 a version. Only a date pads a field, or has a year of our
    // time.
    const auto shows_date = [](TimeField field) {
      return field.digits == 2 ? field.value < 10 : field.value >= 1800 && field.value < 2048;
    };
    if (mark != '/' && rest_.empty() && !shows_date(first) && !shows_date(second) && !shows_date(third))
      traits_ |= kBareTriple;
    if (first.digits == 4) {
      date_ = {first.value, second.value, third.value};
      return third.is_short();
    }
    // 1.2.10 is more likely a version.
    if (!first.is_short() || (mark == '.' && third.digits != 4 && first.digits + second.digits < 4))
      return false;
    if (mark == '.') traits_ |= kDotted;
    if (rules_.order == DateOrder::YearFirst) {
      traits_ |= kDepends;
      date_ = {0, second.value, third.value};
      return third.is_short() && set_year(first);
    }
    if (first.value != second.value || third.digits == 2) traits_ |= kDepends;
    date_ = rules_.order == DateOrder::DayFirst ? CivilDate{0, second.value, first.value}
                                                : CivilDate{0, first.value, second.value};
    return set_year(third);
  }

  bool read_time() {
    const bool after_t = take('T') || take('t');
    if (!after_t && !skip(", _:")) return false;
    if (!after_t && take_word({"at"})) skip(" ");
    TimeField hour = field(2);
    const bool packed = after_t && !rest_.empty() && is_digit(rest_[0]);
    const char mark = rest_.starts_with('.') ? '.' : ':';
    const bool has_minutes = packed || take(mark);
    const TimeField minute = has_minutes ? field(2) : TimeField{0, 2};
    const bool has_seconds = has_minutes && (packed ? !rest_.empty() && is_digit(rest_[0]) : take(mark));
    const TimeField second = has_seconds ? field(2) : TimeField{0, 2};
    // HWiNFO writes 17:9:5.
    const int fewest = mark == ':' && !packed ? 1 : 2;
    if (hour.digits == 0 || minute.digits < fewest || second.digits < fewest || minute.value > 59 ||
        second.value > 59)
      return false;
    if (has_seconds && (take('.') || take(',')) && !read_fraction()) return false;

    if (const std::optional<int> half = read_half_of_day()) {
      if (hour.value > 12) return false;
      hour.value = hour.value % 12 + *half;
    } else if (!has_minutes) {
      return false;
    }
    in_day_ += hour.value * kHour + minute.value * kMinute + second.value * kSecond;
    traits_ |= kTime;
    return in_day_ <= kMicrosecondsPerDay && read_zone();
  }

  bool read_fraction() {
    TimeField fraction = field(6);
    if (fraction.digits == 0) return false;
    for (; fraction.digits < 6; ++fraction.digits) fraction.value *= 10;
    in_day_ = fraction.value;
    TimeField finer = field(3);
    for (; finer.digits < 3; ++finer.digits) finer.value *= 10;
    nanoseconds_ = finer.value;
    traits_ |= nanoseconds_ != 0 ? kNanoseconds : 0;
    skip("0123456789");
    return true;
  }

  std::optional<int> read_half_of_day() {
    if (rest_.empty()) return std::nullopt;
    if (!take_prefix(rest_, "\u202f")) skip(" ");
    if (take_word({"am"}) || take_prefix(rest_, "a.m.")) return 0;
    if (take_word({"pm"}) || take_prefix(rest_, "p.m.")) return 12;
    return std::nullopt;
  }

  bool read_zone() {
    skip(" ");
    const bool named = !rest_.empty() && take_word({"z", "utc", "gmt"});
    const bool east = take('+');
    if (!east && !take('-')) {
      if (!named) traits_ |= kNoZone;
      return true;
    }
    const TimeField hours = field(2);
    const bool has_colon = take(':');
    const TimeField minutes = field(2);
    if (hours.digits == 0 || hours.value > 23 || minutes.value > 59 ||
        (minutes.digits != 2 && (has_colon || minutes.digits != 0))) {
      return false;
    }
    const std::int64_t offset = hours.value * kHour + minutes.value * kMinute;
    in_day_ += east ? -offset : offset;
    if (offset != 0) traits_ |= kOffset;
    return true;
  }

  std::string_view rest_;
  int nanoseconds_ = 0;
  const TimeRules& rules_;
  CivilDate date_;
  std::int64_t in_day_ = 0;
  Traits traits_ = 0;
};

}  // namespace

ParsedTime parse_time(std::string_view text, const TimeRules& rules) {
  return TimeParser(trimmed(text), rules).parse();
}

}  // namespace clscope
