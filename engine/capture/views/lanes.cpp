#include "engine/capture/views/lanes.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/capture/views/wording.h"
#include "engine/text/units.h"

namespace clscope::capture {
namespace {

constexpr std::size_t kMostRows = 4;

// Takes items in order of their starts, each into the first row that is free by then.
struct RowPacker {
  Lane lane;
  std::array<Time, kMostRows> free_from{};

  void add(Item item, Span span) {
    std::size_t row = 0;
    while (row + 1 < kMostRows && free_from[row] > span.start) ++row;
    if (row >= lane.rows.size()) lane.rows.resize(row + 1);
    lane.rows[row].push_back(item);
    free_from[row] = std::max(free_from[row], span.end);
  }
};

std::vector<RowPacker> thread_lanes(const Capture& capture) {
  std::vector<RowPacker> packers;
  for (const Thread& thread : capture.threads)
    packers.push_back(
        {{fmt::format("Thread {}", thread.system_id), thread.name, static_cast<Index>(packers.size())}});
  std::vector<Index> next_overhead(packers.size());
  const auto add_overhead = [&](Index thread, Time until) {
    const std::vector<Span>& spans = capture.threads[thread].overhead;
    for (Index& next = next_overhead[thread]; next < spans.size() && spans[next].start <= until; ++next)
      packers[thread].add({Item::Kind::Overhead, next}, spans[next]);
  };
  for (Index index = 0; index < capture.calls.size(); ++index) {
    const Call& call = capture.calls[index];
    add_overhead(call.thread, call.start);
    packers[call.thread].add({Item::Kind::Call, index}, capture.span(call));
  }
  for (Index thread = 0; thread < packers.size(); ++thread) add_overhead(thread, kNever);
  return packers;
}

std::vector<RowPacker> queue_lanes(const Capture& capture) {
  std::vector<std::vector<std::pair<Span, Item>>> items(capture.queues.size());
  const auto add = [&](const auto& commands, Item::Kind kind) {
    for (Index index = 0; index < commands.size(); ++index) {
      const Command& command = commands[index];
      if (command.timed()) items[command.queue].push_back({{command.start, command.end}, {kind, index}});
    }
  };
  add(capture.launches, Item::Kind::Launch);
  add(capture.transfers, Item::Kind::Transfer);
  add(capture.snapshot_reads, Item::Kind::SnapshotRead);
  std::vector<RowPacker> packers;
  for (std::size_t queue = 0; queue < items.size(); ++queue) {
    const Index device = capture.queues[queue].device;
    RowPacker& packer = packers.emplace_back(
        RowPacker{{fmt::format("Queue {}", queue + 1), device == kNone ? "" : capture.devices[device].name}});
    // A merge sort, since each kind is nearly in order.
    std::ranges::stable_sort(items[queue], {}, [](const auto& item) { return item.first.start; });
    for (const auto& [span, item] : items[queue]) packer.add(item, span);
  }
  return packers;
}

}  // namespace

std::vector<Lane> lanes_of(const Capture& capture) {
  std::vector<Lane> lanes;
  for (const auto make : {thread_lanes, queue_lanes}) {
    for (RowPacker& packer : make(capture)) {
      if (!packer.lane.rows.empty()) lanes.push_back(std::move(packer.lane));
    }
  }
  return lanes;
}

Span span_of(const Capture& capture, const Lane& lane, Item item) {
  switch (item.kind) {
    case Item::Kind::Call:
      return capture.span(capture.calls[item.index]);
    case Item::Kind::Launch:
      return capture.span(capture.launches[item.index]);
    case Item::Kind::Transfer:
      return capture.span(capture.transfers[item.index]);
    case Item::Kind::SnapshotRead:
      return capture.span(capture.snapshot_reads[item.index]);
    case Item::Kind::Overhead:
      break;
  }
  return capture.threads[lane.thread].overhead[item.index];
}

std::string label_of(const Capture& capture, Item item) {
  if (item.kind == Item::Kind::Call) return capture.name(capture.calls[item.index]);
  if (item.kind == Item::Kind::Launch) return capture.kernel(capture.launches[item.index]).name;
  if (item.kind != Item::Kind::Transfer) return "clscope's snapshot";
  const Transfer& transfer = capture.transfers[item.index];
  return fmt::format("{} {}", kind_name(transfer.kind), format_bytes(transfer.bytes));
}

Item counterpart_of(const Capture& capture, Item item) {
  if (item.index == kNone) return {};
  if (item.kind == Item::Kind::Launch) return {Item::Kind::Call, capture.launches[item.index].call};
  if (item.kind == Item::Kind::Transfer) return {Item::Kind::Call, capture.transfers[item.index].call};
  if (item.kind != Item::Kind::Call) return {};
  const Call& call = capture.calls[item.index];
  if (call.work == Work::Launch) return {Item::Kind::Launch, call.index};
  return call.work == Work::Transfer ? Item{Item::Kind::Transfer, call.index} : Item{};
}

std::vector<MemoryStep> memory_steps(const Capture& capture) {
  // What a process leaves unreleased goes with its last call.
  std::vector<Time> last_call(capture.processes.size());
  if (capture.processes.size() > 2) {
    for (const Call& call : capture.calls)
      last_call[capture.threads[call.thread].process] = capture.span(call).end;
  }
  std::vector<MemoryStep> steps;
  for (const Memory& memory : capture.memories) {
    if (memory.facts.parent != 0) continue;
    steps.push_back({memory.facts.time, memory.facts.bytes});
    const Time last = last_call[memory.process] == 0 ? capture.end : last_call[memory.process];
    steps.push_back({memory.released != kUnknown ? memory.released : std::max(last, memory.facts.time),
                     0 - memory.facts.bytes});
  }
  std::ranges::stable_sort(steps, {}, &MemoryStep::time);
  for (std::size_t index = 1; index < steps.size(); ++index) steps[index].bytes += steps[index - 1].bytes;
  return steps;
}

}  // namespace clscope::capture
