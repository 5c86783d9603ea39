#include "engine/workbench/results/finding.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "engine/launch/program_code.h"
#include "engine/text/pieces.h"
#include "engine/text/units.h"

namespace clscope {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

// What follows the place and the severity, in whichever order the driver puts them.
std::string message_of(std::string_view line, const SourceLocation& location) {
  line.remove_prefix(line.find(fmt::format(":{}", location.line)));
  line.remove_prefix(std::min(line.find(": "), line.size()));
  line = trimmed(line.substr(line.empty() ? 0 : 1));
  for (const std::string_view severity : {"fatal error: ", "error: ", "warning: "})
    take_prefix(line, severity);
  return std::string(line);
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
    if (trimmed(line).starts_with('#') && line.find("include") != kNowhere && line.find(name) != kNowhere)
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
    location->file = location->file == program.routine ? "" : header_name_of(location->file);
    findings.push_back({*location, message_of(line, *location), warning < error});
  }
  return findings;
}

}  // namespace clscope
