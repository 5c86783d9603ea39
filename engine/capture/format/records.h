// What a capture's chunks hold. A record is its place in `Record` as one byte, then its fields.
// A change to any of this needs a new kFormatVersion.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "engine/capture/format/layout.h"

namespace clscope::capture {

// Of an object or a command, unique in the file. 0 is none. A handle is the driver's pointer, and is reused.
using Id = std::uint64_t;
using Handle = std::uint64_t;
using Sizes = std::array<std::uint64_t, 3>;

enum class ProgramKind : std::uint8_t { Source, Il, Binary, BuiltIn, Linked, kLast = Linked };
enum class BuildStep : std::uint8_t { Build, Compile, Link, kLast = Link };
enum class MemoryKind : std::uint8_t { Buffer, SubBuffer, Image, Pipe, Svm, kLast = Svm };
// Snapshot is clscope's own reading.
enum class TransferKind : std::uint8_t { Read, Write, Copy, Fill, Map, Unmap, Snapshot, kLast = Snapshot };
// NoValue is local memory or a null buffer, and Pointer an address outside every SVM allocation.
enum class ArgumentKind : std::uint8_t { Unset, Bytes, NoValue, Memory, Sampler, Pointer, kLast = Pointer };

// In OpenCL's own numbers.
struct ImageShape {
  std::uint32_t type = 0, order = 0, channel_type = 0, pixel_bytes = 0;
  std::uint64_t width = 0, height = 0, depth = 0, layers = 0;
  void fields(auto& f) { f(type, order, channel_type, pixel_bytes, width, height, depth, layers); }
};

struct Frame {
  std::string module;
  std::uint64_t offset = 0;  // of the return address, from the module's load address
  std::string function;      // empty where unknown
  std::string place;         // "blur.c:42"; likewise
  void fields(auto& f) { f(module, offset, function, place); }
};

struct Header {
  std::string name;  // as an #include of the main source would have to spell it
  Digest text;
  void fields(auto& f) { f(name, text); }
};

// A specialisation constant of SPIR-V.
struct Constant {
  std::uint32_t id = 0;
  std::string bytes;
  void fields(auto& f) { f(id, bytes); }
};

struct Parameter {
  std::string name, type;
  bool read_only = false;
  void fields(auto& f) { f(name, type, read_only); }
};

struct SnapshotPart {
  Id memory = 0;
  Digest contents;
  void fields(auto& f) { f(memory, contents); }
};

namespace record {

struct Call {
  Id function = 0;
  Time after_previous = 0;  // its start, from that of the chunk's previous call
  Time duration = 0;
  std::int32_t status = 0;
  Handle made = 0;  // the object or event that the program got
  Id command = 0;
  Id stack = 0;
  std::string_view arguments;  // a number for each of the function's parameters
  void fields(auto& f) { f(function, after_previous, duration, status, made, command, stack, arguments); }
};

struct Function {
  Id id = 0;
  std::string name;
  std::string parameters;  // the recorded ones, with blanks between
  void fields(auto& f) { f(id, name, parameters); }
};

struct Run {
  std::vector<std::string> command;
  std::string folder;
  void fields(auto& f) { f(command, folder); }
};

// A sentence for the user about the capture itself.
struct Note {
  std::string text;
  void fields(auto& f) { f(text); }
};

struct Pause {
  Time time = 0;
  bool begins = false;
  void fields(auto& f) { f(time, begins); }
};

struct Process {
  std::uint32_t system_id = 0;
  std::string name;
  void fields(auto& f) { f(system_id, name); }
};

// The process is leaving through exit().
struct Exit {
  Time time = 0;
  void fields(auto& f) { f(time); }
};

struct Thread {
  std::string name;
  void fields(auto& f) { f(name); }
};

// A later one of the same id, with the names found afterwards, replaces it.
struct Stack {
  Id id = 0;
  std::vector<Frame> frames;
  void fields(auto& f) { f(id, frames); }
};

struct Device {
  Id id = 0;
  Handle handle = 0;
  std::string name, platform, driver_version;
  bool printf_seen = false;  // what its kernels print is known to reach the capture
  void fields(auto& f) { f(id, handle, name, platform, driver_version, printf_seen); }
};

struct Queue {
  Id id = 0;
  Handle handle = 0;
  Time time = 0;
  Id device = 0;
  bool out_of_order = false;
  void fields(auto& f) { f(id, handle, time, device, out_of_order); }
};

// Before the driver is called, so that a compiler's crash shows. BuildEnd follows.
struct Build {
  Id id = 0;
  Time time = 0;
  BuildStep step = BuildStep::Build;
  ProgramKind kind = ProgramKind::Source;
  Digest program;  // the source, IL or first binary
  std::string options;
  std::vector<Header> headers;
  std::vector<Id> inputs;  // the builds that are linked
  std::vector<Constant> constants;
  std::uint64_t identity =
      0;  // a hash of the program and its options, or of what is linked; the same in every run
  Id stack = 0;
  void fields(auto& f) {
    f(id, time, step, kind, program, options, headers, inputs, constants, identity, stack);
  }
};

struct BuildEnd {
  Id build = 0;
  Handle handle = 0;
  Time time = 0;
  std::int32_t status = 0;
  Id device = 0;  // the first that it was for
  Digest log;
  bool from_cache = false;
  void fields(auto& f) { f(build, handle, time, status, device, log, from_cache); }
};

struct Kernel {
  Id id = 0;
  Handle handle = 0;
  Time time = 0;
  Id build = 0;
  std::string name;
  std::vector<Parameter> parameters;  // empty where the driver does not tell
  void fields(auto& f) { f(id, handle, time, build, name, parameters); }
};

// On the device of its first recorded launch.
struct KernelLimits {
  Id kernel = 0;
  std::uint64_t largest_group = 0, group_multiple = 0;
  void fields(auto& f) { f(kernel, largest_group, group_multiple); }
};

struct Memory {
  Id id = 0;
  Handle handle = 0;
  Time time = 0;
  MemoryKind kind = MemoryKind::Buffer;
  std::uint64_t bytes = 0, flags = 0;
  Id parent = 0;  // whose storage it shares
  std::uint64_t offset = 0;
  ImageShape image;
  Id stack = 0;
  void fields(auto& f) { f(id, handle, time, kind, bytes, flags, parent, offset, image, stack); }
};

struct Release {
  Id memory = 0;
  Time time = 0;
  void fields(auto& f) { f(memory, time); }
};

struct Argument {
  ArgumentKind kind = ArgumentKind::Unset;
  std::string bytes;  // the value; of a sampler, its three cl_uint: normalized, addressing, filter
  Id memory = 0;
  std::uint64_t number = 0;  // the size where there is no value; the offset into SVM
  void fields(auto& f) { f(kind, bytes, memory, number); }
  bool operator==(const Argument&) const = default;
};

// Shared by a kernel's launches until one of the values changes.
struct Arguments {
  Id id = 0;
  std::vector<Argument> values;
  bool reaches_further = false;  // into SVM that clSetKernelExecInfo named
  void fields(auto& f) { f(id, values, reaches_further); }
};

// Before the driver is called, since a kernel may crash the process before that call returns.
struct Launch {
  Id id = 0, queue = 0, kernel = 0, arguments = 0;
  std::uint32_t dimensions = 0;
  Sizes global{}, local{}, offset{};  // zeros where not given
  std::vector<Handle> waits;
  void fields(auto& f) { f(id, queue, kernel, arguments, dimensions, global, local, offset, waits); }
};

struct Transfer {
  Id id = 0, queue = 0;
  TransferKind kind = TransferKind::Read;
  bool blocking = false;
  std::uint64_t bytes = 0;
  Id source = 0, target = 0;  // none for the host. Mapping names the memory as its source, and also as its
                              // target if it is for writing
  // Hashes of an upload, or 0: of where it goes, of some of its bytes, and of all where that sample repeats.
  std::uint64_t place = 0, sample = 0, contents = 0;
  std::vector<Handle> waits;
  void fields(auto& f) {
    f(id, queue, kind, blocking, bytes, source, target, place, sample, contents, waits);
  }
};

// On the device's clock: the first as it is, and each other from the one before.
struct DeviceTimes {
  Id command = 0;
  std::uint64_t queued = 0;
  Time to_submit = 0, to_start = 0, to_end = 0;
  void fields(auto& f) { f(command, queued, to_submit, to_start, to_end); }
};

struct Snapshot {
  Id launch = 0;
  bool after = false;
  std::vector<SnapshotPart> parts;
  std::string failure;  // why there is none
  void fields(auto& f) { f(launch, after, parts, failure); }
};

// Time that clscope took from the thread.
struct Overhead {
  Time time = 0, duration = 0;
  void fields(auto& f) { f(time, duration); }
};

struct Printed {
  Time time = 0;
  std::string_view text;
  void fields(auto& f) { f(time, text); }
};

// What `--use` made of a launch whose kernel has a replacement's name.
struct Replacement {
  Id launch = 0;
  std::string refusal;  // empty where it was replaced
  void fields(auto& f) { f(launch, refusal); }
};

}  // namespace record

using Record =
    std::variant<record::Call, record::Function, record::Run, record::Note, record::Pause, record::Process,
                 record::Exit, record::Thread, record::Stack, record::Device, record::Queue, record::Build,
                 record::BuildEnd, record::Kernel, record::KernelLimits, record::Memory, record::Release,
                 record::Arguments, record::Launch, record::Transfer, record::DeviceTimes, record::Snapshot,
                 record::Overhead, record::Printed, record::Replacement>;

template <class R, std::size_t kFrom = 0>
consteval std::uint8_t tag_of() {
  if constexpr (std::is_same_v<R, std::variant_alternative_t<kFrom, Record>>) {
    return kFrom;
  } else {
    return tag_of<R, kFrom + 1>();
  }
}

}  // namespace clscope::capture
