// A size on the command line.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace clscope::cli {

// "512M", "1.5 GiB"; the units are powers of 1,024. Throws a UsageError that names the flag.
std::uint64_t parse_size(const std::string& text, std::string_view flag);

}  // namespace clscope::cli
