// Any bytes as a device report: read or refused, and whatever is read can be shown, saved and read again.
#include <cstdlib>

#include "engine/devices/report/property_sheet.h"
#include "engine/devices/report/report.h"
#include "engine/job/error.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  using namespace clscope;
  looks_like_report({bytes, size});
  DeviceReport report;
  try {
    report = parse_report({bytes, size}, "fuzzed");
  } catch (const Error&) {
    return 0;
  }
  if (report.devices.size() > 3) report.devices.resize(3);
  filtered(property_sheet(report.devices), "e", true);
  for (const auto write : {report_json, report_markdown}) {
    if (parse_report(write(report, Identifiers::Keep), "again").devices.size() != report.devices.size())
      std::abort();
  }
  return 0;
}
