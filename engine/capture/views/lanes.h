// A capture laid out for a timeline: a lane for each thread and queue, and the device memory over time.
#pragma once

#include "engine/capture/capture.h"

namespace clscope::capture {

// Something that has a place on the timeline.
struct Item {
  enum class Kind : std::uint8_t { Call, Launch, Transfer, SnapshotRead, Overhead };
  Kind kind = Kind::Call;
  Index index = kNone;  // in its list of the capture, or of its thread
  bool operator==(const Item&) const = default;
};

struct Lane {
  std::string title;     // "Thread 4711", "Queue 1"
  std::string subtitle;  // the program's name, or the device's
  Index thread = kNone;  // none for a queue
  // Each is in order of time, and its items do not overlap, but for those of a crowded last one.
  std::vector<std::vector<Item>> rows;
};

std::vector<Lane> lanes_of(const Capture& capture);
Span span_of(const Capture& capture, const Lane& lane, Item item);
std::string label_of(const Capture& capture, Item item);  // "clFinish", "blur", "write 4 MiB"

// A call's work on the device, and the other way round. The index is kNone where there is none.
Item counterpart_of(const Capture& capture, Item item);

// The bytes of the live buffers, images and SVM allocations, from each time on.
struct MemoryStep {
  Time time = 0;
  std::uint64_t bytes = 0;
};
std::vector<MemoryStep> memory_steps(const Capture& capture);

}  // namespace clscope::capture
