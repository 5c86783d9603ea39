// What a kernel's child process and its parent say to each other. The child lasts from order to order.
//
//   parent       child
//   BuildOrder   Built or Refusal; before it Waiting, while another process stores the program
//   GroupQuery   GroupAnswer
//   RunOrder     Launched, before each step; then RunReply or Refusal
//   StoreOrder   Stored, once the new binaries are on disk; or if it is to leave, at once, and then it ends
//
// At any time the child also sends Logged and CacheActivity.
#pragma once

#include "engine/console/console.h"
#include "engine/launch/recording.h"
#include "engine/launch/timed_command.h"

namespace clscope {

inline constexpr std::string_view kKernelTask = "kernel";

struct BuildOrder {
  static constexpr std::string_view kKind = "build";
  std::string device_address;  // the same in every order
  std::vector<ProgramCode> programs;
  bool outlines = true;  // with types and macros; without, only what a RunOrder needs
};

struct Waiting {
  static constexpr std::string_view kKind = "waiting";
};

struct Built {
  static constexpr std::string_view kKind = "built";
  std::vector<ProgramOutline> outlines;
};

struct Refusal {
  static constexpr std::string_view kKind = "refused";
  std::string summary;
  std::string log;
  std::size_t program = 0;
};

// Which work-group size the driver chooses for a plain kernel.
struct GroupQuery {
  static constexpr std::string_view kKind = "which group";
  Extent global;
};

struct GroupAnswer {
  static constexpr std::string_view kKind = "group";
  Extent local;
};

// Of the programs of the last BuildOrder.
struct RunOrder {
  static constexpr std::string_view kKind = "run";
  std::vector<RecordedBuffer> buffers;
  std::vector<RecordedStep> steps;
  int rounds = 1;           // each on fresh copies of the buffers
  bool every_step = false;  // send the buffers after each step, and not only after the last
  bool simulated = false;   // no canaries; standard error gets the marks of oclgrind_marks.h instead
};

struct Launched {
  static constexpr std::string_view kKind = "launched";
  std::size_t step = 0;
};

struct StepReply {
  std::vector<double> kernel_ms;               // of each round
  std::map<std::size_t, SharedBytes> outputs;  // the buffers that may have changed since the last such
  std::uint64_t longest_printed_piece = 0;
};

struct RunReply {
  static constexpr std::string_view kKind = "ran";
  std::vector<StepReply> steps;
  std::vector<TimedCommand> timeline;  // of the last round
  bool host_clock = false;
  std::vector<std::string> overruns;
};

struct StoreOrder {
  static constexpr std::string_view kKind = "store";
  bool leave = false;
};

struct Stored {
  static constexpr std::string_view kKind = "stored";
};

struct Logged {
  static constexpr std::string_view kKind = "line";
  ConsoleLine line;
};

struct CacheActivity {
  static constexpr std::string_view kKind = "cache";
  std::string activity;  // from ProgramCache::take_activity
};

void serialize(auto& archive, ProgramSource& s) {
  archive(s.routine, s.precision, s.source, s.options, s.folder);
}
void serialize(auto& archive, SourceUnit& s) { archive(s.name, s.source, s.options, s.file); }
void serialize(auto& archive, ProgramCode& s) {
  archive(s.main, s.file, s.form, s.headers, s.others, s.link_options);
}
void serialize(auto& archive, BuildOrder& s) { archive(s.device_address, s.programs, s.outlines); }
void serialize(auto& /*archive*/, Waiting& /*s*/) {}
void serialize(auto& archive, Refusal& s) { archive(s.summary, s.log, s.program); }

void serialize(auto& archive, StructField& s) { archive(s.name, s.pointer, s.scalar, s.offset); }
void serialize(auto& archive, ClType& s) { archive(s.scalar, s.lanes, s.raw, s.fields, s.struct_bytes); }
void serialize(auto& archive, Parameter& s) {
  archive(s.name, s.declared_type, s.kind, s.type, s.writable, s.constant, s.image_type, s.pixels);
}
void serialize(auto& archive, KernelOutline& s) {
  archive(s.name, s.parameters, s.largest_group, s.required_group, s.local_bytes);
}
void serialize(auto& archive, DeviceLimits& s) {
  archive(s.group_sizes, s.largest_index, s.buffer_bytes, s.global_bytes, s.constant_bytes, s.local_bytes,
          s.has_images, s.printf_bytes, s.prints_whole_buffers);
}
void serialize(auto& archive, ProgramOutline& s) {
  archive(s.kernels, s.limits, s.printf_route, s.build_log, s.counts, s.macros, s.sees_groups,
          s.rounds_printed_doubles);
}
void serialize(auto& archive, Built& s) { archive(s.outlines); }
void serialize(auto& archive, GroupQuery& s) { archive(s.global); }
void serialize(auto& archive, GroupAnswer& s) { archive(s.local); }

void serialize(auto& archive, ImageLayout& s) { archive(s.type, s.format.order, s.format.channel_type); }
void serialize(auto& archive, DataArray& s) { archive(s.type, s.bytes, s.width, s.height, s.image); }
void serialize(auto& archive, BufferPart& s) { archive(s.parent, s.offset, s.bytes); }
void serialize(auto& archive, RecordedBuffer& s) { archive(s.name, s.data, s.part); }
void serialize(auto& archive, ValueArgument& s) { archive(s.bytes); }
void serialize(auto& archive, BufferArgument& s) { archive(s.buffer); }
void serialize(auto& archive, LocalArgument& s) { archive(s.bytes, s.for_each_item); }
void serialize(auto& archive, SamplerArgument& s) { archive(s.addressing, s.linear, s.normalized); }
void serialize(auto& archive, WorkSizes& s) { archive(s.global, s.local, s.offset); }
void serialize(auto& archive, RecordedStep& s) { archive(s.program, s.kernel, s.sizes, s.arguments); }
void serialize(auto& archive, RunOrder& s) {
  archive(s.buffers, s.steps, s.rounds, s.every_step, s.simulated);
}
void serialize(auto& archive, Launched& s) { archive(s.step); }
void serialize(auto& archive, TimedCommand& s) {
  archive(s.name, s.is_kernel, s.queued, s.submitted, s.started, s.ended);
}
void serialize(auto& archive, StepReply& s) { archive(s.kernel_ms, s.outputs, s.longest_printed_piece); }
void serialize(auto& archive, RunReply& s) { archive(s.steps, s.timeline, s.host_clock, s.overruns); }

void serialize(auto& archive, StoreOrder& s) { archive(s.leave); }
void serialize(auto& /*archive*/, Stored& /*s*/) {}
void serialize(auto& archive, ConsoleLine& s) {
  archive(s.kind, s.device, s.kernel, s.text, s.ended, s.time);
}
void serialize(auto& archive, Logged& s) { archive(s.line); }
void serialize(auto& archive, CacheActivity& s) { archive(s.activity); }

}  // namespace clscope
