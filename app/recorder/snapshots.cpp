#include "app/recorder/snapshots.h"

#include <unistd.h>

#include <set>

#include "app/recorder/readings.h"

namespace clscope::recorder {
namespace {

constexpr Time kLongestWait = 1'000'000'000;

using ReadingsList = std::vector<std::shared_ptr<Readings>>;

// These are guarded by state_mutex.
constinit ReadingsList* unfinished = nullptr;
constinit std::set<std::pair<Id, std::string>>* kept_kernels = nullptr;  // by build and name

constinit std::atomic<bool> any_unfinished = false;
constinit std::atomic<int> pending_user_events = 0;

void keep_until_finished(const std::shared_ptr<Readings>& readings) {
  const std::scoped_lock lock(state_mutex);
  if (unfinished == nullptr) unfinished = new ReadingsList;
  unfinished->push_back(readings);
  any_unfinished = true;
}

ReadingsList unfinished_where(auto wanted) {
  ReadingsList found;
  if (!any_unfinished.load(std::memory_order_relaxed)) return found;
  const std::scoped_lock lock(state_mutex);
  std::ranges::copy_if(*unfinished, std::back_inserter(found),
                       [&](const auto& readings) { return wanted(*readings); });
  return found;
}

ReadingsList unfinished_after(std::span<const cl_event> launches) {
  return unfinished_where([&](const Readings& readings) {
    return readings.follows != nullptr && std::ranges::count(launches, readings.follows) > 0;
  });
}

void await(const ReadingsList& all) {
  if (all.empty()) return;
  const Time started = file->now();
  for (const auto& readings : all) {
    if (!readings->have_finished()) driver_of(readings->queue->handle).clFlush(readings->queue->handle);
    for (Time waited = 0; waited < kLongestWait && !readings->have_finished(); waited = file->now() - started)
      usleep(static_cast<useconds_t>(std::min<Time>(waited / 16'000, 1000)));
  }
  write(record::Overhead{started, file->now() - started});
  store_finished_snapshots();
}

// A launch that the driver refuses is taken out of the count again.
bool count_launch(const std::string& kernel, int change, bool& first_wanted) {
  FileHeader& header = file->header();
  bool wanted = header.snapshots == Snapshots::All;
  first_wanted = header.snapshots == Snapshots::First;
  for (SnapshotRule& rule :
       std::span(header.rules).first(std::min<std::size_t>(header.rule_count, header.rules.size()))) {
    if (kernel != rule.kernel.data()) continue;
    wanted |= (std::atomic_ref(rule.seen) += change) == rule.nth;
    first_wanted |= rule.nth == 0;
  }
  return wanted;
}

}  // namespace

SnapshotTaker::SnapshotTaker(Kernel& kernel, Id launch, Enqueue& command)
    : kernel_(kernel), launch_(launch), command_(command) {
  bool first_wanted = false;
  const bool wanted = count_launch(kernel.facts.name, 1, first_wanted);
  if (first_wanted) {
    const std::scoped_lock lock(state_mutex);
    if (kept_kernels == nullptr) kept_kernels = new std::set<std::pair<Id, std::string>>;
    if (!std::exchange(kernel.had_its_first, true))
      is_first_ = kept_kernels->emplace(kernel.facts.build, kernel.facts.name).second;
  }
  if (wanted || is_first_) start();
}

SnapshotTaker::~SnapshotTaker() {
  if (launched_) return;
  bool unused = false;
  count_launch(kernel_.facts.name, -1, unused);
  if (!is_first_) return;
  const std::scoped_lock lock(state_mutex);
  kernel_.had_its_first = false;
  std::erase_if(*kept_kernels, [&](const auto& kept) {
    return kept.first == kernel_.facts.build && kept.second == kernel_.facts.name;
  });
}

void SnapshotTaker::start() {
  std::vector<std::shared_ptr<Memory>> memories;
  std::int64_t bytes = 0;
  const char* failure = nullptr;
  {
    const std::scoped_lock lock(state_mutex);
    for (const auto& memory : kernel_.memories) {
      if (memory == nullptr || std::ranges::count(memories, memory) > 0) continue;
      if (memory->released) failure = "the program had released one of its buffers";
      if (memory->facts.kind == MemoryKind::Pipe) failure = "a pipe cannot be read without emptying it";
      memories.push_back(memory);
      bytes += 2 * static_cast<std::int64_t>(memory->facts.bytes);
    }
  }
  const std::atomic_ref budget(file->header().snapshot_bytes_left);
  if (failure == nullptr && budget.fetch_sub(bytes) < bytes) {
    budget += bytes;
    failure = "its buffers did not fit in what was left of the snapshot budget";
  }
  if (failure != nullptr) return write(record::Snapshot{launch_, false, {}, failure});

  const std::span waits(command_.waits, command_.count);
  before_ = std::make_shared<Readings>(launch_, false, command_.queue, memories, waits);
  keep_until_finished(before_);
  for (const Readings::Reading& read : before_->reads) {
    if (command_.queue->out_of_order) command_.also_wait_for(read.done);
  }
  command_.need_event();
  // Stored before the launch, they are there to replay one that crashes.
  if (pending_user_events == 0) await({before_});
}

void SnapshotTaker::read_afterwards() {
  launched_ = true;
  if (before_ == nullptr) return;
  std::vector<std::shared_ptr<Memory>> memories;
  for (const Readings::Reading& read : before_->reads) memories.push_back(read.memory);
  after_ = std::make_shared<Readings>(launch_, true, command_.queue, memories, std::span(command_.event, 1));
  after_->follows = *command_.event;
  keep_until_finished(after_);
}

void SnapshotTaker::finish() {
  if (after_ != nullptr && pending_user_events == 0) await({after_});
}

void store_finished_snapshots() {
  for (const auto& readings : unfinished_where([](const Readings&) { return true; })) {
    if (!readings->have_finished()) continue;
    {
      const std::scoped_lock lock(state_mutex);
      if (std::erase(*unfinished, readings) == 0) continue;  // another thread has it
      any_unfinished = !unfinished->empty();
    }
    const Time started = file->now();
    readings->store();
    write(record::Overhead{started, file->now() - started});
  }
}

std::vector<cl_event> snapshots_after(std::span<const cl_event> launches) {
  std::vector<cl_event> events;
  for (const auto& readings : unfinished_after(launches)) {
    for (const Readings::Reading& read : readings->reads) {
      events.push_back(read.done);
      driver_of(read.done).clRetainEvent(read.done);
    }
  }
  return events;
}

void await_snapshots_after(std::span<const cl_event> launches) { await(unfinished_after(launches)); }

void await_snapshots_of(const Memory& memory) {
  await(unfinished_where([&](const Readings& readings) {
    return std::ranges::any_of(readings.reads,
                               [&](const auto& read) { return read.memory.get() == &memory; });
  }));
}

int references_of_snapshots(cl_event event) {
  int references = 0;
  for (const auto& readings : unfinished_where([](const Readings&) { return true; })) {
    for (const auto& [awaited, count] : readings->added_references)
      references += awaited == event ? count : 0;
  }
  if (references == 0) return 0;
  return query<cl_int>(driver_of(event).clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) >
                 CL_COMPLETE
             ? references
             : 0;
}

void forget_snapshots() {
  unfinished = nullptr;  // not destroyed, since that would call the driver
  any_unfinished = false;
}

cl_event create_user_event(Call& call, CLSCOPE_REAL(clCreateUserEvent) real, cl_context context,
                           cl_int* status) {
  cl_event event = call.forward(real, context, status);
  if (event != nullptr) ++pending_user_events;
  return event;
}

cl_int set_user_event(Call& call, CLSCOPE_REAL(clSetUserEventStatus) real, cl_event event, cl_int state) {
  if (call.forward(real, event, state) == CL_SUCCESS) --pending_user_events;
  return call.status;
}

}  // namespace clscope::recorder
