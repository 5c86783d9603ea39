#include "app/recorder/queues.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <span>

#include "app/recorder/contexts.h"
#include "app/recorder/snapshots.h"

namespace clscope::recorder {
namespace {

// Asking about an event that has not finished is slow on a GPU, so it is done seldom.
constexpr std::size_t kBatch = 4096;
constexpr Time kLongestDelay = 50'000'000;
// How many unfinished commands one look at an out-of-order queue passes over.
constexpr int kMostSkipped = 64;

// A released queue stays until its handle is used again, since its events may outlive it.
using Queues = Objects<Queue>;

// The events are the parent's, and the driver's threads are gone.
void forget_events_after_fork() {
  for (const auto& queue : Queues::all().list()) {
    queue->unread.clear();
    queue->reader = nullptr;
  }
  forget_snapshots();
}

std::shared_ptr<Queue> adopt_queue(cl_command_queue handle, bool hides_profiling,
                                   const cl_queue_properties* properties) {
  // Registered this late, so that it runs before the exit handlers that a driver adds with its context.
  [[maybe_unused]] static const int registered =
      std::atexit(let_go_of_finished_work) + pthread_atfork(nullptr, nullptr, forget_events_after_fork);
  const auto info = driver_of(handle).clGetCommandQueueInfo;
  const auto flags = query<cl_command_queue_properties>(info, handle, CL_QUEUE_PROPERTIES);
  auto queue = std::make_shared<Queue>();
  queue->handle = handle;
  queue->context = query<cl_context>(info, handle, CL_QUEUE_CONTEXT);
  queue->device = query<cl_device_id>(info, handle, CL_QUEUE_DEVICE);
  if (queue->context == nullptr) return nullptr;
  queue->id = file->new_id();
  queue->out_of_order = (flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
  queue->timed = (flags & CL_QUEUE_PROFILING_ENABLE) != 0 && file->header().device_times != 0;
  queue->hides_profiling = hides_profiling;
  queue->users_properties = PropertyList(properties);
  if (may_record())
    write(record::Queue{queue->id, number_of(handle), file->now(), device_id(queue->device),
                        queue->out_of_order});
  Queues::all().add(handle, queue);
  return queue;
}

// `create` takes the flags. Where the driver refuses profiling, the program's own request decides.
cl_command_queue create_profiled(cl_command_queue_properties flags, const cl_queue_properties* properties,
                                 auto create) {
  const bool adds = file->header().device_times != 0 && may_record() &&
                    (flags & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE)) == 0;
  cl_command_queue profiled = adds ? create(flags | CL_QUEUE_PROFILING_ENABLE) : nullptr;
  cl_command_queue handle = profiled != nullptr ? profiled : create(flags);
  if (handle != nullptr) adopt_queue(handle, profiled != nullptr, properties);
  return handle;
}

std::shared_ptr<Queue> queue_of(cl_event event) {
  return Queues::all().find(
      query<cl_command_queue>(driver_of(event).clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE));
}

// Makes this thread the only one that reads a queue's events. It waits only briefly for another, and not at
// all for itself, as when releasing an event has called back into the program.
class Reading {
 public:
  Reading(Queue& queue, int tries) : queue_(queue) {
    for (const ThreadState* other = nullptr;; other = nullptr, sched_yield()) {
      granted_ = queue.reader.compare_exchange_strong(other, &this_thread);
      if (granted_ || other == &this_thread || --tries == 0) return;
    }
  }
  ~Reading() {
    if (granted_) queue_.reader = nullptr;
  }
  Reading(const Reading&) = delete;
  Reading& operator=(const Reading&) = delete;

  explicit operator bool() const { return granted_; }

