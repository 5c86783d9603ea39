// What a build tells of a user's program and its device: enough to make a form and to check a launch.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/cache/program_cache.h"
#include "engine/launch/cl_type.h"
#include "engine/opencl/driver_output.h"

namespace clscope {

enum class ParameterKind : std::uint8_t { Value, Buffer, Local, Image, Sampler, Unsupported };

struct Parameter {
  std::string name;
  std::string declared_type;  // "global const real*"
  ParameterKind kind = ParameterKind::Unsupported;
  std::optional<ClType> type;  // typedefs resolved; nothing for void and for what has no known size
  bool writable = false;
  bool constant = false;  // in the constant address space
};

struct KernelOutline {
  std::string name;
  std::vector<Parameter> parameters;
  std::uint64_t largest_group = 0;
  std::array<std::uint64_t, 3> required_group{};  // zeros without reqd_work_group_size
  std::uint64_t local_bytes = 0;                  // of its own local variables
};

struct DeviceLimits {
  std::array<std::uint64_t, 3> group_sizes{};
  std::uint64_t largest_index = 0;
  std::uint64_t buffer_bytes = 0;
  std::uint64_t global_bytes = 0;
  std::uint64_t constant_bytes = 0;
  std::uint64_t local_bytes = 0;
  std::uint64_t image_width = 0;  // 0 without images
  std::uint64_t image_height = 0;
  std::uint64_t printf_bytes = 0;
};

struct ProgramOutline {
  std::vector<KernelOutline> kernels;
  DeviceLimits limits;
  PrintfRoute printf_route = PrintfRoute::StandardOutput;
  std::string build_log;
  ProgramCounts counts;  // of the user's program

  // An empty name means the only kernel. Throws an Error that lists the kernels.
  const KernelOutline& kernel(const std::string& name) const;
};

}  // namespace clscope
