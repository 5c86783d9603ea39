#include "engine/capture/capture.h"

#include <algorithm>
#include <fstream>

#include "engine/capture/format/encoding.h"
#include "engine/capture/read/chunk_file.h"

namespace clscope::capture {
namespace {

// How far back a wait list's events are looked for.
constexpr std::size_t kLongestSearch = 1 << 20;

// The reader has decoded these bytes once, so they end where they should.
template <class R>
R decoded(const char* bytes) {
  R record;
  if (bytes == nullptr) return record;
  Decoder decoder({bytes, kLargestRecordChunk});
  record.fields(decoder);
  return record;
}

}  // namespace

record::Call Capture::details(const Call& call) { return decoded<record::Call>(call.record); }
record::Launch Capture::details(const Launch& launch) { return decoded<record::Launch>(launch.record); }
record::Transfer Capture::details(const Transfer& transfer) {
  return decoded<record::Transfer>(transfer.record);
}
record::Arguments Capture::arguments(const Launch& launch) {
  return decoded<record::Arguments>(launch.arguments);
}
Handle Capture::subject(const Call& call) { return Decoder(details(call).arguments).next(); }

const Kernel& Capture::kernel(const Launch& launch) const {
  static const Kernel unknown{"(unknown)"};
  return launch.kernel == kNone ? unknown : kernels[launch.kernel];
}

const Snapshot* Capture::snapshot(const Launch& launch) const {
  return launch.snapshot == kNone || !snapshots[launch.snapshot].usable() ? nullptr
                                                                          : &snapshots[launch.snapshot];
}

const record::Device* Capture::device(const Command& command) const {
  return command.queue == kNone || queues[command.queue].device == kNone
             ? nullptr
             : &devices[queues[command.queue].device];
}

Span Capture::span(const Command& command) const {
  if (command.timed()) return {command.start, command.end};
  return command.call == kNone ? Span{} : span(calls[command.call]);
}

Index Capture::find_memory(Id id) const {
  const auto found = std::ranges::lower_bound(memory_ids, id, {}, &std::pair<Id, Index>::first);
  return found != memory_ids.end() && found->first == id ? found->second : kNone;
}

const std::vector<Frame>& Capture::stack(Id id) const {
  static const std::vector<Frame> none;
  const auto after = std::ranges::upper_bound(stacks, id, {}, &record::Stack::id);
  return after != stacks.begin() && std::prev(after)->id == id ? std::prev(after)->frames : none;
}

const HandleUse* Capture::find_handle(Index process, Handle handle, Time time) const {
  const auto after = std::ranges::upper_bound(
      handles, std::tuple(process, handle, time), {},
      [](const HandleUse& use) { return std::tuple(use.process, use.handle, use.since); });
  if (after == handles.begin()) return nullptr;
  const HandleUse& use = *std::prev(after);
  return use.process == process && use.handle == handle ? &use : nullptr;
}

std::vector<Index> Capture::awaited_calls(const Call& call) const {
  std::vector<Handle> events;
  if (call.work == Work::Launch) events = details(launches[call.index]).waits;
  if (call.work == Work::Transfer) events = details(transfers[call.index]).waits;
  std::vector<Index> found;
  const auto own = static_cast<std::size_t>(&call - calls.data());
  for (std::size_t index = own; index > 0 && own - index < kLongestSearch && !events.empty();) {
    const Call& earlier = calls[--index];
    if (&process(earlier) == &process(call) && std::erase(events, details(earlier).made) > 0)
      found.insert(found.begin(), static_cast<Index>(index));
  }
  return found;
}

std::string Capture::blob(const Digest& digest) const { return digest ? file->blob(digest) : std::string(); }

std::string Capture::printf_text() const {
  std::string text;
  for (const Printed& piece : printed) text += piece.text;
  return text;
}

bool is_capture(const std::filesystem::path& path) {
  std::error_code ignored;
  std::string head(kFileMagic.size(), '\0');
  return std::filesystem::is_regular_file(path, ignored) &&
         std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head)) && head == kFileMagic;
}

}  // namespace clscope::capture
