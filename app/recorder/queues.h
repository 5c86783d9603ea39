// Queues and their commands' times on the device. The recorder switches profiling on and holds each
// command's event until it has read it, and hides both from the program's queries.
#pragma once

#include <deque>

#include "app/recorder/objects.h"
#include "app/recorder/property_list.h"

namespace clscope::recorder {

struct Queue {
  Id id = 0;
  cl_command_queue handle = nullptr;
  cl_context context = nullptr;
  cl_device_id device = nullptr;
  bool out_of_order = false;
  bool timed = false;
  bool hides_profiling = false;
  PropertyList<cl_queue_properties> users_properties;

  struct Command {
    cl_event event;
    Id id;
  };
  // These three are guarded by state_mutex.
  std::deque<Command> unread;
  std::size_t read_at = 0;  // that many unread ones
  Time read_by = 0;
  std::atomic<const ThreadState*> reader = nullptr;
};

// Null for what is no queue. One that an extension made is adopted here.
std::shared_ptr<Queue> find_queue(cl_command_queue handle);

// Writes its times and releases its event. False where it has not finished.
bool read_times(const Queue::Command& command);

// Takes over one reference to the event. Events are read in batches, and whenever the program has waited.
void read_times_later(Queue& queue, cl_event event, Id command, Time now);
void read_finished_times(Queue& queue);

// Releases every event and snapshot that has finished, so that reference counts are as without the recorder.
void let_go_of_finished_work();

cl_command_queue create_queue(Call& call, CLSCOPE_REAL(clCreateCommandQueue) real, cl_context context,
                              cl_device_id device, cl_command_queue_properties flags, cl_int* status);
cl_command_queue create_queue_with_properties(Call& call,
                                              CLSCOPE_REAL(clCreateCommandQueueWithProperties) real,
                                              cl_context context, cl_device_id device,
                                              const cl_queue_properties* properties, cl_int* status);
cl_int release_queue(Call& call, CLSCOPE_REAL(clReleaseCommandQueue) real, cl_command_queue handle);
cl_int queue_info(Call& call, CLSCOPE_REAL(clGetCommandQueueInfo) real, cl_command_queue handle, cl_uint name,
                  std::size_t room, void* value, std::size_t* needed);
cl_int finish(Call& call, CLSCOPE_REAL(clFinish) real, cl_command_queue handle);
cl_int wait_for_events(Call& call, CLSCOPE_REAL(clWaitForEvents) real, cl_uint count, const cl_event* events);
cl_int event_info(Call& call, CLSCOPE_REAL(clGetEventInfo) real, cl_event event, cl_uint name,
                  std::size_t room, void* value, std::size_t* needed);
cl_int profiling_info(Call& call, CLSCOPE_REAL(clGetEventProfilingInfo) real, cl_event event, cl_uint name,
                      std::size_t room, void* value, std::size_t* needed);

}  // namespace clscope::recorder
