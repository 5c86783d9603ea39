#include "app/recorder/commands.h"

#include "app/recorder/snapshots.h"

namespace clscope::recorder {

Enqueue::Enqueue(Call& call, cl_command_queue handle, cl_uint count, const cl_event* waits, cl_event* event)
    : queue(call.recording ? find_queue(handle) : nullptr),
      count(count),
      waits(waits),
      event(event),
      call_(call),
      users_waits_(waits, waits == nullptr ? 0 : count),
      users_event_(event),
      guards_(snapshots_after(users_waits_)) {
  for (cl_event guard : guards_) also_wait_for(guard);
}

Enqueue::~Enqueue() {
  if (own_event_ != nullptr) driver_of(own_event_).clReleaseEvent(own_event_);
  for (cl_event held : guards_) driver_of(held).clReleaseEvent(held);
}

std::vector<Handle> Enqueue::users_waits() const {
  std::vector<Handle> handles;
  for (cl_event waited : users_waits_) handles.push_back(number_of(waited));
  return handles;
}

void Enqueue::also_wait_for(cl_event other) {
  if ((count == 0) != (waits == nullptr)) return;
  if (all_waits_.empty()) all_waits_.assign(users_waits_.begin(), users_waits_.end());
  all_waits_.push_back(other);
  count = static_cast<cl_uint>(all_waits_.size());
  waits = all_waits_.data();
}

void Enqueue::done(Id command) {
  call_.made = users_event_ == nullptr ? 0 : number_of(*users_event_);
  call_.command = command;
  call_.commit();
  if (event == nullptr || *event == nullptr) return;
  const cl_icd_dispatch& real = driver_of(*event);
  if (command == 0 || !queue->timed) return;
  cl_event held = *event;
  if (std::exchange(own_event_, nullptr) == nullptr) real.clRetainEvent(held);
  read_times_later(*queue, held, command, call_.ended);
}

cl_int enqueue_marker(Call& call, CLSCOPE_REAL(clEnqueueMarker) real, cl_command_queue queue,
                      cl_event* event) {
  if (call.forward(real, queue, event) == CL_SUCCESS && event != nullptr) call.made = number_of(*event);
  return call.status;
}

cl_int enqueue_wait(Call& call, CLSCOPE_REAL(clEnqueueWaitForEvents) real, cl_command_queue queue,
                    cl_uint count, const cl_event* waits) {
  const Enqueue command(call, queue, count, waits, nullptr);
  return call.forward(real, queue, command.count, command.waits);
}

}  // namespace clscope::recorder
