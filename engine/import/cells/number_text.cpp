#include "engine/import/cells/number_text.h"

#include <array>
#include <charconv>
#include <limits>
#include <optional>

#include "engine/import/cells/measurement_units.h"
#include "engine/import/cells/word_text.h"
#include "engine/text/pieces.h"

namespace clscope {
namespace {

using namespace trait;

constexpr std::string_view kNoBreakSpace = "\u00a0";
constexpr std::string_view kNarrowSpace = "\u202f";
constexpr std::size_t kLongestNumber = 400;

struct Unit {
  std::string_view sign;
  Traits trait;
};
constexpr std::array<Unit, 6> kUnitSigns{
    {{"%", kPercent}, {"$", kDollar}, {"€", kEuro}, {"£", kPound}, {"¥", kYen}, {"₹", kRupee}}};

Traits take_unit(std::string_view& text) {
  text = without_spaces(text);
  for (const Unit& unit : kUnitSigns) {
    if (take_prefix(text, unit.sign) || take_suffix(text, unit.sign)) {
      text = without_spaces(text);
      return unit.trait;
    }
  }
  return 0;
}

// The unit after the last digit, if it is a known one.
const MeasurementUnit* take_measurement_unit(std::string_view& text) {
  if (text.empty() || is_digit(text.back()) || is_letter(text[0]) || text[0] == '(') return nullptr;
  const std::size_t end = text.rend() - std::find_if(text.rbegin(), text.rend(), is_digit);
  const std::string_view spelling = without_spaces(text.substr(end));
  // 1A and 12C are more likely seats or hexadecimal, and 5m or 5g anything.
  const bool is_glued_letter = end + 1 == text.size() && text.find('.') == std::string_view::npos &&
                               is_one_of(spelling, {"a", "c", "g", "l", "m"});
  if (end == 0 || is_glued_letter || text.starts_with("0x") || text.starts_with("0X")) return nullptr;
  const MeasurementUnit* unit = unit_named(spelling);
  if (unit != nullptr) text = text.substr(0, end);
  return unit;
}

// The shell's time writes 1m23.456s. Gives "83.456" for "1m23.456", and nothing for any other text.
std::optional<std::string> in_seconds(std::string_view text) {
  const std::size_t minutes_end = text.find('m');
  if (minutes_end > 9) return std::nullopt;
  const std::size_t seconds_end = std::min(text.find_first_of(".,", minutes_end), text.size());
  const std::optional<std::uint64_t> minutes = whole_number(text.substr(0, minutes_end));
  const std::optional<std::uint64_t> seconds =
      whole_number(text.substr(minutes_end + 1, seconds_end - minutes_end - 1));
  if (!minutes || seconds.value_or(60) >= 60) return std::nullopt;
  return std::to_string(*minutes * 60 + *seconds).append(text.substr(seconds_end));
}

// Nothing where there is no sign.
std::optional<Traits> take_sign(std::string_view& text) {
  if (take_prefix(text, "-") || take_prefix(text, "\u2212")) return kNegative;
  if (take_prefix(text, "+")) return 0;
  if (text.starts_with('(') && take_suffix(text, ")")) {
    text.remove_prefix(1);
    return kNegative | kBracketed;
  }
  // Accounting software writes 3.25-, but 12- is more likely part of a code.
  if (text.find_first_of(".,") != std::string_view::npos && take_suffix(text, "-")) return kNegative;
  return std::nullopt;
}

// Full-width digits and signs, as East Asian keyboards type them, lie in ASCII's order from U+FF01 on.
std::string narrowed(std::string_view text) {
  std::string narrow;
  while (!text.empty()) {
    const bool is_wide = text.size() >= 3 && take_prefix(text, "\xef\xbc");
    narrow += is_wide ? static_cast<char>((text[0] & 0x3f) + ' ') : text[0];
    text.remove_prefix(1);
  }
  return narrow;
}

// Leaves the bare number. The sign may stand on either side of the unit: -$5 or $-5.
Traits take_sign_and_unit(std::string_view& text) {
  if (!text.empty() && is_digit(text.back()) &&
      (is_digit(text[0]) || (text[0] == '-' && is_digit(text[1])))) {
    return kNoUnit | take_sign(text).value_or(0);
  }
  text = without_spaces(text);
  std::optional<Traits> sign = take_sign(text);
  const Traits unit = take_unit(text);
  if (unit != 0 && !sign) sign = take_sign(text);
  return sign.value_or(0) | (unit != 0 ? unit : kNoUnit);
}

// The digits of a number without its punctuation: its value is text * 10^exponent.
class Digits {
 public:
  // False where `text` is no number.
  bool read(std::string_view text, char decimal_mark) {
    rest_ = text;
    if (text.size() > kLongestNumber || !read_whole(decimal_mark == '.' ? "," : ".")) return false;
    if (size_ > 1 && text_[0] == '0') traits |= kLeadingZero;
    if (take_prefix(rest_, {&decimal_mark, 1})) {
      traits |= kFraction | kDepends;
      const bool is_month_and_year =
          size_ == 2 && rest_.size() == 4 && (rest_.starts_with("19") || rest_.starts_with("20"));
      // 09.50 is padded to a width, where the zeros of 00501 belong to a code.
      if (!is_month_and_year) traits &= ~kLeadingZero;
      exponent = -take_digits();
    }
    if (size_ == 0) return false;
    if (take_prefix(rest_, "e") || take_prefix(rest_, "E")) return read_exponent();
    return rest_.empty();
  }

