// The reports that the user has imported, kept from one start to the next: a JSON report each, under its own
// name in a folder that is named after where it came from.
#pragma once

#include "engine/devices/report/report.h"

namespace clscope {

// The same file always gives the same key.
std::string shelf_key(const std::filesystem::path& file);

// Replaces what that key holds; no device removes it. Throws Error.
void shelve(const std::string& key, const std::vector<ReportedDevice>& devices);

struct ShelvedReport {
  std::string key;
  DeviceReport report;
};

// The oldest first. One that cannot be read, such as a newer clscope's, is passed over and left alone.
std::vector<ShelvedReport> shelved_reports();

}  // namespace clscope
