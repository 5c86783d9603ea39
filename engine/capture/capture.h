// A capture as typed values. Everything is in the order of the calls, and refers to the rest by index.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/capture/format/records.h"
#include "engine/job/progress.h"

namespace clscope::capture {

class ChunkFile;

// An id that users see is the index plus 1.
using Index = std::uint32_t;
// Stands also for what a damaged file has lost.
inline constexpr Index kNone = ~Index{0};
inline constexpr Time kUnknown = std::numeric_limits<Time>::min();

struct Span {
  Time start = 0, end = 0;
  Time length() const { return end - start; }
  bool overlaps(const Span& other) const { return start <= other.end && other.start <= end; }
};

struct Function {
  std::string name;
  std::vector<std::string> parameters;  // the recorded ones
};

struct Process {
  std::uint32_t system_id = 0;
  std::string name;
  bool exited = false;  // through exit()
};

struct Thread {
  Index process = 0;
  std::uint64_t system_id = 0;
  std::string name;
  std::vector<Span> overhead;  // time that clscope took
};

struct Queue {
  Index process = 0, device = kNone;
  bool out_of_order = false;
};

enum class Work : std::uint8_t { None, Launch, Transfer, Build };

struct Call {
  Time start = 0;
  Time duration = kUnknown;      // where it never returned
  const char* record = nullptr;  // see details()
  std::int32_t status = 0;
  Index thread = 0;
  Index index = kNone;  // of its work
  std::uint16_t function = 0;
  Work work = Work::None;

  bool returned() const { return duration != kUnknown; }
};

// Work for a device. Its times are on the host's clock, and are either all known or none.
struct Command {
  Time queued = kUnknown, submitted = kUnknown, start = kUnknown, end = kUnknown;
  const char* record = nullptr;
  Index call = kNone;  // none for clscope's own reads
  Index queue = kNone;
  bool finished = false;  // it was seen to, even if its driver gave no usable times

  bool timed() const { return start != kUnknown; }
};

struct Launch : Command {
  const char* arguments = nullptr;
  Index kernel = kNone;
  Index snapshot = kNone;
};

struct Transfer : Command {
  std::uint64_t bytes = 0;
  Index source = kNone, target = kNone;  // see record::Transfer
  TransferKind kind = TransferKind::Read;
  bool blocking = false;
};

struct Build {
  record::Build facts;
  Index process = 0, device = kNone, call = kNone;
  std::vector<Index> inputs;
  Time duration = kUnknown;  // where it never ended
  std::int32_t status = 0;
  Digest log;
  bool from_cache = false;
};

struct Kernel {
  std::string name;
  Index build = kNone;
  std::vector<Parameter> parameters;  // see parameters_of()
  std::uint64_t largest_group = 0, group_multiple = 0;
};

struct Memory {
  record::Memory facts;
  Index process = 0, parent = kNone;
  Time released = kUnknown;
};

struct Snapshot {
  // Either may be missing: the second where the program ended during the launch.
  std::optional<std::vector<SnapshotPart>> before, after;
  std::string failure;
  bool usable() const { return before.has_value(); }
};

struct Printed {
  Time time = 0;
  std::string_view text;
};

// A driver's handle, from when an object had it.
struct HandleUse {
  enum class Kind : std::uint8_t { Device, Queue, Program, Kernel, Memory };
  Index process = 0;
  Handle handle = 0;
  Time since = 0;
  Kind kind = Kind::Device;
  Index index = 0;  // for a program, of its build
  auto operator<=>(const HandleUse&) const = default;
};

struct Exit {
  int status = 0;  // 128 + N after signal N
  int signal = 0;
};

struct Capture {
  std::filesystem::path path;
  std::vector<std::string> command;
  std::string folder;
  std::optional<Exit> exit;     // nothing while it runs, or where clscope itself was killed
  std::int64_t program_id = 0;  // the system's
  bool live = false;
  State state = State::Stopped;
  bool device_times = true;
  bool replaces_kernels = false;
  bool printf_missing = false;  // a kernel may have printed in a way that is not seen
  Time end = 0;
  std::uint64_t dropped = 0;
  std::vector<Span> gaps;          // in which nothing was recorded
  std::vector<std::string> notes;  // what the user should know about the capture itself

  std::vector<Function> functions;
  std::vector<Process> processes;
  std::vector<Thread> threads;
  std::vector<record::Device> devices;
  std::vector<Queue> queues;
  std::vector<Build> builds;
  std::vector<Kernel> kernels;
  std::vector<Memory> memories;
  std::vector<Call> calls;
  std::vector<Launch> launches;
  std::vector<Transfer> transfers;
  std::vector<Transfer> snapshot_reads;
  std::vector<Snapshot> snapshots;
  std::vector<Printed> printed;
  std::vector<std::pair<Index, std::string>> replacements;  // by launch; see record::Replacement

  // Sorted, for the look-ups below.
  std::vector<record::Stack> stacks;
  std::vector<std::pair<Id, Index>> memory_ids;
  std::vector<HandleUse> handles;

  std::shared_ptr<const ChunkFile> file;  // holds the bytes that the pointers above point into

  // Ten million calls must open in seconds, so what few readers need stays encoded until it is asked for.
  static record::Call details(const Call& call);
  static record::Launch details(const Launch& launch);
  static record::Transfer details(const Transfer& transfer);
  static record::Arguments arguments(const Launch& launch);
  // Its first recorded parameter, which is the object that it works on; or 0.
  static Handle subject(const Call& call);

  bool recorded_to_the_end() const { return gaps.empty() || gaps.back().end < end; }
  const std::string& name(const Call& call) const { return functions[call.function].name; }
  const Kernel& kernel(const Launch& launch) const;
  const Snapshot* snapshot(const Launch& launch) const;
  const Process& process(const Call& call) const { return processes[threads[call.thread].process]; }
  const record::Device* device(const Command& command) const;
  Span span(const Call& call) const {
    return {call.start, call.returned() ? call.start + call.duration : end};
  }
  // On the device; that of its call where those times are unknown.
  Span span(const Command& command) const;

  Index find_memory(Id id) const;
  const std::vector<Frame>& stack(Id id) const;
  const HandleUse* find_handle(Index process, Handle handle, Time time) const;
  // The calls that gave the events which the command of that call waits for, as far as they were recorded.
  std::vector<Index> awaited_calls(const Call& call) const;

  // Reads the file. Empty for no digest; throws Error where the blob is missing or damaged.
  std::string blob(const Digest& digest) const;
  std::string printf_text() const;
};
using CapturePtr = std::shared_ptr<const Capture>;

// Runs nothing, and needs no driver. A file that is cut, damaged or still growing gives its readable part
// with a note. Throws Error where there is none, or Cancelled.
CapturePtr read_capture(const std::filesystem::path& path, const Progress& progress = {});

// By its first bytes.
bool is_capture(const std::filesystem::path& path);
inline constexpr std::string_view kCaptureEnding = ".clcapture";

}  // namespace clscope::capture
