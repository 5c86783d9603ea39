#include <fmt/format.h>

#include <cctype>
#include <utility>

#include "engine/devices/device_description.h"
#include "engine/devices/drivers/graphics_cards.h"
#include "engine/devices/properties/spelling.h"
#include "engine/devices/report/formats.h"
#include "engine/devices/report/property_sheet.h"
#include "engine/job/error.h"
#include "engine/text/ascii.h"
#include "engine/text/units.h"

namespace clscope {
namespace {

constexpr std::string_view kFailed = "**failed:** ";
constexpr std::string_view kMinor = "Note: ";
constexpr std::string_view kPropertyHeader = "| Property | Value |";
constexpr std::string_view kFigureHeader = "| Measurement | Buffer in bytes | Median | Low | High | Unit |";
constexpr std::string_view kProblemHeader = "| Problem | Message | Fix |";

// An underscore between letters or digits is no markup, and stays readable.
std::string escaped(std::string_view text) {
  const auto in_word = [&](std::size_t i) {
    return i < text.size() && std::isalnum(static_cast<unsigned char>(text[i])) != 0;
  };
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool markup = text[i] == '_'
                            ? !(in_word(i - 1) && in_word(i + 1))
                            : std::string_view("\\|`*<[&~$@").find(text[i]) != std::string_view::npos;
    if (markup) result += '\\';
    result += text[i];
  }
  return result;
}

std::string table_head(std::string_view header) {
  std::string rule = "|";
  for (std::size_t i = 0; i < spelling::pieces(header, "|").size(); ++i) rule += "---|";
  return fmt::format("\n{}\n{}\n", header, rule);
}

std::string summary_row(const DeviceInfo& device) {
  return fmt::format(
      "| {} | {} | {} | {} | {} | {} |\n", escaped(device.name), type_name(device.type),
      escaped(device.platform), escaped(device.text("CL_DRIVER_VERSION")),
      device.memory_bytes ? format_bytes(*device.memory_bytes) : "unknown",
      device.estimated_gflops ? quantity_text(Quantity::Fp32, *device.estimated_gflops) : "unknown");
}

std::string device_section(const ReportedDevice& device) {
  std::string text = fmt::format("\n## {}\n\n<details><summary>All properties</summary>\n{}",
                                 escaped(device.info.name), table_head(kPropertyHeader));
  for (const Property& property : device.info.properties) {
    text += fmt::format("| {} | {}{} |\n", escaped(property.name), property.failed ? kFailed : "",
                        escaped(property.value));
  }
  text += "\n</details>\n";
  if (!device.measurements.empty()) text += table_head(kFigureHeader);
  for (const Figure& figure : device.measurements) {
    text += fmt::format("| {} | {} | {:.5g} | {:.5g} | {:.5g} | {} |\n", names_of(figure.quantity).key,
                        figure.bytes == 0 ? "" : std::to_string(figure.bytes), figure.median, figure.low,
                        figure.high, names_of(figure.quantity).unit);
  }
  return text;
}

void add_sheet_rows(const std::vector<SheetRow>& rows, std::size_t devices, std::string_view indent,
                    std::string& text) {
  for (const SheetRow& row : rows) {
    const bool is_group = row.cells.empty();
    text += fmt::format("| {0}{1}{2}{1} |", is_group ? "" : indent, is_group ? "**" : "", escaped(row.label));
    for (std::size_t i = 0; i < devices; ++i)
      text += fmt::format(" {} |", is_group ? "" : escaped(row.cells[i].text));
    text += fmt::format(" {} |\n", escaped(row.name));
    add_sheet_rows(row.children, devices, is_group ? "" : "&emsp;", text);
  }
}

std::vector<std::string> cells_of(std::string_view row) {
  std::vector<std::string> cells;
  std::string cell;
  for (std::size_t i = 1; i < row.size(); ++i) {
    if (row[i] == '|') {
      cells.push_back(spelling::cleaned(std::exchange(cell, {})));
    } else {
      cell += row[i] == '\\' && i + 1 < row.size() ? row[++i] : row[i];
    }
  }
  return cells;
}

void read_row(std::string_view header, std::string_view row, DeviceReport& report) {
  std::vector<std::string> cells = cells_of(row);
  if (cells.size() != spelling::pieces(header, "|").size()) {
    throw Error(fmt::format("the row \"{}\" is cut short or has too many cells",
                            spelling::cleaned(row.substr(0, 60))));
  }
  if (header == kProblemHeader) {
    const bool minor = cells[1].starts_with(kMinor);
    report.problems.push_back({cells[0], cells[1].substr(minor ? kMinor.size() : 0), cells[2], minor});
  } else if (header == kPropertyHeader) {
    const std::string_view mark = trimmed(kFailed);
    const bool failed = row.find(kFailed) != std::string_view::npos && cells[1].starts_with(mark);
    report.devices.back().info.properties.push_back(
        {cells[0], failed ? spelling::cleaned(cells[1].substr(mark.size())) : cells[1], failed});
  } else if (const auto figure = figure_from(cells[0], cells[1], cells[2], cells[3], cells[4]);
             figure && !report.devices.empty()) {
    report.devices.back().measurements.push_back(*figure);
  }
}

}  // namespace

