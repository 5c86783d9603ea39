// Taking apart the text in which drivers and reports spell their values.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/devices/device_info.h"

namespace clscope::spelling {

// The trimmed, non-empty pieces between any of the separators.
std::vector<std::string_view> pieces(std::string_view text, std::string_view separators = " \t\n");

// Trimmed, on one line and safe to print.
std::string cleaned(std::string_view text);

bool contains_ignoring_case(std::string_view text, std::string_view part);

// The whole text as a decimal or 0x number.
std::optional<std::uint64_t> whole_number(std::string_view text);

// "0x10de", but "0" for zero.
std::string hex(std::uint64_t value);

// "3.0", or "OpenCL 3.0" and whatever follows it.
std::optional<ComputeVersion> version(std::string_view text);

}  // namespace clscope::spelling
