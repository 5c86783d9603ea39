// Integer expressions as C has them, over macros and scalar arguments: N/WPT, (N+TS-1)/TS*TS, TS*TS<=256.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace clscope {

// What each name stands for, which is an expression itself.
using Symbols = std::map<std::string, std::string, std::less<>>;

// It has C's operators from ?: to the unary ones, and min(a, b) and max(a, b). Throws LaunchError for what
// does not parse, an unknown name, a division by zero or an overflow.
std::int64_t evaluate_integer(std::string_view expression, const Symbols& symbols);

// The macros that -D options define.
Symbols macros_in_options(std::string_view options);

}  // namespace clscope
