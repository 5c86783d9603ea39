#include <algorithm>

#include "engine/capture/read/chunk_file.h"
#include "engine/capture/read/device_clock.h"
#include "engine/capture/read/gathered.h"

namespace clscope::capture {
namespace {

// Ids come nearly in order, so a look-up first tries where the last one ended.
template <class T>
class ById {
 public:
  ById(std::vector<std::pair<Id, T>> entries, T missing) : entries_(std::move(entries)), missing_(missing) {
    constexpr auto kId = &std::pair<Id, T>::first;
    if (!std::ranges::is_sorted(entries_, {}, kId)) std::ranges::stable_sort(entries_, {}, kId);
  }

  T operator[](Id id) {
    for (const std::size_t near : {last_, last_ + 1}) {
      if (near < entries_.size() && entries_[near].first == id) return entries_[last_ = near].second;
    }
    const auto found = std::ranges::lower_bound(entries_, id, {}, &std::pair<Id, T>::first);
    if (found == entries_.end() || found->first != id) return missing_;
    last_ = static_cast<std::size_t>(found - entries_.begin());
    return found->second;
  }

  const std::vector<std::pair<Id, T>>& entries() const { return entries_; }

 private:
  std::vector<std::pair<Id, T>> entries_;
  T missing_;
  std::size_t last_ = 0;
};

ById<Index> index_by(const auto& items, auto id_of) {
  std::vector<std::pair<Id, Index>> entries;
  entries.reserve(items.size());
  for (const auto& item : items) entries.emplace_back(id_of(item), static_cast<Index>(entries.size()));
  return {std::move(entries), kNone};
}

// A chunk's calls are in order already, so its runs need only be merged.
void sort_calls(std::vector<Call>& calls) {
  std::vector<std::size_t> runs{0};
  for (std::size_t index = 1; index < calls.size(); ++index) {
    if (calls[index].start < calls[index - 1].start) runs.push_back(index);
  }
  const auto at = [&](std::size_t run) {
    return run < runs.size() ? calls.begin() + runs[run] : calls.end();
  };
  for (std::size_t width = 1; width < runs.size(); width *= 2) {
    for (std::size_t run = 0; run + width < runs.size(); run += 2 * width) {
      const auto middle = at(run + width);
      const auto first = std::ranges::upper_bound(at(run), middle, middle->start, {}, &Call::start);
      const auto last =
          std::ranges::lower_bound(middle, at(run + 2 * width), std::prev(middle)->start, {}, &Call::start);
      std::ranges::inplace_merge(first, middle, last, {}, &Call::start);
    }
  }
}

// Keeps the commands that have a call, in the order of those calls.
template <class C>
void order_by_calls(std::vector<Call>& calls, Work work, std::vector<C>& commands,
                    std::vector<CommandIds>& ids) {
  std::vector<Index> order;
  for (Call& call : calls) {
    if (call.work != work) continue;
    commands[call.index].call = static_cast<Index>(&call - calls.data());
    order.push_back(std::exchange(call.index, static_cast<Index>(order.size())));
  }
  if (order.size() == commands.size() && std::ranges::is_sorted(order)) return;
  const auto reorder = [&](auto& items) {
    std::remove_reference_t<decltype(items)> ordered;
    ordered.reserve(order.size());
    for (const Index index : order) ordered.push_back(items[index]);
    items = std::move(ordered);
  };
  reorder(commands);
  reorder(ids);
}

class Linker {
 public:
  explicit Linker(Gathered& gathered) : all_(gathered), capture_(gathered.capture) {}

  void run() {
    sort_calls(capture_.calls);
    link_devices_and_queues();
    link_builds_and_kernels();
    link_memories();
    link_commands();
    link_snapshots();
    place_times();
    std::ranges::stable_sort(capture_.stacks, {}, &record::Stack::id);
    std::ranges::stable_sort(capture_.printed, {}, &Printed::time);
    std::ranges::sort(capture_.handles);
  }

 private:
  void note_handle(Index process, Handle handle, Time since, HandleUse::Kind kind, std::size_t index) {
    capture_.handles.push_back({process, handle, since, kind, static_cast<Index>(index)});
  }

  void link_devices_and_queues() {
    for (auto& [device, process] : all_.devices) {
      note_handle(process, device.handle, 0, HandleUse::Kind::Device, capture_.devices.size());
      capture_.devices.push_back(std::move(device));
    }
    devices_ = index_by(capture_.devices, [](const record::Device& device) { return device.id; });
    std::ranges::stable_sort(all_.queues, {}, [](const auto& queue) { return queue.record.time; });
    queues_ = index_by(all_.queues, [](const auto& queue) { return queue.record.id; });
    for (const auto& [queue, process] : all_.queues) {
      note_handle(process, queue.handle, queue.time, HandleUse::Kind::Queue, capture_.queues.size());
      capture_.queues.push_back({process, devices_[queue.device], queue.out_of_order});
    }
  }

