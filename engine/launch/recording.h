// Programs, named buffers and the steps that run on them, as typed values. A launch file, a pipeline and
// a captured launch all become one, and all that can be done to a kernel is done to one.
#pragma once

#include <optional>
#include <variant>

#include "engine/launch/data_array.h"
#include "engine/launch/program_code.h"
#include "engine/launch/work_sizes.h"

namespace clscope {

constexpr double kDefaultTimeLimitSeconds = 30;

// A sub-buffer, or the buffer under an image1d_buffer_t.
struct BufferPart {
  std::size_t parent = 0;  // an earlier buffer, which is neither a part nor an image
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
};

// A buffer or an image. It outlives a step, and any number of arguments may use it.
struct RecordedBuffer {
  std::string name;  // launch_of() takes an empty one from the arguments that use the buffer
  DataArray data;    // before the first step; of a part, Workbench takes the bytes from the parent
  std::optional<BufferPart> part;
};

// A scalar, a vector or a struct.
struct ValueArgument {
  std::string bytes;
};

struct BufferArgument {
  std::optional<std::size_t> buffer;  // its place in Recording::buffers; nothing for a null pointer
};

struct LocalArgument {
  std::uint64_t bytes = 0;
  bool for_each_item = false;       // of the work-group
  std::uint64_t element_bytes = 1;  // only for naming a place in it

  std::uint64_t bytes_for(const Extent& group) const {
    return for_each_item ? volume({bytes, volume(group)}) : bytes;
  }
};

// In OpenCL's order, from CL_ADDRESS_NONE.
enum class Addressing : std::uint8_t { None, ClampToEdge, Clamp, Repeat, MirroredRepeat };

struct SamplerArgument {
  Addressing addressing = Addressing::ClampToEdge;
  bool linear = false;
  bool normalized = false;
};

using Argument = std::variant<ValueArgument, BufferArgument, LocalArgument, SamplerArgument>;

struct RecordedStep {
  std::size_t program = 0;  // its place in Recording::programs
  std::string kernel;
  WorkSizes sizes;
  std::vector<Argument> arguments;  // by position
  std::vector<std::string> names;   // of those, where they are known
};

// What a buffer holds after the last step.
struct ExpectedOutput {
  std::size_t buffer = 0;
  DataArray values;
  std::optional<double> tolerance;  // over the recording's
};

// The launch in a captured program that a recording came from.
struct CaptureOrigin {
  std::string kernel;
  std::string program_digest;  // of the program's source and options as they were captured
  WorkSizes sizes;             // the program's own, which expressions know as global_x, local_y and so on
  std::string device;

  bool operator==(const CaptureOrigin&) const = default;
};

struct Recording {
  std::vector<ProgramCode> programs;
  std::vector<RecordedBuffer> buffers;
  std::vector<RecordedStep> steps;
  std::vector<ExpectedOutput> expected;  // a run that differs from these has failed
  std::vector<ExpectedOutput> captured;  // a difference from these is reported, and no failure
  std::optional<double> tolerance;       // without it, one that follows each buffer's type and magnitude
  std::optional<CaptureOrigin> origin;
  double time_limit_seconds = kDefaultTimeLimitSeconds;  // of each step; 0 for none
};

// The buffer that an argument uses, if any.
inline std::optional<std::size_t> buffer_of(const Argument& argument) {
  const auto* use = std::get_if<BufferArgument>(&argument);
  return use != nullptr ? use->buffer : std::nullopt;
}

}  // namespace clscope
