#include "engine/workbench/results/finding.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <tuple>
#include <utility>

#include "engine/text/units.h"
#include "engine/workbench/text_pieces.h"

namespace clscope {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

// What follows the place and the severity, in whichever order the driver puts them.
std::string message_of(std::string_view line, const SourceLocation& location) {
  line.remove_prefix(line.find(fmt::format(":{}", location.line)));
  line.remove_prefix(std::min(line.find(": "), line.size()));
  line = without_ends(line.substr(line.empty() ? 0 : 1));
  for (const std::string_view severity : {"fatal error: ", "error: ", "warning: "})
    take_prefix(line, severity);
  return std::string(line);
}

// "At line 5 (column 16) of input.cl:"
std::optional<SourceLocation> oclgrind_location(std::string_view line) {
  if (!take_prefix(line, "At line ")) return std::nullopt;
  const std::vector<std::string_view> words = split_at(line, " ()");
  const std::size_t of = line.find(" of ");
  if (of == kNowhere) return std::nullopt;
  const std::string_view file = without_ends(line.substr(of + 4), ":");
  const bool has_column = words.size() > 3 && words[2] == "column";
  return SourceLocation{file == "input.cl" ? "" : std::string(file),
                        static_cast<int>(whole_number(words[0]).value_or(0)),
                        static_cast<int>(has_column ? whole_number(words[3]).value_or(0) : 0)};
}

struct Report {
  std::string_view heading;
  std::vector<std::string> culprits;
  std::vector<SourceLocation> locations;
  std::string_view detail;
};

// A report is a heading and the indented lines under it.
std::vector<Report> oclgrind_reports(std::string_view errors) {
  std::vector<Report> reports;
  std::string_view heading;
  for (const std::string_view whole_line : split_at(errors, "\n")) {
    const std::string_view line = without_ends(whole_line);
    if (!whole_line.starts_with('\t')) {
      if (!line.empty()) heading = line;
      continue;
    }
    if (!heading.empty()) reports.push_back({std::exchange(heading, {})});
    if (reports.empty()) continue;
    Report& report = reports.back();
    if (const auto location = oclgrind_location(line)) report.locations.push_back(*location);
    if (line.starts_with("Only ") || line.starts_with("Unsupported") || line.starts_with("Undefined"))
      report.detail = line;
    if (const std::size_t at = line.find(" Global("); at != kNowhere) {
      report.culprits.emplace_back(line.substr(at + 7, line.find(')', at) - at - 6));
    }
  }
  return reports;
}

// Oclgrind keeps a buffer's number in an address's upper bits and the offset in the rest.
std::string described(const Report& report) {
  constexpr std::uint64_t kOffsetMask = (std::uint64_t{1} << 32) - 1;
  const std::size_t address = report.heading.find(" address 0x");
  std::string text(report.heading.substr(0, address));
  if (address != kNowhere) {
    const std::uint64_t offset =
        whole_number(report.heading.substr(address + 11), 16).value_or(0) & kOffsetMask;
    text += fmt::format(", byte offset {}", static_cast<std::int32_t>(offset));
  }
  if (report.culprits.size() == 1) text += ", by work-item " + report.culprits[0];
  if (report.culprits.size() > 1)
    text += ", between work-items " + report.culprits[1] + " and " + report.culprits[0];
  if (!report.detail.empty()) text.append(": ").append(report.detail);
  return text;
}

}  // namespace

std::string Finding::text(std::string_view own_name) const {
  std::string place(location.file.empty() ? own_name : location.file);
  if (location.line > 0) place += fmt::format(":{}", location.line);
  if (location.column > 0) place += fmt::format(":{}", location.column);
  return fmt::format("{}: {}: {}{}", place, warning ? "warning" : "error", message,
                     count > 1 ? " (" + format_count(count, "time") + ")" : "");
}

std::string with_own_name(std::string_view log, std::string_view own_name) {
  std::string renamed;
  for (std::string_view line : split_at(log, "\n")) {
    if (const auto location = find_source_location(line); location && location->file.empty()) {
      const std::size_t end = line.find(fmt::format(":{}", location->line));
      const std::size_t lead = line.substr(0, end).find(line.starts_with("In file") ? "from " : ": ");
      renamed.append(line.substr(0, lead == kNowhere ? 0 : line.find(' ', lead) + 1)).append(own_name);
      line.remove_prefix(end);
    }
    renamed.append(line).append("\n");
  }
  renamed.pop_back();
  return renamed;
}

int include_line(std::string_view source, const std::string& file) {
  const std::string name = std::filesystem::path(file).filename();
  int number = 0;
  for (const std::string_view line : split_at(source, "\n")) {
    ++number;
    if (without_ends(line).starts_with('#') && line.find("include") != kNowhere &&
        line.find(name) != kNowhere)
      return number;
  }
  return 0;
}

std::vector<Finding> findings_in_build_log(std::string_view log, const ProgramSource& program) {
  std::vector<Finding> findings;
  for (const std::string_view line : split_at(log, "\n")) {
    const std::size_t error = line.find("error: ");
    const std::size_t warning = line.find("warning: ");
    auto location = find_source_location(line);
    if (!location || (error == kNowhere && warning == kNowhere)) continue;
    if (location->file == program.routine) location->file.clear();
    const Finding finding{*location, message_of(line, *location), warning < error};
    findings.push_back(finding);
    if (const int including = location->file.empty() ? 0 : include_line(program.source, location->file)) {
      const std::string name = std::filesystem::path(location->file).filename();
      findings.push_back({{"", including},
                          fmt::format("{}:{}: {}", name, location->line, finding.message),
                          finding.warning});
    }
  }
  return findings;
}

std::vector<Finding> findings_of_oclgrind(std::string_view errors) {
  std::vector<Finding> findings;
  std::map<std::tuple<std::string, int, std::string_view>, std::size_t> known;
  for (Report& report : oclgrind_reports(errors)) {
    if (report.locations.empty()) report.locations.emplace_back();
    const SourceLocation& first = report.locations.front();
    if (report.locations.back().line == first.line) report.locations.resize(1);
    for (const SourceLocation& location : report.locations) {
      const std::string_view kind = report.heading.substr(0, report.heading.find_first_of("0123456789"));
      const auto [entry, is_new] = known.try_emplace({location.file, location.line, kind}, findings.size());
      if (is_new) {
        findings.push_back({location, described(report)});
      } else {
        ++findings[entry->second].count;
      }
    }
  }
  std::ranges::stable_sort(findings, {}, [](const Finding& finding) { return finding.location.line; });
  return findings;
}

}  // namespace clscope