  std::string_view significant() const {
    std::string_view text(text_.data(), size_);
    return text.substr(std::min(text.find_first_not_of('0'), text.size()));
  }

  // Nothing where it is too large or too small for a double.
  std::optional<double> nearest() {
    text_[size_] = 'e';
    const char* end = std::to_chars(&text_[size_ + 1], text_.data() + text_.size(), exponent).ptr;
    double value = 0;
    return std::from_chars(text_.data(), end, value).ec == std::errc{} ? std::optional(value) : std::nullopt;
  }

  Traits traits = 0;
  int exponent = 0;
  bool has_exponent = false;

 private:
  int take_digits() {
    std::size_t count = 0;
    for (; count < rest_.size() && is_digit(rest_[count]); ++count) text_[size_ + count] = rest_[count];
    size_ += count;
    rest_.remove_prefix(count);
    return static_cast<int>(count);
  }

  // Groups of three, or the Indian 12,34,567.
  bool read_whole(std::string_view other_mark) {
    const int first = take_digits();
    if (rest_.size() < 4 || first == 0 || first > 3 || text_[0] == '0') return true;
    for (const std::string_view separator :
         std::array<std::string_view, 6>{other_mark, " ", "'", "’", kNoBreakSpace, kNarrowSpace}) {
      if (!rest_.starts_with(separator)) continue;
      traits |= kGrouped | (separator == other_mark ? kDepends : 0);
      int pairs = 0;
      int triples = 0;
      while (take_prefix(rest_, separator)) {
        const int count = take_digits();
        if (count != 3 && (count != 2 || triples > 0)) return false;
        ++(count == 3 ? triples : pairs);
      }
      return pairs == 0 || (separator == "," && triples == 1 && first <= 2);
    }
    return true;
  }

  bool read_exponent() {
    constexpr std::size_t kLongestExponent = 4;
    const bool negative = take_prefix(rest_, "-");
    const bool has_sign = negative || take_prefix(rest_, "+");
    if (rest_.empty() || rest_.size() > kLongestExponent ||
        !std::all_of(rest_.begin(), rest_.end(), is_digit))
      return false;
    int written = 0;
    for (const char digit : rest_) written = written * 10 + (digit - '0');
    has_exponent = true;
    traits |= kFraction | (has_sign ? kSignedExponent : kBareExponent);
    if (!has_sign && rest_.size() > 1 && rest_[0] == '0') traits |= kPaddedExponent;
    exponent += negative ? -written : written;
    // Here trailing zeros come from a format's width, not from the number's scale.
    for (; size_ > 1 && text_[size_ - 1] == '0'; --size_) ++exponent;
    if (significant().empty()) exponent = 0;
    return true;
  }

