// Suggests the name that a mistyped one was meant to be.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace clscope::query {

// "; did you mean fare?" for the closest of `names`; empty if none is close.
std::string suggestion(std::string_view typed, std::span<const std::string> names);

}  // namespace clscope::query
