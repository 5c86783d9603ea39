// Asking a driver for the table's properties, trusting nothing about its answers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "engine/devices/device_info.h"

namespace clscope {

// clGetDeviceInfo or clGetPlatformInfo, bound to its object.
using InfoFunction =
    std::function<int(std::uint32_t code, std::size_t size, void* value, std::size_t* needed)>;

std::vector<Property> query_platform_properties(const InfoFunction& info);
std::vector<Property> query_device_properties(const InfoFunction& info);

}  // namespace clscope
