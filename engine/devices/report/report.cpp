#include "engine/devices/report/report.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "engine/devices/properties/spelling.h"
#include "engine/devices/report/formats.h"
#include "engine/devices/report/pasted_text.h"
#include "engine/job/error.h"
#include "engine/system/files/file_replacement.h"
#include "engine/system/files/mapped_file.h"
#include "engine/text/ascii.h"
#include "engine/text/encoding.h"

namespace clscope {
namespace {

constexpr std::size_t kLargestReport = 16U << 20U;

}  // namespace

void check_report_version(std::string_view version) {
  const auto number = spelling::whole_number(version);
  if (!number || *number == 0)
    throw Error(fmt::format("\"{}\" is not a report's version", spelling::cleaned(version)));
  if (*number > kReportVersion) {
    throw Error(fmt::format("it has version {}, from a newer clscope; this one reads version {}", *number,
                            kReportVersion));
  }
}

std::optional<Figure> figure_from(std::string_view key, std::string_view bytes, std::string_view median,
                                  std::string_view low, std::string_view high) {
  const std::optional<Quantity> quantity = parse_quantity(key);
  if (!quantity) return std::nullopt;
  const auto number = [&](std::string_view text) {
    constexpr double kLargest = 1e15;
    double value = -1;
    const char* end = std::from_chars(text.data(), text.data() + text.size(), value).ptr;
    if (end != text.data() + text.size() || std::isnan(value) || value < 0 || value > kLargest) {
      throw Error(
          fmt::format("\"{}\" in the measurement of {} is not a valid number", spelling::cleaned(text), key));
    }
    return value;
  };
  return Figure{*quantity, bytes.empty() ? 0 : static_cast<std::uint64_t>(number(bytes)), number(median),
                number(low), number(high)};
}

void save_report(const std::filesystem::path& file, const DeviceReport& report, Identifiers identifiers) {
  const bool markdown = file.extension() == ".md" || file.extension() == ".markdown";
  replace_file(file, markdown ? report_markdown(report, identifiers) : report_json(report, identifiers));
}

DeviceReport parse_report(std::string_view bytes, const std::string& name) {
  const std::string shown = spelling::cleaned(name);
  try {
    if (bytes.size() > kLargestReport) throw Error("it is far larger than any report");
    const std::string text = unpasted(decoded(bytes));
    if (trimmed(text).empty()) throw Error("it is empty");
    for (const auto read : {read_markdown_report, read_json_report, read_clinfo_raw, read_clinfo_plain,
                            read_clinfo_amd, read_clinfo_list}) {
      std::optional<DeviceReport> report = read(text);
      if (!report) continue;
      for (std::size_t i = 0; i < report->devices.size(); ++i) {
        report->devices[i].info.imported_from = shown;
        report->devices[i].info.id = fmt::format("{}#{}", shown, i + 1);
      }
      return std::move(*report);
    }
    throw Error("it is neither clscope's JSON or Markdown, nor any output of clinfo");
  } catch (const Error& error) {
    throw Error(fmt::format("{} cannot be read as a device report: {}", shown, error.what()));
  }
}

DeviceReport load_report(const std::filesystem::path& file) {
  return parse_report(read_file(file, kLargestReport), file.filename());
}

bool looks_like_report(std::string_view head) {
  std::string text;
  Converter(encoding_of(head, false), kUtf8).append(text, head, false);
  text = unpasted(text);
  const auto has = [&](std::string_view mark) { return text.find(mark) != std::string_view::npos; };
  return has(kMarkdownTitle) || has(fmt::format("\"{}\"", kReportFormat)) || has("Number of platforms  ") ||
         has("#PLATFORMS  ") || has("CL_DEVICE_NAME  ") || has("  Device Name  ") ||
         has("Number of platforms:") || has("Platform #0: ") ||
         (has("Device Name  ") && has("Max compute units  ")) ||
         (has("\"platforms\"") && has("\"CL_PLATFORM_NAME\""));
}

}  // namespace clscope
