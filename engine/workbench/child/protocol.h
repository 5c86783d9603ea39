// What a kernel's child process and its parent say to each other.
//
//   parent                 child
//   build (BuildOrder)     built (ProgramOutline), or refused (Refusal) and then it ends
//   arguments (Argument*)
//   run (RunOrder)         launched (the buffers' addresses, if asked for), before each launch; then
//                          ran (RunReply). Any number of times
//   finish                 stores the new binaries and ends
//
// At any time the child also sends line (ConsoleLine) and cache (ProgramCache::take_activity).
#pragma once

#include <tuple>

#include "engine/console/console.h"
#include "engine/workbench/arguments/arguments.h"
#include "engine/workbench/results/run_result.h"

namespace clscope {

inline constexpr std::string_view kKernelTask = "kernel";

struct BuildOrder {
  std::string device_address;
  ProgramSource program;
};

struct Refusal {
  std::string summary;
  std::string log;
};

enum class Canaries : std::uint8_t { None, After, Around };

struct RunOrder {
  std::string kernel;
  WorkSizes sizes;
  Canaries canaries = Canaries::After;
  int launches = 1;             // each on fresh copies of the arguments
  bool send_outputs = true;     // rather than only their hash
  bool send_addresses = false;  // by argument, as the kernel sees them; 0 for what is no buffer
};

struct RunReply {
  std::vector<std::string> outputs;  // by argument; empty for what the kernel cannot write
  std::uint64_t outputs_hash = 0;
  std::vector<TimedCommand> timeline;  // of the last launch
  bool host_clock = false;
  std::vector<double> kernel_ms;  // of each launch
  std::vector<std::string> overruns;
};

inline auto fields(ProgramSource& s) {
  return std::tie(s.routine, s.precision, s.source, s.options, s.folder);
}
inline auto fields(BuildOrder& s) { return std::tie(s.device_address, s.program); }
inline auto fields(Refusal& s) { return std::tie(s.summary, s.log); }
inline auto fields(Parameter& s) {
  return std::tie(s.name, s.declared_type, s.kind, s.type, s.writable, s.constant);
}
inline auto fields(KernelOutline& s) {
  return std::tie(s.name, s.parameters, s.largest_group, s.required_group, s.local_bytes);
}
inline auto fields(ProgramOutline& s) {
  return std::tie(s.kernels, s.limits, s.printf_route, s.build_log, s.counts);
}
inline auto fields(DataArray& s) { return std::tie(s.type, s.bytes, s.width); }
inline auto fields(Argument& s) { return std::tie(s.parameter, s.data, s.local, s.sampler); }
inline auto fields(WorkSizes& s) { return std::tie(s.global, s.local, s.offset); }
inline auto fields(RunOrder& s) {
  return std::tie(s.kernel, s.sizes, s.canaries, s.launches, s.send_outputs, s.send_addresses);
}
inline auto fields(TimedCommand& s) {
  return std::tie(s.name, s.is_kernel, s.queued, s.submitted, s.started, s.ended);
}
inline auto fields(RunReply& s) {
  return std::tie(s.outputs, s.outputs_hash, s.timeline, s.host_clock, s.kernel_ms, s.overruns);
}
inline auto fields(ConsoleLine& s) { return std::tie(s.kind, s.device, s.kernel, s.text, s.ended, s.time); }

}  // namespace clscope
