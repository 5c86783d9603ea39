// Thin handles over OpenCL-CLHPP that check their arguments and name what went wrong.
// Setting an argument and enqueueing are inline and allocate nothing; failures are out of line.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <type_traits>

#include "engine/opencl/driver_output.h"
#include "engine/opencl/kernel_signature.h"
#include "engine/opencl/remote_device.h"
#include "engine/opencl/status.h"

namespace clscope {

// One device with its context. Copies share it.
class Context {
 public:
  // With a console, which must outlive the context, the device's printf goes there.
  explicit Context(const cl::Device& device, DriverOutput* console = nullptr);
  // Wraps a context that was made elsewhere.
  Context(const cl::Device& device, const cl::Context& context);

  const cl::Device& device() const;
  const cl::Context& handle() const;
  const std::string& device_name() const;
  // The platform's name and version, the device's version and the driver's.
  const std::string& driver_identity() const;
  bool has_extension(std::string_view name) const;
  // On another machine, through PoCL-Remote. Waiting for such a device throws once it is not reachable.
  bool is_remote() const;
  bool reachable() const;
  PrintfRoute printf_route() const;
  DriverOutput* console() const;
  // Expires with the last copy of this wrapper.
  std::weak_ptr<const void> lifetime() const { return state_; }

 private:
  struct State;
  std::shared_ptr<State> state_;
};

class Buffer {
 public:
  Buffer() = default;  // a null pointer as an argument
  Buffer(const Context& context, std::size_t bytes, cl_mem_flags flags = CL_MEM_READ_WRITE,
         void* host = nullptr);
  std::size_t bytes() const { return bytes_; }
  const cl::Buffer& handle() const { return buffer_; }

 private:
  Held<cl::Buffer> buffer_;
  std::size_t bytes_ = 0;
};

struct LocalBytes {
  std::size_t bytes;
};

// Copies share the arguments. Use it from one thread at a time.
class Kernel {
 public:
  Kernel() = default;
  // `prints` says that the kernel may call printf, so that queues tell the console whose output comes.
  Kernel(cl::Kernel kernel, std::shared_ptr<const KernelSignature> signature, bool prints = false,
         cl_device_id remote = nullptr);

  void set(cl_uint index, const Buffer& buffer) { pass(index, kBuffer, sizeof(cl_mem), &buffer.handle()()); }
  void set(cl_uint index, LocalBytes local) { pass(index, kLocal, local.bytes, nullptr); }
  void set(cl_uint index, const cl::Image& image) { pass(index, kImage, sizeof(cl_mem), &image()); }
  void set(cl_uint index, const cl::Sampler& sampler) {
    pass(index, kSampler, sizeof(cl_sampler), &sampler());
  }

  template <class T>
  void set(cl_uint index, const T& scalar_or_vector) {
    static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>, "pass a value or a Buffer");
    set_bytes(index, &scalar_or_vector, sizeof(T));
  }

  // A scalar, vector or struct whose size is known only at run time.
  void set_bytes(cl_uint index, const void* value, std::size_t bytes) {
    pass(index, bytes != 0 && bytes <= kLargestVector ? static_cast<Shape>(bytes) : kOtherValue, bytes,
         value);
  }

  template <class... T>
  void set_all(const T&... arguments) {
    cl_uint index = 0;
    (set(index++, arguments), ...);
  }

  const cl::Kernel& handle() const { return kernel_; }
  const KernelSignature& signature() const;
  const std::string& name() const { return signature().name; }
  bool prints() const { return prints_; }

 private:
  // What a parameter takes: a value of 1 to 128 bytes, or one of these.
  using Shape = std::uint8_t;
  static constexpr Shape kUnknown = 0, kLargestVector = 128, kOtherValue = 129, kBuffer = 130, kLocal = 131,
                         kImage = 132, kSampler = 133;