  void link_builds_and_kernels() {
    std::vector<Build>& builds = capture_.builds;
    for (const Call& call : capture_.calls) {
      if (call.work == Work::Build)
        builds[call.index].call = static_cast<Index>(&call - capture_.calls.data());
    }
    std::ranges::stable_sort(builds, {}, [](const Build& build) { return build.facts.time; });
    ById<Index> by_id = index_by(builds, [](const Build& build) { return build.facts.id; });
    for (Build& build : builds) {
      const auto own = static_cast<Index>(&build - builds.data());
      if (build.call != kNone) capture_.calls[build.call].index = own;
      for (const Id input : build.facts.inputs)
        build.inputs.push_back(by_id[input] < own ? by_id[input] : kNone);
    }
    for (const record::BuildEnd& end : all_.build_ends) {
      if (by_id[end.build] == kNone) continue;
      Build& build = builds[by_id[end.build]];
      build.duration = sane(sane(end.time) - build.facts.time);
      build.status = end.status;
      build.device = devices_[end.device];
      build.log = end.log;
      build.from_cache = end.from_cache;
      note_handle(build.process, end.handle, build.facts.time, HandleUse::Kind::Program, by_id[end.build]);
    }
    kernels_ = index_by(all_.kernels, [](const auto& kernel) { return kernel.record.id; });
    for (auto& [kernel, process] : all_.kernels) {
      note_handle(process, kernel.handle, kernel.time, HandleUse::Kind::Kernel, capture_.kernels.size());
      capture_.kernels.push_back({std::move(kernel.name), by_id[kernel.build], std::move(kernel.parameters)});
    }
    for (const record::KernelLimits& limits : all_.limits) {
      if (kernels_[limits.kernel] == kNone) continue;
      capture_.kernels[kernels_[limits.kernel]].largest_group = limits.largest_group;
      capture_.kernels[kernels_[limits.kernel]].group_multiple = limits.group_multiple;
    }
  }

  void link_memories() {
    std::vector<Memory>& memories = capture_.memories;
    std::ranges::stable_sort(memories, {}, [](const Memory& memory) { return memory.facts.time; });
    capture_.memory_ids = index_by(memories, [](const Memory& memory) { return memory.facts.id; }).entries();
    for (Index index = 0; index < memories.size(); ++index) {
      Memory& memory = memories[index];
      if (const Index parent = capture_.find_memory(memory.facts.parent); parent < index)
        memory.parent = parent;
      note_handle(memory.process, memory.facts.handle, memory.facts.time, HandleUse::Kind::Memory, index);
    }
    for (const record::Release& release : all_.releases) {
      if (const Index index = capture_.find_memory(release.memory); index != kNone)
        memories[index].released = std::max(sane(release.time), memories[index].facts.time);
    }
  }

  void link_commands() {
    for (std::size_t index = 0; index < capture_.transfers.size(); ++index) {
      Transfer& transfer = capture_.transfers[index];
      const CommandIds& ids = all_.transfer_ids[index];
      transfer.queue = queues_[ids.queue];
      transfer.source = capture_.find_memory(ids.first);
      transfer.target = capture_.find_memory(ids.second);
      if (transfer.kind != TransferKind::Snapshot) continue;
      capture_.snapshot_reads.push_back(transfer);
      snapshot_read_ids_.push_back(ids);
    }
    order_by_calls(capture_.calls, Work::Transfer, capture_.transfers, all_.transfer_ids);
    order_by_calls(capture_.calls, Work::Launch, capture_.launches, all_.launch_ids);
    ById<const char*> arguments(std::move(all_.arguments), nullptr);
    for (std::size_t index = 0; index < capture_.launches.size(); ++index) {
      Launch& launch = capture_.launches[index];
      const CommandIds& ids = all_.launch_ids[index];
      launch.queue = queues_[ids.queue];
      launch.kernel = kernels_[ids.first];
      launch.arguments = arguments[ids.second];
    }
  }

  void link_snapshots() {
    ById<Index> launches = index_by(all_.launch_ids, [](const CommandIds& ids) { return ids.id; });
    for (record::Snapshot& taken : all_.snapshots) {
      if (launches[taken.launch] == kNone) continue;
      Index& index = capture_.launches[launches[taken.launch]].snapshot;
      if (index == kNone) {
        index = static_cast<Index>(capture_.snapshots.size());
        capture_.snapshots.emplace_back();
      }
      Snapshot& snapshot = capture_.snapshots[index];
      if (taken.failure.empty()) {
        (taken.after ? snapshot.after : snapshot.before) = std::move(taken.parts);
      } else {
        snapshot.failure = std::move(taken.failure);
      }
    }
    for (record::Replacement& replacement : all_.replacements) {
      if (launches[replacement.launch] != kNone)
        capture_.replacements.emplace_back(launches[replacement.launch], std::move(replacement.refusal));
    }
  }

  void place_times() {
    ById<Index> times =
        index_by(all_.times, [](const record::DeviceTimes& stamps) { return stamps.command; });
    std::map<std::pair<Index, Index>, std::vector<StampedCommand>> by_device;
    const auto add = [&](auto& commands, const std::vector<CommandIds>& ids) {
      for (std::size_t index = 0; index < commands.size(); ++index) {
        Command& command = commands[index];
        const Index stamps = times[ids[index].id];
        if (stamps == kNone || command.queue == kNone) continue;
        const Queue& queue = capture_.queues[command.queue];
        by_device[{queue.process, queue.device}].push_back({&command, &all_.times[stamps]});
        command.finished = true;
      }
    };
    add(capture_.launches, all_.launch_ids);
    add(capture_.transfers, all_.transfer_ids);
    add(capture_.snapshot_reads, snapshot_read_ids_);
    for (const auto& device : by_device)
      place_on_host_clock(device.second, capture_, capture_.file->header().origin_ns);
  }

  Gathered& all_;
  Capture& capture_;
  ById<Index> devices_{{}, kNone}, queues_{{}, kNone}, kernels_{{}, kNone};
  std::vector<CommandIds> snapshot_read_ids_;
};

}  // namespace

void link_records(Gathered& gathered) { Linker(gathered).run(); }

}  // namespace clscope::capture
