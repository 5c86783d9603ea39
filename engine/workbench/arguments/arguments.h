// Turns the texts of a launch into the values that the kernel gets, within the device's limits.
#pragma once

#include <vector>

#include "engine/workbench/arguments/array_text.h"
#include "engine/workbench/work_sizes.h"

namespace clscope {

enum class Addressing : std::uint8_t {
  None,
  ClampToEdge,
  Clamp,
  Repeat,
  MirroredRepeat
};  // in OpenCL's order

struct SamplerChoice {
  Addressing addressing = Addressing::ClampToEdge;
  bool linear = false;
  bool normalized = false;
};

struct LocalRequest {
  std::uint64_t bytes = 0;
  bool for_each_item = false;  // of the work-group
  std::uint64_t bytes_for(const Extent& group) const {
    return for_each_item ? volume({bytes, volume(group)}) : bytes;
  }
};

// The parameter's kind says which of the values counts.
struct Argument {
  Parameter parameter;
  DataArray data;  // of a value, a buffer or an image; no bytes for a null pointer
  LocalRequest local;
  SamplerChoice sampler;
};

// Throws an error that names the argument: LaunchError where its text is missing or does not parse.
std::vector<Argument> make_arguments(const Launch& launch, const KernelOutline& kernel,
                                     const DeviceLimits& limits, ArraySources& sources);

// The kernel's own local variables and its local arguments together.
std::uint64_t local_bytes_needed(const KernelOutline& kernel, const std::vector<Argument>& arguments,
                                 const Extent& group);

}  // namespace clscope
