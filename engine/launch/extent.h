// Sizes in up to three dimensions, and their text.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/launch/expression.h"

namespace clscope {

// One number for each dimension.
using Extent = std::vector<std::uint64_t>;

// "64,64", "64x64" or "N/4,N"; nothing for an empty text. Throws a LaunchError that names `what`.
Extent parse_extent(std::string_view text, std::string_view what, const Symbols& symbols = {});
std::string extent_text(const Extent& extent, std::string_view separator = ",");
// The product, or the largest uint64 where that overflows.
std::uint64_t volume(const Extent& extent);

}  // namespace clscope
