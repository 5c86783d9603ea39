// What a kernel's child process and its parent say to each other.
//
//   parent       child
//   BuildOrder   Built, or Refusal and then it ends
//   Arguments
//   RunOrder     Launched, before each launch; then RunReply. Any number of times
//   Finish       stores the new binaries and ends
//
// At any time the child also sends Logged and CacheActivity.
#pragma once

#include "engine/console/console.h"
#include "engine/launch/argument.h"
#include "engine/launch/timed_command.h"

namespace clscope {

inline constexpr std::string_view kKernelTask = "kernel";

struct BuildOrder {
  static constexpr std::string_view kKind = "build";
  std::string device_address;
  ProgramSource program;
};

struct Built {
  static constexpr std::string_view kKind = "built";
  ProgramOutline outline;
};

struct Arguments {
  static constexpr std::string_view kKind = "arguments";
  std::vector<Argument> values;
};

struct Launched {
  static constexpr std::string_view kKind = "launched";
  std::vector<std::uint64_t> addresses;  // of the buffers, if the order asked for them
};

struct Finish {
  static constexpr std::string_view kKind = "finish";
};

struct Logged {
  static constexpr std::string_view kKind = "line";
  ConsoleLine line;
};

struct CacheActivity {
  static constexpr std::string_view kKind = "cache";
  std::string activity;  // from ProgramCache::take_activity
};

struct Refusal {
  static constexpr std::string_view kKind = "refused";
  std::string summary;
  std::string log;
};

enum class Canaries : std::uint8_t { None, After, Around };

struct RunOrder {
  static constexpr std::string_view kKind = "run";
  std::string kernel;
  WorkSizes sizes;
  Canaries canaries = Canaries::After;
  int launches = 1;             // each on fresh copies of the arguments
  bool send_outputs = true;     // rather than only their hash
  bool send_addresses = false;  // by argument, as the kernel sees them; 0 for what is no buffer
};

struct RunReply {
  static constexpr std::string_view kKind = "ran";
  std::vector<std::string> outputs;  // by argument; empty for what the kernel cannot write
  std::uint64_t outputs_hash = 0;
  std::vector<TimedCommand> timeline;  // of the last launch
  bool host_clock = false;
  std::vector<double> kernel_ms;  // of each launch
  std::vector<std::string> overruns;
};

void serialize(auto& archive, ProgramSource& s) {
  archive(s.routine, s.precision, s.source, s.options, s.folder);
}
void serialize(auto& archive, BuildOrder& s) { archive(s.device_address, s.program); }
void serialize(auto& archive, Refusal& s) { archive(s.summary, s.log); }
void serialize(auto& archive, Parameter& s) {
  archive(s.name, s.declared_type, s.kind, s.type, s.writable, s.constant);
}
void serialize(auto& archive, KernelOutline& s) {
  archive(s.name, s.parameters, s.largest_group, s.required_group, s.local_bytes);
}
void serialize(auto& archive, ProgramOutline& s) {
  archive(s.kernels, s.limits, s.printf_route, s.build_log, s.counts);
}
void serialize(auto& archive, DataArray& s) { archive(s.type, s.bytes, s.width); }
void serialize(auto& archive, Argument& s) { archive(s.parameter, s.data, s.local, s.sampler); }
void serialize(auto& archive, WorkSizes& s) { archive(s.global, s.local, s.offset); }
void serialize(auto& archive, RunOrder& s) {
  archive(s.kernel, s.sizes, s.canaries, s.launches, s.send_outputs, s.send_addresses);
}
void serialize(auto& archive, TimedCommand& s) {
  archive(s.name, s.is_kernel, s.queued, s.submitted, s.started, s.ended);
}
void serialize(auto& archive, RunReply& s) {
  archive(s.outputs, s.outputs_hash, s.timeline, s.host_clock, s.kernel_ms, s.overruns);
}
void serialize(auto& archive, ConsoleLine& s) {
  archive(s.kind, s.device, s.kernel, s.text, s.ended, s.time);
}

void serialize(auto& archive, ClType& s) { archive(s.scalar, s.lanes, s.raw); }
void serialize(auto& archive, LocalRequest& s) { archive(s.bytes, s.for_each_item); }
void serialize(auto& archive, SamplerChoice& s) { archive(s.addressing, s.linear, s.normalized); }
void serialize(auto& archive, DeviceLimits& s) {
  archive(s.group_sizes, s.largest_index, s.buffer_bytes, s.global_bytes, s.constant_bytes, s.local_bytes,
          s.image_width, s.image_height, s.printf_bytes);
}
void serialize(auto& archive, Built& s) { archive(s.outline); }
void serialize(auto& archive, Arguments& s) { archive(s.values); }
void serialize(auto& archive, Launched& s) { archive(s.addresses); }
void serialize(auto& /*archive*/, Finish& /*s*/) {}
void serialize(auto& archive, Logged& s) { archive(s.line); }
void serialize(auto& archive, CacheActivity& s) { archive(s.activity); }

}  // namespace clscope
