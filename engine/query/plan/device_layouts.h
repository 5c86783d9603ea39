// The kernels' own constants and structures, for the host.
#pragma once

#include <cstdint>

namespace clscope::query::device {

using ushort = std::uint16_t;
using uint = std::uint32_t;
using ulong = std::uint64_t;
static_assert(sizeof(long) == sizeof(std::int64_t));

#include "kernels/layouts.cl"

}  // namespace clscope::query::device
