// Reads what Oclgrind writes to standard error, and says it in the recording's own names.
#pragma once

#include <array>
#include <map>

#include "engine/launch/recording.h"
#include "engine/workbench/results/finding.h"

namespace clscope {

using ItemIndex = std::array<std::uint64_t, 3>;

// Where a launch stands in for some work-groups of a larger one: its n-th group plays `groups[n]`.
struct PlayedGroups {
  std::vector<ItemIndex> groups;
  ItemIndex offset{};
};

// Reports of one kind on one line count as one, which is that of the lowest work-item. Only those are kept,
// so a fault that is reported a million times hides no other.
class OclgrindReport {
 public:
  // The recording must outlive this.
  OclgrindReport(const Recording& recording, PlayedGroups played)
      : recording_(recording), played_(std::move(played)) {}

  void add(std::string_view text);  // in pieces of any length
  std::vector<Finding> findings();
  // Why the simulator itself gave up; empty if it did not.
  const std::string& fatal_error() const { return fatal_error_; }

 private:
  struct Report {
    std::string heading;
    std::vector<ItemIndex> culprits;  // as z, y, x, the lowest first
    std::vector<SourceLocation> locations;
    std::string detail;
  };
  struct Array {
    std::string name;
    std::uint64_t address = 0;
    std::uint64_t bytes = 0;
    Extent lengths;  // none for a variable that is no array
  };
  struct Known {
    Finding finding;
    std::vector<ItemIndex> culprits;
  };

  void read_line(std::string_view line);
  bool read_mark(std::string_view line);
  void close_report();
  std::string described(const Report& report) const;
  std::string heading_text(std::string_view heading) const;
  const RecordedStep& step() const { return recording_.steps.at(step_); }

  const Recording& recording_;
  PlayedGroups played_;
  std::string unfinished_line_;
  Report report_;
  bool has_body_ = false;
  std::size_t step_ = 0;
  std::map<std::size_t, std::uint64_t> addresses_;  // by buffer
  std::vector<Array> locals_;
  std::map<std::tuple<int, std::string, std::string>, Known> known_;  // by line, file and kind
  std::string fatal_error_;
};

}  // namespace clscope
