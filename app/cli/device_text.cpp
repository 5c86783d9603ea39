#include "app/cli/device_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/cli/text_table.h"
#include "engine/devices/device_description.h"
#include "engine/devices/report/property_sheet.h"
#include "engine/text/units.h"

namespace clscope::cli {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::string version_text(std::optional<ComputeVersion> version, const char* gap) {
  return version ? version->text() : gap;
}

void add_sheet_rows(const std::vector<SheetRow>& sheet, const std::string& indent, std::size_t devices,
                    Rows& rows) {
  for (const SheetRow& row : sheet) {
    std::vector<std::string> cells{indent + (row.name.empty() ? row.label : row.name)};
    for (const SheetCell& cell : row.cells) cells.push_back(cell.text);
    cells.resize(devices + 1);
    rows.push_back(std::move(cells));
    add_sheet_rows(row.children, indent + "  ", devices, rows);
  }
}

std::string sheet_text(std::span<const ReportedDevice> devices, bool differences_only) {
  std::vector<TextColumn> columns{{"property"}};
  for (const std::string& title : device_titles(devices)) columns.push_back({title});
  Rows rows;
  add_sheet_rows(filtered(property_sheet(devices), "", differences_only), "", devices.size(), rows);
  if (differences_only && rows.empty()) return "These devices differ in no property.\n";
  return text_table(columns, std::move(rows));
}

}  // namespace

std::string device_table_text(std::span<const ReportedDevice> devices) {
  std::vector<TextColumn> columns{{"#", true},     {"device"},          {"type"},         {"platform"},
                                  {"units", true}, {"clock", true},     {"memory", true}, {"opencl", true},
                                  {"cuda", true},  {"est. peak", true}, {"remark"}};
  Rows rows;
  for (const ReportedDevice& reported : devices) {
    const DeviceInfo& device = reported.info;
    rows.push_back({reported.position == 0 ? "-" : std::to_string(reported.position), device.name,
                    std::string(type_name(device.type)), device.platform,
                    device.compute_units ? std::to_string(*device.compute_units) : "?",
                    device.clock_mhz ? fmt::format("{} MHz", *device.clock_mhz) : "?",
                    device.memory_bytes ? format_bytes(*device.memory_bytes) : "?",
                    version_text(opencl_version(device), "?"), version_text(cuda_capability(device), ""),
                    device.estimated_gflops ? quantity_text(Quantity::Fp32, *device.estimated_gflops) : "?",
                    device_remark(device)});
  }
  for (std::ptrdiff_t column = std::ssize(columns) - 1; column >= 0; --column) {
    if (!std::ranges::all_of(rows, [&](const auto& row) { return row[column].empty(); })) continue;
    columns.erase(columns.begin() + column);
    for (std::vector<std::string>& row : rows) row.erase(row.begin() + column);
  }
  return text_table(columns, std::move(rows)) +
         "\nThe peak is an estimate: units × lanes × 2 × clock. --properties shows each sum.\n";
}

std::string fit_text(std::span<const ReportedDevice> devices) {
  const std::vector<std::string> titles = device_titles(devices);
  std::string text;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    const Fit fit = devices[i].fit.value_or(Fit());
    text += fmt::format("{:<7}  {}\n", fit.word(), titles[i]);
    for (const std::string& reason : fit.reasons()) text += fmt::format("{:11}{}\n", "", reason);
  }
  return text;
}

std::string property_text(std::span<const ReportedDevice> devices, bool differences_only) {
  if (differences_only) return sheet_text(devices, true);
  std::string text;
  for (const ReportedDevice& device : devices)
    text += (text.empty() ? "" : "\n") + sheet_text({&device, 1}, false);
  return text;
}

std::string measurement_text(const ReportedDevice& device) {
  Rows rows;
  for (const Figure& figure : device.measurements) {
    std::string estimate;
    if (const std::optional<double> peak = device.info.estimated_gflops;
        peak && figure.quantity == Quantity::Fp32) {
      estimate =
          fmt::format("{} of {}", format_share(figure.median / *peak), quantity_text(Quantity::Fp32, *peak));
    }
    rows.push_back({std::string(names_of(figure.quantity).label),
                    figure.bytes == 0 ? "" : format_bytes(figure.bytes),
                    quantity_text(figure.quantity, figure.median), quantity_text(figure.quantity, figure.low),
                    quantity_text(figure.quantity, figure.high), estimate});
  }
  return device.info.name + "\n\n" +
         text_table({{"measurement"},
                     {"buffer", true},
                     {"median", true},
                     {"10th pct.", true},
                     {"90th pct.", true},
                     {"against the estimate"}},
                    std::move(rows));
}

}  // namespace clscope::cli
