// The properties of one device, or of several side by side, grouped and in human units.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/devices/report/report.h"

namespace clscope {

struct SheetCell {
  std::string
      text;  // "no" where a list lacks the entry, and "not reported" where the device lacks the property
  std::string raw;  // as the driver gave it
  bool failed = false;
};

// A group, a property in a group, or an entry of a property that is a list.
struct SheetRow {
  std::string label;
  std::string name;  // "CL_DEVICE_NAME"
  std::string meaning;
  std::vector<SheetCell> cells;  // one for each device; none in a group's row
  bool differs = false;
  std::vector<SheetRow> children;
};

// A row for each group.
std::vector<SheetRow> property_sheet(std::span<const ReportedDevice> devices);

// Keeps the rows that hold every word of `search`, with what lies above and below them. "subgroup" finds
// "sub-group", and "fp16" all that is about halves.
std::vector<SheetRow> filtered(const std::vector<SheetRow>& rows, std::string_view search,
                               bool differences_only);

// That table of the devices side by side, for a ticket.
std::string comparison_markdown(std::vector<ReportedDevice> devices, std::string_view search,
                                bool differences_only, Identifiers identifiers = Identifiers::Omit);

// "79.2 GiB" for "85017493504".
std::string human_value(const Property& property);

// The names, with a position or a report added to those that are the same.
std::vector<std::string> device_titles(std::span<const ReportedDevice> devices);

// What sets a device apart from a plain one of this machine: "imported from x.json"; often empty.
std::string device_remark(const DeviceInfo& device);

}  // namespace clscope