 private:
  Queue& queue_;
  bool granted_ = false;
};
constexpr int kPatient = 10'000;

void read_finished(Queue& queue, int tries) {
  const Reading reading(queue, tries);
  if (!reading) return;
  std::unique_lock lock(state_mutex);
  int skipped = 0;
  for (std::size_t left = queue.unread.size(); left > 0 && skipped < kMostSkipped; --left) {
    const Queue::Command command = queue.unread.front();
    lock.unlock();
    const bool finished = read_times(command);
    lock.lock();
    if (!finished && !queue.out_of_order) break;
    queue.unread.pop_front();
    if (finished) continue;
    queue.unread.push_back(command);
    ++skipped;
  }
  queue.read_at = queue.unread.size() + kBatch;
}

}  // namespace

bool read_times(const Queue::Command& command) {
  const cl_icd_dispatch& real = driver_of(command.event);
  const auto state = query<cl_int>(real.clGetEventInfo, command.event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  if (state > CL_COMPLETE) return false;
  std::array<cl_ulong, 4> stamps{};
  for (cl_uint index = 0; index < stamps.size() && state == CL_COMPLETE; ++index)
    stamps[index] =
        query<cl_ulong>(real.clGetEventProfilingInfo, command.event, CL_PROFILING_COMMAND_QUEUED + index);
  const auto step = [&](std::size_t to) { return static_cast<Time>(stamps[to] - stamps[to - 1]); };
  write(record::DeviceTimes{command.id, stamps[0], step(1), step(2), step(3)});
  real.clReleaseEvent(command.event);
  return true;
}

std::shared_ptr<Queue> find_queue(cl_command_queue handle) {
  auto known = Queues::all().find(handle);
  return known != nullptr || handle == nullptr ? known : adopt_queue(handle, false, nullptr);
}

void read_times_later(Queue& queue, cl_event event, Id command, Time now) {
  {
    const std::scoped_lock lock(state_mutex);
    queue.unread.push_back({event, command});
    if (queue.unread.size() == 1) queue.read_by = now + kLongestDelay;
    if (queue.unread.size() < std::max(queue.read_at, kBatch) && now < queue.read_by) return;
    queue.read_by = now + kLongestDelay;
  }
  read_finished(queue, 1);
}

void read_finished_times(Queue& queue) {
  if (queue.timed) read_finished(queue, 1);
}

void let_go_of_finished_work() {
  try {
    store_finished_snapshots();
    for (const auto& queue : Queues::all().list()) read_finished(*queue, kPatient);
  } catch (const std::bad_alloc&) {  // it is also an exit handler
    file->set_state(State::OutOfMemory);
  }
}

cl_command_queue create_queue(Call& call, CLSCOPE_REAL(clCreateCommandQueue) real, cl_context context,
                              cl_device_id device, cl_command_queue_properties flags, cl_int* status) {
  return create_profiled(flags, nullptr, [&](cl_command_queue_properties chosen) {
    return call.forward(real, context, device, chosen, status);
  });
}

cl_command_queue create_queue_with_properties(Call& call,
                                              CLSCOPE_REAL(clCreateCommandQueueWithProperties) real,
                                              cl_context context, cl_device_id device,
                                              const cl_queue_properties* properties, cl_int* status) {
  const PropertyList users(properties);
  const cl_queue_properties flags = users.value(CL_QUEUE_PROPERTIES);
  return create_profiled(flags, properties, [&](cl_command_queue_properties chosen) {
    return call.forward(real, context, device,
                        chosen == flags ? properties : users.with(CL_QUEUE_PROPERTIES, chosen).data(),
                        status);
  });
}

cl_int release_queue(Call& call, CLSCOPE_REAL(clReleaseCommandQueue) real, cl_command_queue handle) {
  store_finished_snapshots();
  if (const auto queue = Queues::all().find(handle)) read_finished_times(*queue);
  return call.forward(real, handle);
}

cl_int queue_info(Call& call, CLSCOPE_REAL(clGetCommandQueueInfo) real, cl_command_queue handle, cl_uint name,
                  std::size_t room, void* value, std::size_t* needed) {
  if (name == CL_QUEUE_REFERENCE_COUNT) let_go_of_finished_work();
  const auto queue = Queues::all().find(handle);
  const bool hides = queue != nullptr && queue->hides_profiling;
  // A driver before OpenCL 3.0 refuses this query.
  if (hides && name == CL_QUEUE_PROPERTIES_ARRAY && real(handle, name, 0, nullptr, nullptr) == CL_SUCCESS)
    return queue->users_properties.give(call, room, value, needed);
  call.forward(real, handle, name, room, value, needed);
  if (hides && name == CL_QUEUE_PROPERTIES && call.succeeded() && value != nullptr)
    *static_cast<cl_command_queue_properties*>(value) &=
        ~cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE};
  return call.status;
}

cl_int finish(Call& call, CLSCOPE_REAL(clFinish) real, cl_command_queue handle) {
  call.forward(real, handle);
  call.commit();
  store_finished_snapshots();
  if (const auto queue = Queues::all().find(handle)) read_finished_times(*queue);
  return call.status;
}

cl_int wait_for_events(Call& call, CLSCOPE_REAL(clWaitForEvents) real, cl_uint count,
                       const cl_event* events) {
  call.forward(real, count, events);
  call.commit();
  if (!call.succeeded()) return call.status;
  await_snapshots_after({events, count});
  std::shared_ptr<Queue> previous;
  for (cl_event event : std::span(events, file->header().device_times != 0 ? count : 0)) {
    const auto queue = queue_of(event);
    if (queue != nullptr && std::exchange(previous, queue) != queue) read_finished_times(*queue);
  }
  return call.status;
}

cl_int event_info(Call& call, CLSCOPE_REAL(clGetEventInfo) real, cl_event event, cl_uint name,
                  std::size_t room, void* value, std::size_t* needed) {
  if (name != CL_EVENT_REFERENCE_COUNT || event == nullptr || value == nullptr) {
    call.forward(real, event, name, room, value, needed);
    if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && call.succeeded() && value != nullptr &&
        *static_cast<cl_int*>(value) == CL_COMPLETE)
      await_snapshots_after({&event, 1});
    return call.status;
  }
  store_finished_snapshots();
  const auto queue = queue_of(event);
  std::optional<Reading> reading;
  if (queue != nullptr) reading.emplace(*queue, kPatient);
  if (call.forward(real, event, name, room, value, needed) != CL_SUCCESS) return call.status;
  int own = references_of_snapshots(event);
  if (const std::scoped_lock lock(state_mutex); queue != nullptr)
    own += static_cast<int>(std::ranges::count(queue->unread, event, &Queue::Command::event));
  cl_uint& references = *static_cast<cl_uint*>(value);
  references = static_cast<cl_uint>(std::max(static_cast<int>(references) - own, 1));
  return CL_SUCCESS;
}

cl_int profiling_info(Call& call, CLSCOPE_REAL(clGetEventProfilingInfo) real, cl_event event, cl_uint name,
                      std::size_t room, void* value, std::size_t* needed) {
  const auto queue = queue_of(event);
  if (queue != nullptr && queue->hides_profiling)
    return call.forward(+[] { return cl_int{CL_PROFILING_INFO_NOT_AVAILABLE}; });
  return call.forward(real, event, name, room, value, needed);
}

}  // namespace clscope::recorder
