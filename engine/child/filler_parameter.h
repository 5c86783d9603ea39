// NVIDIA's assembler rejects the argument information of a kernel without parameters, and no other kernel
// of the program would have names without that information. There such a kernel gets a hidden parameter.
#pragma once

#include <string>
#include <string_view>

namespace clscope {

inline constexpr std::string_view kFillerParameter = "clscope_unused";  // an int

// Every line keeps its number.
std::string with_filler_parameters(std::string_view source);

}  // namespace clscope
