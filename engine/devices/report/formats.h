// The reader of each report format, and what readers and writers share.
#pragma once

#include <optional>
#include <string_view>

#include "engine/devices/report/report.h"

namespace clscope {

struct PropertySpec;

inline constexpr std::string_view kReportFormat = "clscope-devices";
inline constexpr std::string_view kMarkdownTitle = "# clscope device report, version ";
inline constexpr unsigned kReportVersion = 1;

// Each gives nothing for a text of another format, and throws Error for a broken one of its own.
std::optional<DeviceReport> read_json_report(std::string_view text);
std::optional<DeviceReport> read_markdown_report(std::string_view text);
std::optional<DeviceReport> read_clinfo_raw(std::string_view text);
std::optional<DeviceReport> read_clinfo_plain(std::string_view text);
std::optional<DeviceReport> read_clinfo_amd(std::string_view text);
std::optional<DeviceReport> read_clinfo_list(std::string_view text);

// Throws Error unless this clscope can read that version.
void check_report_version(std::string_view version);

// The report as others may see it.
DeviceReport as_shared(DeviceReport report, Identifiers identifiers);

// A value as clinfo prints it, which may be its note of a failed query.
Property clinfo_property(std::string_view name, std::string_view value);

// A value of clinfo's plain output, such as "980MHz", as its raw output has it.
std::string raw_spelling_of_plain(const PropertySpec& spec, std::string_view value);

// A figure from the text of its fields; throws Error where one is not a number.
std::optional<Figure> figure_from(std::string_view key, std::string_view bytes, std::string_view median,
                                  std::string_view low, std::string_view high);

// Collects the lines of clinfo's raw or plain output, which first describes every platform, then names each
// one again ahead of its devices.
class ClinfoListing {
 public:
  using Properties = std::vector<Property>;
  static constexpr std::size_t kMostEntries = 4096;

  void add(Property property);
  void add_device(Properties device, Properties platform);
  // The platform that was named last is the one whose devices follow.
  void begin_devices();
  // Of the open device or platform, for a value that goes on over several lines; null if it has none.
  Property* find(std::string_view name);
  DeviceReport finish();

 private:
  std::vector<Properties> platforms_;  // described, and not yet begun
  Properties platform_;
  std::vector<std::pair<Properties, Properties>> devices_;  // each with its platform
  Properties* open_ = nullptr;
};

}  // namespace clscope
