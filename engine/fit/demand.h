// The sizes that launches ask of a device, from a recording or from a whole capture, and their check.
#pragma once

#include <map>
#include <set>

#include "engine/capture/capture.h"
#include "engine/fit/verdict.h"
#include "engine/launch/recording.h"

namespace clscope::fit {

// The most that any launch of one kernel asks.
struct KernelDemand {
  std::set<Extent> groups;
  bool has_uneven_groups = false;
  std::map<std::size_t, std::uint64_t> buffer_bytes;  // by the argument's position
  std::uint64_t local_bytes = 0;                      // of one launch's arguments together
};

struct ImageDemand {
  ImageType type = ImageType::Flat;
  std::string format;
  std::array<std::uint64_t, 3> size{};  // an array's layers are its last dimension
  auto operator<=>(const ImageDemand&) const = default;
};

struct Demand {
  std::map<std::pair<std::size_t, std::string>, KernelDemand> kernels;  // by program and name
  std::set<ImageDemand> images;
  std::uint64_t largest_buffer = 0;
  std::uint64_t peak_bytes = 0;  // of the buffers and images that exist at one time
  bool uses_svm = false;
};

Demand demand_of(const Recording& recording);
// `programs` gives the place among the programs of each build that has one.
Demand demand_of(const capture::Capture& capture, const std::map<capture::Index, std::size_t>& programs);

// `outline` is null where the kernel's source is not known.
void check_kernel(const std::string& name, const KernelDemand& demand, const KernelOutline* outline,
                  Verdict& verdict);
void check_memory(const Demand& demand, Verdict& verdict);

}  // namespace clscope::fit
