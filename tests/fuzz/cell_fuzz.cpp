// One cell as a number and as a time, checked against the C library and against the value's own text.
#include <cmath>
#include <cstdlib>

#include "engine/import/cells/clock_times.h"
#include "engine/import/cells/plain_number.h"
#include "engine/table/time_text.h"

namespace clscope {
namespace {

void require(bool condition) {
  if (!condition) std::abort();
}

void check_number(const std::string& text, char mark) {
  double nearest = 0;
  const ParsedNumber number = parse_number(text, mark, &nearest);
  const std::string padded = std::string(kPlainNumberReach, '7') + text;
  const ParsedNumber plain = parse_plain_number(std::string_view(padded).substr(kPlainNumberReach), mark);
  if (plain.traits != trait::kMisfit) {
    require(plain.traits == number.traits && plain.digits == number.digits && plain.scale == number.scale &&
            plain.whole_digits == number.whole_digits);
  }
  if (number.traits == trait::kMisfit || std::isnan(nearest)) return;
  char* end = nullptr;
  const double expected = std::strtod(text.c_str(), &end);
  if (mark == '.' && end == text.c_str() + text.size()) require(nearest == expected);
  if ((number.traits & (trait::kOnlyFloat | trait::kPastUint64)) == 0) {
    require(to_double(Decimal{number.digits, number.scale}) == std::fabs(nearest));
  }
}

void check_time(const std::string& text, DateOrder order) {
  const ParsedTime time = parse_time(text, {order, kDefaultFirstYear, order == DateOrder::YearFirst});
  if (time.traits == trait::kMisfit) return;
  require(parse_time(to_text(Timestamp{time.microseconds}), {}).microseconds == time.microseconds);
}

}  // namespace
}  // namespace clscope

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using clscope::DateOrder;
  if (size == 0) return 0;
  const std::string text(data, data + size);
  for (const char mark : {'.', ','}) clscope::check_number(text, mark);
  clscope::is_clock_time(text);
  for (const DateOrder order : {DateOrder::DayFirst, DateOrder::MonthFirst, DateOrder::YearFirst})
    clscope::check_time(text, order);
  return 0;
}
