// Saved lists of devices: clscope's JSON and Markdown, and what clinfo prints, AMD's own included.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "engine/devices/device_info.h"
#include "engine/devices/fit.h"
#include "engine/devices/measure/figure.h"

namespace clscope {

struct ReportedDevice {
  DeviceInfo info;
  Measurements measurements;
  std::size_t position = 0;  // in this machine's ranking, from 1; 0 for an imported device
  std::optional<Fit> fit;    // where it was held against a launch or a capture
};

struct DeviceReport {
  std::vector<ReportedDevice> devices;
  std::vector<Problem> problems;
};

// Whether UUIDs, serial numbers and paths in home folders, which single out one machine, are written.
enum class Identifiers : bool { Omit, Keep };

std::string report_json(const DeviceReport& report, Identifiers identifiers = Identifiers::Omit);
std::string report_markdown(const DeviceReport& report, Identifiers identifiers = Identifiers::Omit);

// Markdown where the name ends in .md, otherwise JSON. The file is replaced whole or not at all.
void save_report(const std::filesystem::path& file, const DeviceReport& report,
                 Identifiers identifiers = Identifiers::Omit);

// Takes any of the formats, also as a paste leaves it, and marks the devices as imported from `name`.
// Throws an Error that names the file and the cause.
DeviceReport parse_report(std::string_view bytes, const std::string& name);
DeviceReport load_report(const std::filesystem::path& file);

// Whether a file that starts like this is a report.
bool looks_like_report(std::string_view head);

// This machine's devices in the order in which they were found, with what was last measured on them.
DeviceReport report_of(const DeviceList& list);

}  // namespace clscope
