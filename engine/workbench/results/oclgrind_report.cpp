#include "engine/workbench/results/oclgrind_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>
#include <utility>

#include "engine/launch/text_pieces.h"
#include "engine/text/units.h"

namespace clscope {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

using WorkItem = std::array<std::uint64_t, 3>;  // z, y, x, so that it sorts as the work-items count

struct Report {
  std::string_view heading;
  std::vector<WorkItem> culprits;  // the lowest first
  std::vector<SourceLocation> locations;
  std::string_view detail;
};

// "At line 5 (column 16) of input.cl:"
std::optional<SourceLocation> location_in(std::string_view line) {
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

// "Entity: Global(5,0,0) Local(1,0,0) Group(1,0,0)"
std::optional<WorkItem> work_item_in(std::string_view line) {
  const std::size_t at = line.find(" Global(");
  if (at == kNowhere) return std::nullopt;
  const std::vector<std::string_view> pieces = split_at(line.substr(at), "(,)");
  if (pieces.size() < 4) return std::nullopt;
  const auto id = [&](std::size_t piece) { return whole_number(pieces[piece]).value_or(0); };
  return WorkItem{id(3), id(2), id(1)};
}

// A report is a heading and the indented lines under it.
std::vector<Report> reports_in(std::string_view errors) {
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
    if (const auto location = location_in(line)) report.locations.push_back(*location);
    if (line.starts_with("Only ") || line.starts_with("Unsupported") || line.starts_with("Undefined"))
      report.detail = line;
    if (const auto item = work_item_in(line))
      report.culprits.insert(std::ranges::upper_bound(report.culprits, *item), *item);
  }
  return reports;
}

// "out[256] (out has 256 elements)"
std::string element_text(const SimulatedArray& array, std::int64_t offset) {
  const auto step = static_cast<std::int64_t>(array.element_bytes);
  const std::int64_t index = (offset - (offset < 0 ? step - 1 : 0)) / step;
  std::string element = fmt::format("{}[{}]", array.name, index);
  if (index >= 0 && std::cmp_less(index, array.elements)) return element;
  return fmt::format("{} ({} has {})", element, array.name, format_count(array.elements, "element"));
}

// "Invalid write of size 4 at global memory address 0x2000000000400"
std::string heading_text(std::string_view heading, const SimulatedLaunch& launch) {
  constexpr std::string_view kAddress = " address 0x";
  const std::size_t end = heading.find(kAddress);
  if (end == kNowhere) return std::string(heading);
  const std::uint64_t address = whole_number(heading.substr(end + kAddress.size()), 16).value_or(0);
  heading = heading.substr(0, end);

  // A negative index borrows from the buffer's number, so the nearest start is the one meant.
  const std::uint64_t start =
      (address + kSimulatedBufferSpan / 2) / kSimulatedBufferSpan * kSimulatedBufferSpan;
  const auto offset = static_cast<std::int64_t>(address - start);
  for (const auto& [space, arrays] :
       {std::pair("global memory", &launch.global_arrays), std::pair("local memory", &launch.local_arrays)}) {
    const auto array = std::ranges::find(*arrays, start, &SimulatedArray::address);
    if (heading.ends_with(space) && array != arrays->end())
      return std::string(heading.substr(0, heading.rfind(space))) + element_text(*array, offset);
  }
  return fmt::format("{}, byte offset {}{}", heading, offset, start == 0 ? " from a null pointer" : "");
}

std::string work_item_text(const WorkItem& item, std::size_t dimensions) {
  if (dimensions == 1) return std::to_string(item[2]);
  return dimensions == 2 ? fmt::format("({},{})", item[2], item[1])
                         : fmt::format("({},{},{})", item[2], item[1], item[0]);
}

std::string described(const Report& report, const SimulatedLaunch& launch) {
  const auto culprit = [&](std::size_t index) {
    return work_item_text(report.culprits[index], launch.dimensions);
  };
  std::string text = heading_text(report.heading, launch);
  if (report.culprits.size() == 1) text += ", by work-item " + culprit(0);
  if (report.culprits.size() > 1) text += ", between work-items " + culprit(0) + " and " + culprit(1);
  if (!report.detail.empty()) text.append(": ").append(report.detail);
  return text;
}

}  // namespace

std::vector<Finding> findings_of_oclgrind(std::string_view errors, const SimulatedLaunch& launch) {
  std::vector<Report> reports = reports_in(errors);
  // Work-groups run on several threads, so the order of the reports changes from run to run.
  std::ranges::stable_sort(reports, {}, &Report::culprits);
  std::vector<Finding> findings;
  std::map<std::tuple<std::string, int, std::string_view>, std::size_t> known;
  for (Report& report : reports) {
    if (report.locations.empty()) report.locations.emplace_back();
    const SourceLocation& first = report.locations.front();
    if (report.locations.back().line == first.line) report.locations.resize(1);
    for (const SourceLocation& location : report.locations) {
      const std::string_view kind = report.heading.substr(0, report.heading.find_first_of("0123456789"));
      const auto [entry, is_new] = known.try_emplace({location.file, location.line, kind}, findings.size());
      if (is_new) {
        findings.push_back({location, described(report, launch)});
      } else {
        ++findings[entry->second].count;
      }
    }
  }
  std::ranges::stable_sort(findings, {}, [](const Finding& finding) { return finding.location.line; });
  return findings;
}

bool oclgrind_gave_up(std::string_view errors) {
  return errors.find("suppressing further errors") != kNowhere;
}

}  // namespace clscope
