#include <fmt/core.h>

#include <utility>

#include "engine/opencl/handles.h"
#include "engine/opencl/remote_device.h"

namespace clscope {
namespace {

// The non-empty events of a wait list, on the stack unless there are many.
class WaitList {
 public:
  explicit WaitList(std::span<const Event> events) {
    if (events.size() > few_.size()) many_.resize(events.size());
    cl_event* list = many_.empty() ? few_.data() : many_.data();
    for (const Event& event : events) {
      if (event) list[count_++] = event.handle()();
    }
  }
  cl_uint count() const { return count_; }
  const cl_event* data() const {
    if (count_ == 0) return nullptr;
    return many_.empty() ? few_.data() : many_.data();
  }

 private:
  std::array<cl_event, 16> few_{};
  std::vector<cl_event> many_;
  cl_uint count_ = 0;
};

// Calls a clEnqueue function with the three arguments that all of them end in.
template <class Function, class... Arguments>
cl_int enqueue(Sync sync, Function function, Arguments... arguments) {
  const WaitList waits(sync.after);
  cl_event made = nullptr;
  const cl_int status = function(arguments..., waits.count(), waits.data(), sync.event ? &made : nullptr);
  if (status == CL_SUCCESS && sync.event) *sync.event = Event(cl::Event(made));
  return status;
}

void check_transfer(cl_int status, const char* verb, const Buffer& buffer, std::size_t offset,
                    std::size_t bytes) {
  if (status == CL_SUCCESS) return;
  throw OpenClError(
      fmt::format("{} {} bytes at offset {} of a buffer of {} bytes", verb, bytes, offset, buffer.bytes()),
      status);
}

// Not every driver checks the range, or checks it without overflow.
void check_range(const char* verb, const Buffer& buffer, std::size_t offset, std::size_t bytes) {
  if (offset > buffer.bytes() || bytes > buffer.bytes() - offset) {
    check_transfer(CL_INVALID_VALUE, verb, buffer, offset, bytes);
  }
}

std::string describe(const cl::NDRange& range) {
  if (range.dimensions() == 0) return "none";
  std::string text = std::to_string(range.get()[0]);
  for (std::size_t axis = 1; axis < range.dimensions(); ++axis) text += fmt::format("x{}", range.get()[axis]);
  return text;
}

}  // namespace

void wait_for(std::span<const Event> events) {
  // One by one, since they may belong to different contexts.
  for (const Event& event : events) event.wait();
}

void Event::wait() const {
  if (*this) check_status(wait_unless_lost(event_()), "waiting for a command");
}

Profile Event::profile() const {
  wait();
  const auto time = [&](cl_profiling_info name) {
    cl_ulong nanoseconds = 0;
    check_status(event_.getProfilingInfo(name, &nanoseconds), "reading a command's profile");
    return nanoseconds;
  };
  return {time(CL_PROFILING_COMMAND_QUEUED), time(CL_PROFILING_COMMAND_SUBMIT),
          time(CL_PROFILING_COMMAND_START), time(CL_PROFILING_COMMAND_END)};
}

Queue::Queue(const Context& context, bool profiling) : context_(context) {
  const auto make = [context, profiling] {
    cl_int status = CL_SUCCESS;
    cl::CommandQueue queue(context.handle(), context.device(), profiling ? CL_QUEUE_PROFILING_ENABLE : 0,
                           &status);
    if (status != CL_SUCCESS) throw OpenClError("creating a queue on " + context.device_name(), status);
    return queue;
  };
  queue_ = {made_on(context.device(), make), if_remote(context.device())};
}

void Queue::launch_in_full(const Kernel& kernel, const cl::NDRange& global, const cl::NDRange& local,
                           const cl::NDRange& offset, Sync sync) {
  if (!agree(global, local, offset)) refuse_launch(kernel, global, local, CL_INVALID_WORK_DIMENSION);
  if (kernel.prints() && context_.console()) {
    context_.console()->printing_starts(context_.device_name(), kernel.name());
    printing_ = true;
  }
  const cl_int status =
      enqueue(sync, clEnqueueNDRangeKernel, queue_(), kernel.handle()(),
              static_cast<cl_uint>(global.dimensions()), sizes(offset), global.get(), sizes(local));
  if (status != CL_SUCCESS) refuse_launch(kernel, global, local, status);
}

void Queue::refuse_launch(const Kernel& kernel, const cl::NDRange& global, const cl::NDRange& local,
                          cl_int status) {
  throw OpenClError(fmt::format("launching kernel {} (global size {}, local size {})", kernel.name(),
                                describe(global), describe(local)),
                    status);
}

void Queue::read(const Buffer& buffer, std::size_t offset, std::size_t bytes, void* to, Blocking blocking,
                 Sync sync) {
  check_range("reading", buffer, offset, bytes);
  const bool blocks = blocking == Blocking::Yes;
  const bool driver_blocks = blocks && !context_.is_remote();
  if (bytes == 0) {
    marker(sync);
  } else {
    check_transfer(enqueue(sync, clEnqueueReadBuffer, queue_(), buffer.handle()(), cl_bool{driver_blocks},
                           offset, bytes, to),
                   "reading", buffer, offset, bytes);
  }
  if (blocks && (!driver_blocks || printing_ || bytes == 0)) finish();
}

void Queue::write(const Buffer& buffer, std::size_t offset, std::size_t bytes, const void* from,
                  Blocking blocking, Sync sync) {
  check_range("writing", buffer, offset, bytes);
  if (bytes == 0) return marker(sync);
  const bool blocks = blocking == Blocking::Yes;
  const bool driver_blocks = blocks && !context_.is_remote();
  check_transfer(enqueue(sync, clEnqueueWriteBuffer, queue_(), buffer.handle()(), cl_bool{driver_blocks},
                         offset, bytes, from),
                 "writing", buffer, offset, bytes);
  if (blocks && !driver_blocks) finish();
}

void Queue::fill_zero(const Buffer& buffer, std::size_t offset, std::size_t bytes, Sync sync) {
  check_range("clearing", buffer, offset, bytes);
  if (bytes == 0) return marker(sync);
  // Drivers fill pattern by pattern, so the widest that divides the range is the fastest.
  static constexpr std::array<char, 128> kZeros{};
  std::size_t pattern = kZeros.size();
  while ((offset | bytes) % pattern != 0) pattern /= 2;
  check_transfer(
      enqueue(sync, clEnqueueFillBuffer, queue_(), buffer.handle()(), kZeros.data(), pattern, offset, bytes),
      "clearing", buffer, offset, bytes);
}

void Queue::copy(const Buffer& from, std::size_t from_offset, const Buffer& to, std::size_t to_offset,
                 std::size_t bytes, Sync sync) {
  check_range("copying", from, from_offset, bytes);
  check_range("overwriting", to, to_offset, bytes);
  if (bytes == 0) return marker(sync);
  check_transfer(enqueue(sync, clEnqueueCopyBuffer, queue_(), from.handle()(), to.handle()(), from_offset,
                         to_offset, bytes),
                 "copying", from, from_offset, bytes);
}

void Queue::barrier(Sync sync) {
  check_status(enqueue(sync, clEnqueueBarrierWithWaitList, queue_()), "enqueueing a barrier");
}

void Queue::marker(Sync sync) {
  check_status(enqueue(sync, clEnqueueMarkerWithWaitList, queue_()), "enqueueing a marker");
}

void Queue::flush() { check_status(queue_.flush(), "flushing the queue"); }

void Queue::finish() {
  Event last;
  if (context_.is_remote()) marker({.event = &last});
  const cl_int status = last ? wait_unless_lost(last.handle()()) : queue_.finish();
  if (std::exchange(printing_, false)) context_.console()->printing_ended(context_.device_name());
  check_status(status, "finishing the queue");
}

}  // namespace clscope
