// Reads a file that someone else may have named: never without end, and never waiting for ever.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace clscope {

// Throws an Error that names the file where it has more than `most_bytes`, "the limit for <what>", or is a
// device, or a pipe that stays silent for 5 s or open for 30 s.
std::string read_limited(const std::filesystem::path& file, std::uint64_t most_bytes, std::string_view what);

}  // namespace clscope