std::string report_markdown(const DeviceReport& whole, Identifiers identifiers) {
  const DeviceReport report = as_shared(whole, identifiers);
  std::string text = fmt::format("{}{}\n\nMade by clscope {} on {}.\n", kMarkdownTitle, kReportVersion,
                                 CLSCOPE_VERSION, escaped(system_description()));
  text += report.devices.empty()
              ? "\nNo device was found.\n"
              : table_head("| Device | Type | Platform | Driver | Memory | Estimated peak |");
  for (const ReportedDevice& device : report.devices) text += summary_row(device.info);
  if (!report.problems.empty()) text += table_head(kProblemHeader);
  for (const Problem& problem : report.problems) {
    text += fmt::format("| {} | {}{} | {} |\n", escaped(problem.driver), problem.minor ? kMinor : "",
                        escaped(problem.message), escaped(problem.fix));
  }
  for (const ReportedDevice& device : report.devices) text += device_section(device);
  return text;
}

std::string comparison_markdown(std::vector<ReportedDevice> devices, std::string_view search,
                                bool differences_only, Identifiers identifiers) {
  devices = as_shared({std::move(devices)}, identifiers).devices;
  std::string text = "| Property |";
  std::string rule = "|---|---|";
  for (const std::string& title : device_titles(devices)) {
    text += fmt::format(" {} |", escaped(title));
    rule += "---|";
  }
  text += " OpenCL name |\n" + rule + "\n";
  add_sheet_rows(filtered(property_sheet(devices), search, differences_only), devices.size(), "", text);
  return text;
}

std::optional<DeviceReport> read_markdown_report(std::string_view text) {
  std::optional<DeviceReport> report;
  std::string_view header;
  for (const std::string_view line : spelling::pieces(text, "\n")) {
    if (line.starts_with(kMarkdownTitle)) {
      check_report_version(line.substr(kMarkdownTitle.size()));
      if (!report) report.emplace();
    }
    if (!report) continue;
    if (line == kPropertyHeader || line == kFigureHeader || line == kProblemHeader) {
      header = line;
      if (line == kPropertyHeader) report->devices.emplace_back();
    } else if (!line.starts_with('|')) {
      if (header != kPropertyHeader || line == "</details>") header = {};
    } else if (!header.empty() && !line.starts_with("|---")) {
      read_row(header, line, *report);
    }
  }
  if (!report) return std::nullopt;
  if (header == kPropertyHeader) throw Error("it is cut short within a device's properties");
  for (ReportedDevice& device : report->devices) {
    if (device.info.properties.empty()) throw Error("a device has no properties");
    device.info = describe_device(std::move(device.info.properties));
  }
  return report;
}

}  // namespace clscope
