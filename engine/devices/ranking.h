// The orders in which devices can be listed.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/devices/device_info.h"

namespace clscope {

enum class RankMode : std::uint8_t { Flops, Memory, Compute, None };

// From "flops", "memory", "compute" or "none".
std::optional<RankMode> parse_rank_mode(std::string_view name);

// A strict weak order: descending on the mode's keys in turn, with what is unknown last.
bool ranks_before(const DeviceInfo& first, const DeviceInfo& second, RankMode mode);

// Indices into `list.devices`. Devices that tie keep the order in which they were found.
std::vector<std::size_t> ranked_order(const DeviceList& list, RankMode mode);

// A list of these devices, which are given in the order in which they were found.
DeviceList rank_devices(std::vector<DeviceInfo> found);

}  // namespace clscope