  // Drivers read any eight bytes as a buffer's handle and crash, so the shape is checked here.
  [[gnu::always_inline]] void pass(cl_uint index, Shape shape, std::size_t bytes, const void* value) {
    if (index >= shapes_.size() || shapes_[index] != shape || bytes == 0) [[unlikely]]
      vet(index, shape, bytes);
    const cl_int status = clSetKernelArg(kernel_(), index, bytes, value);
    if (status != CL_SUCCESS) [[unlikely]]
      refuse(index, shape, bytes, status);
  }
  static Shape shape_of(const KernelParameter& parameter);
  void vet(cl_uint index, Shape shape, std::size_t bytes) const;
  [[noreturn]] void refuse(cl_uint index, Shape shape, std::size_t bytes, cl_int status) const;

  Held<cl::Kernel> kernel_;
  bool prints_ = false;
  std::array<Shape, 55> shapes_{};  // of the first parameters; the rest go through vet()
  std::shared_ptr<const KernelSignature> signature_;
};

struct Profile {
  std::uint64_t queued, submitted, started, ended;  // nanoseconds
};

// Empty until a command fills it.
class Event {
 public:
  Event() = default;
  explicit Event(cl::Event event) : event_(std::move(event)) {}

  explicit operator bool() const { return event_() != nullptr; }
  void wait() const;
  // Waits for the command, whose queue must have been made with profiling.
  Profile profile() const;
  const cl::Event& handle() const { return event_; }

 private:
  cl::Event event_;
};

// Empty events are skipped.
void wait_for(std::span<const Event> events);

// What a command waits for (empty events are skipped), and where its own event goes.
struct Sync {
  std::span<const Event> after;
  Event* event = nullptr;
};

enum class Blocking : bool { No, Yes };

// An in-order queue. Use it from one thread at a time. Transfers of no bytes only keep their order.
class Queue {
 public:
  explicit Queue(const Context& context, bool profiling = false);

  void task(const Kernel& kernel, Sync sync = {}) { launch(kernel, {1}, {1}, cl::NullRange, sync); }

  [[gnu::always_inline]] void launch(const Kernel& kernel, const cl::NDRange& global,
                                     const cl::NDRange& local = cl::NullRange,
                                     const cl::NDRange& offset = cl::NullRange, Sync sync = {}) {
    if (!sync.after.empty() || sync.event || kernel.prints() || !agree(global, local, offset)) [[unlikely]] {
      launch_in_full(kernel, global, local, offset, sync);
      return;
    }
    const cl_int status =
        clEnqueueNDRangeKernel(queue_(), kernel.handle()(), static_cast<cl_uint>(global.dimensions()),
                               sizes(offset), global.get(), sizes(local), 0, nullptr, nullptr);
    if (status != CL_SUCCESS) [[unlikely]]
      refuse_launch(kernel, global, local, status);
  }

  void read(const Buffer& buffer, std::size_t offset, std::size_t bytes, void* to,
            Blocking blocking = Blocking::Yes, Sync sync = {});
  void write(const Buffer& buffer, std::size_t offset, std::size_t bytes, const void* from,
             Blocking blocking = Blocking::Yes, Sync sync = {});
  void fill_zero(const Buffer& buffer, std::size_t offset, std::size_t bytes, Sync sync = {});
  void copy(const Buffer& from, std::size_t from_offset, const Buffer& to, std::size_t to_offset,
            std::size_t bytes, Sync sync = {});
  void barrier(Sync sync = {});
  void marker(Sync sync = {});
  void flush();
  // After this, and after a blocking read, all that the kernels printed is in the console.
  void finish();
  const cl::CommandQueue& handle() const { return queue_; }

 private:
  static const std::size_t* sizes(const cl::NDRange& range) {
    return range.dimensions() == 0 ? nullptr : range.get();
  }
  static bool agree(const cl::NDRange& global, const cl::NDRange& local, const cl::NDRange& offset) {
    return (local.dimensions() == 0 || local.dimensions() == global.dimensions()) &&
           (offset.dimensions() == 0 || offset.dimensions() == global.dimensions());
  }
  void launch_in_full(const Kernel& kernel, const cl::NDRange& global, const cl::NDRange& local,
                      const cl::NDRange& offset, Sync sync);
  [[noreturn]] static void refuse_launch(const Kernel& kernel, const cl::NDRange& global,
                                         const cl::NDRange& local, cl_int status);

  Held<cl::CommandQueue> queue_;
  Context context_;
  bool printing_ = false;
};

}  // namespace clscope
