// What is to be recorded, and of which program.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/capture/format/layout.h"

namespace clscope::capture {

struct CaptureOptions {
  std::vector<std::string> command;
  std::filesystem::path output;
  std::vector<std::string> snapshots;  // each "first", "none", "all" or "NAME[:K]"; none means "first"
  std::uint64_t snapshot_budget = std::uint64_t{256} << 20;  // before compression; at most half of max_size
  std::uint64_t max_size = std::uint64_t{1} << 30;           // likewise
  Time from = 0, until = kNever;
  bool device_times = true;
  bool caches_builds = false, replaces_kernels = false;
};

// "NAME" or "NAME:K", with K from 1; `nth` is 0 without it. Throws Error.
struct KernelChoice {
  std::string name;
  std::uint64_t nth = 0;
};
KernelChoice parse_kernel_choice(std::string_view text);

// The header of a new capture, but for its identity and its clock. Throws Error for an option that is wrong.
FileHeader header_for(const CaptureOptions& options);

}  // namespace clscope::capture
