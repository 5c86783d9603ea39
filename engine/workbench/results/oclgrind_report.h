// Reads what Oclgrind wrote to standard error, and says it in the launch's own names.
#pragma once

#include "engine/workbench/results/finding.h"

namespace clscope {

// A pointer argument, where the simulator placed it.
struct SimulatedArray {
  std::string name;
  std::uint64_t address = 0;
  std::uint64_t element_bytes = 1;
  std::uint64_t elements = 0;
};

struct SimulatedLaunch {
  std::size_t dimensions = 3;
  std::vector<SimulatedArray> global_arrays;
  std::vector<SimulatedArray> local_arrays;
};

// Oclgrind keeps a buffer's number, from 1, in an address's upper bits and the offset in the rest.
constexpr std::uint64_t kSimulatedBufferSpan = std::uint64_t{1} << 48;

// Reports of one kind on one line count as one, which is that of the lowest work-item.
std::vector<Finding> findings_of_oclgrind(std::string_view errors, const SimulatedLaunch& launch = {});

// Whether it reached its limit of reports, and kept the later ones to itself.
bool oclgrind_gave_up(std::string_view errors);

}  // namespace clscope