  std::string_view rest_;
  std::array<char, kLongestNumber + 16> text_;
  std::size_t size_ = 0;
};

ParsedNumber parse_word(std::string_view text, Traits traits, double* nearest) {
  using Floats = std::numeric_limits<double>;
  // Microsoft's C library writes nan(ind), and once wrote 1.#IND00 and 1.#INF00.
  const bool is_microsofts = take_prefix(text, "1.#");
  if (is_microsofts) text = trimmed(text, "0e+");
  const bool is_nan =
      is_one_of(text.substr(0, text.ends_with(')') ? text.find('(') : text.size()), {"nan"}) ||
      (is_microsofts && is_one_of(text, {"ind", "qnan", "snan"}));
  if ((!is_nan && !is_one_of(text, {"inf", "infinity", "∞"})) || (traits & kBracketed) != 0) return {};
  if (nearest != nullptr) *nearest = is_nan ? Floats::quiet_NaN() : Floats::infinity();
  return {(traits & ~kNoUnit) | kFraction | kOnlyFloat | (is_nan ? kNotANumber : 0)};
}

// Sets the digits of an integer, which may have more than kExactDigits.
void read_integer(std::string_view digits, ParsedNumber& number) {
  const bool fits =
      digits.empty() || std::from_chars(digits.begin(), digits.end(), number.digits).ec == std::errc{};
  const std::uint64_t least_past_int64 =
      (std::uint64_t{1} << 63) + ((number.traits & kNegative) != 0 ? 1 : 0);
  if (!fits || number.digits > std::uint64_t{1} << 53) number.traits |= kPastDouble;
  if (!fits || number.digits >= least_past_int64) number.traits |= kPastInt64;
  if (!fits) number.traits |= kPastUint64;
}

ParsedNumber parse_magnitude(std::string_view text, Traits traits, char decimal_mark, double* nearest) {
  if (take_prefix(text, "0x") || take_prefix(text, "0X")) {
    const std::optional<std::uint64_t> value = trimmed(text) == text ? whole_number(text, 16) : std::nullopt;
    return value ? parse_magnitude(std::to_string(*value), traits, decimal_mark, nearest) : ParsedNumber{};
  }
  Digits digits;
  if (!digits.read(text, decimal_mark)) return parse_word(text, traits, nearest);
  const std::string_view significant = digits.significant();
  ParsedNumber number{traits | digits.traits, std::max(-digits.exponent, 0),
                      std::max(static_cast<int>(significant.size()) + digits.exponent, 0)};
  if (significant.empty()) number.traits &= ~kNegative;
  if (significant.size() > kDoubleDigits && (digits.traits & kFraction) != 0 && !digits.has_exponent)
    number.traits |= kLongDigits;
  if ((number.traits & kFraction) == 0) {
    read_integer(significant, number);
  } else if (number.whole_digits + number.scale > kExactDigits) {
    number.traits |= kOnlyFloat;
  } else {
    for (const char digit : significant) number.digits = number.digits * 10 + (digit - '0');
    for (int i = 0; i < digits.exponent; ++i) number.digits *= 10;
  }
  if (nearest != nullptr || (number.traits & (kOnlyFloat | kPastUint64)) != 0) {
    const std::optional<double> value = digits.nearest();
    if (!value) return {};
    if (nearest != nullptr) *nearest = *value;
  }
  return number;
}

}  // namespace

std::string_view sign_of(Traits traits) {
  const auto* found = std::ranges::find(kUnitSigns, traits & kUnits, &Unit::trait);
  return found == kUnitSigns.end() ? std::string_view() : found->sign;
}

Value parse_long_number(std::string_view text, char decimal_mark) {
  double nearest = 0;
  if (parse_number(text, decimal_mark, &nearest).traits == kMisfit) return {};
  take_measurement_unit(text);
  const bool negative = (take_sign_and_unit(text) & kNegative) != 0;
  Digits digits;
  if (!digits.read(text, decimal_mark) || digits.has_exponent || digits.significant().size() > kMaxScale ||
      -digits.exponent > kMaxScale)
    return nearest;
  Decimal number{0, -digits.exponent};
  for (const char digit : digits.significant()) number.digits = number.digits * 10 + (digit - '0');
  if (negative) number.digits = -number.digits;
  return number;
}

ParsedNumber parse_number(std::string_view text, char decimal_mark, double* nearest) {
  std::string narrow;
  if (text.starts_with('\xef')) text = narrow = narrowed(text);
  const MeasurementUnit* unit = take_measurement_unit(text);
  if (unit != nullptr && unit->name == "s") {
    if (std::optional<std::string> seconds = in_seconds(text)) text = narrow = std::move(*seconds);
  }
  const Traits traits = take_sign_and_unit(text);
  ParsedNumber number = parse_magnitude(text, traits, decimal_mark, nearest);
  if (unit != nullptr && number.traits != kMisfit) {
    if ((number.traits & kUnits) != 0) return {};
    number.traits = (number.traits & ~(kNoUnit | kLeadingZero)) | kMeasured;
    number.unit = unit;
  }
  if (nearest != nullptr && (number.traits & kNegative) != 0) *nearest = -*nearest;
  return number;
}

}  // namespace clscope
