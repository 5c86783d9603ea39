// What a build tells of a user's program and its device: enough to make a form and to check a launch.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/cache/program_cache.h"
#include "engine/launch/expression.h"
#include "engine/launch/image_format.h"
#include "engine/opencl/driver_output.h"

namespace clscope {

enum class ParameterKind : std::uint8_t {
  Value,
  Buffer,
  Local,
  Image,
  Sampler,
  Unsupported,
  Untold,  // as of most binaries: the argument's text says what it is
};

struct Parameter {
  std::string name;           // "arg0" and so on where the driver tells none
  std::string declared_type;  // "global const real*"
  ParameterKind kind = ParameterKind::Unsupported;
  std::optional<ClType> type;  // typedefs resolved; nothing for void and for what has no known size
  bool writable = false;
  bool constant = false;  // in the constant address space
  ImageType image_type = ImageType::Flat;
  std::vector<PixelKind> pixels;  // how this kernel reads or writes the image, as far as the source shows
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
  bool has_images = false;
  std::uint64_t printf_bytes = 0;
  bool prints_whole_buffers = false;  // the driver writes its printf buffer out in one piece, as text
};

struct ProgramOutline {
  std::vector<KernelOutline> kernels;
  DeviceLimits limits;
  PrintfRoute printf_route = PrintfRoute::StandardOutput;
  std::string build_log;
  ProgramCounts counts;                 // of the user's program
  Symbols macros;                       // of the options and the source
  bool sees_groups = true;              // false where no work-group size can change what the program does
  bool rounds_printed_doubles = false;  // it may print a double, and this driver prints it as a float

  // An empty name means the only kernel. Throws an Error that lists the kernels.
  const KernelOutline& kernel(const std::string& name) const;
};

// PoCL puts this before a name that a built-in function has too, such as `step` or `dot`.
inline constexpr std::string_view kDriverPrefix = "_cl_";

}  // namespace clscope
