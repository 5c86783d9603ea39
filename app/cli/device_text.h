// Devices, their properties and their measurements as text for people.
#pragma once

#include <span>
#include <string>

#include "engine/devices/report/report.h"

namespace clscope::cli {

std::string device_table_text(std::span<const ReportedDevice> devices);
// Each device's yes, no or unknown, with its reasons below it.
std::string fit_text(std::span<const ReportedDevice> devices);
std::string property_text(std::span<const ReportedDevice> devices, bool differences_only);
std::string measurement_text(const ReportedDevice& device);

}  // namespace clscope::cli
