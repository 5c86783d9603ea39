#include "engine/launch/expression.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "engine/launch/launch_error.h"
#include "engine/opencl/build_options.h"
#include "engine/text/ascii.h"

namespace clscope {
namespace {

using Wide = __int128;

struct Operator {
  std::string_view sign;
  int precedence;
  Wide (*apply)(Wide, Wide);
};

Wide divisor(Wide value) {
  if (value == 0) throw LaunchError("it divides by zero");
  return value;
}

int shift(Wide bits) {
  if (bits < 0 || bits > 62) throw LaunchError("it shifts too far");
  return static_cast<int>(bits);
}

// A longer sign stands before the shorter one that it starts with.
constexpr std::array<Operator, 18> kOperators{
    {{"||", 1, [](Wide a, Wide b) -> Wide { return a != 0 || b != 0; }},
     {"&&", 2, [](Wide a, Wide b) -> Wide { return a != 0 && b != 0; }},
     {"|", 3, [](Wide a, Wide b) { return a | b; }},
     {"^", 4, [](Wide a, Wide b) { return a ^ b; }},
     {"&", 5, [](Wide a, Wide b) { return a & b; }},
     {"==", 6, [](Wide a, Wide b) -> Wide { return a == b; }},
     {"!=", 6, [](Wide a, Wide b) -> Wide { return a != b; }},
     {"<<", 8, [](Wide a, Wide b) { return a << shift(b); }},
     {">>", 8, [](Wide a, Wide b) { return a >> shift(b); }},
     {"<=", 7, [](Wide a, Wide b) -> Wide { return a <= b; }},
     {">=", 7, [](Wide a, Wide b) -> Wide { return a >= b; }},
     {"<", 7, [](Wide a, Wide b) -> Wide { return a < b; }},
     {">", 7, [](Wide a, Wide b) -> Wide { return a > b; }},
     {"+", 9, [](Wide a, Wide b) { return a + b; }},
     {"-", 9, [](Wide a, Wide b) { return a - b; }},
     {"*", 10, [](Wide a, Wide b) { return a * b; }},
     {"/", 10, [](Wide a, Wide b) { return a / divisor(b); }},
     {"%", 10, [](Wide a, Wide b) { return a % divisor(b); }}}};

class Evaluator {
 public:
  Evaluator(std::string_view text, const Symbols& symbols, int& steps_left)
      : text_(text), symbols_(symbols), steps_left_(steps_left) {}

  Wide whole() {
    const Wide value = conditional(true);
    if (!trimmed(text_).empty()) throw LaunchError(fmt::format("'{}' is out of place", text_));
    return value;
  }

 private:
  bool take(std::string_view sign) { return take_prefix(text_ = trimmed(text_), sign); }
  void expect(std::string_view sign) {
    if (!take(sign)) throw LaunchError(fmt::format("a '{}' is missing", sign));
  }

  // What does not count, as the right of 0 && x, is parsed and may divide by zero.
  Wide conditional(bool counts) {
    const Wide condition = binary(1, counts);
    if (!take("?")) return condition;
    const Wide first = conditional(counts && condition != 0);
    expect(":");
    const Wide second = conditional(counts && condition == 0);
    return condition != 0 ? first : second;
  }

  Wide binary(int least_precedence, bool counts) {
    for (Wide left = operand(counts);;) {
      if (left < INT64_MIN || left > INT64_MAX) throw LaunchError("it is too large");
      text_ = trimmed(text_);
      const auto* next = std::ranges::find_if(
          kOperators, [&](const Operator& each) { return text_.starts_with(each.sign); });
      if (next == kOperators.end() || next->precedence < least_precedence) return left;
      take(next->sign);
      const bool decided = (next->sign == "&&" && left == 0) || (next->sign == "||" && left != 0);
      const Wide right = binary(next->precedence + 1, counts && !decided);
      left = counts ? next->apply(left, right) : 0;
    }
  }

  Wide operand(bool counts) {
    if (--steps_left_ < 0) throw LaunchError("it is too long, or a name stands for itself");
    if (take("-")) return -operand(counts);
    if (take("+")) return operand(counts);
    if (take("!")) return operand(counts) == 0 ? 1 : 0;
    if (take("~")) return ~operand(counts);
    if (take("(")) {
      const Wide value = conditional(counts);
      expect(")");
      return value;
    }
    const auto* end =
        std::ranges::find_if(text_, [](char c) { return !is_letter(c) && !is_digit(c) && c != '_'; });
    const std::string_view word(text_.begin(), end);
    text_.remove_prefix(word.size());
    if (word.empty()) throw LaunchError("a number or a name is missing");
    if (is_digit(word[0])) return number(word);
    if ((word == "min" || word == "max") && take("(")) {
      const Wide first = conditional(counts);
      expect(",");
      const Wide second = conditional(counts);
      expect(")");
      return word == "min" ? std::min(first, second) : std::max(first, second);
    }
    const auto symbol = symbols_.find(word);
    if (symbol == symbols_.end())
      throw LaunchError(fmt::format("{} is neither a macro nor a scalar argument", word));
    return Evaluator(symbol->second, symbols_, steps_left_).whole();
  }

  static Wide number(std::string_view word) {
    std::string_view digits = word.substr(0, word.find_last_not_of("uUlL") + 1);
    const int base = take_prefix(digits, "0x") || take_prefix(digits, "0X") ? 16 : 10;
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base);
    if (error != std::errc() || end != digits.end())
      throw LaunchError(fmt::format("{} is not a whole number of up to 63 bits", word));
    return value;
  }

  std::string_view text_;
  const Symbols& symbols_;
  int& steps_left_;  // which also bounds the depth
};

}  // namespace

std::int64_t evaluate_integer(std::string_view expression, const Symbols& symbols) {
  int steps_left = 1000;
  return static_cast<std::int64_t>(Evaluator(expression, symbols, steps_left).whole());
}

Symbols macros_in_options(std::string_view options) {
  Symbols macros;
  for (const std::string& definition : option_values(options, {"-D"})) {
    const std::size_t equals = definition.find('=');
    macros[definition.substr(0, equals)] = equals == std::string::npos ? "1" : definition.substr(equals + 1);
  }
  return macros;
}

}  // namespace clscope
