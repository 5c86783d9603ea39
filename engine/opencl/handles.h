// Thin handles over OpenCL-CLHPP that check their arguments and name what went wrong.
#pragma once

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <cstdint>
#include <span>
#include <string>

#include "engine/job/error.h"

namespace clscope {

class Console;

// A failed OpenCL call; the message holds the status by name.
class OpenClError : public Error {
 public:
  OpenClError(const std::string& action, cl_int status);
  cl_int status() const;
};

// One device with its context. With a console, the device's printf goes there.
class Context {
 public:
  explicit Context(const cl::Device& device, Console* console = nullptr);
  const cl::Device& device() const;
  const cl::Context& handle() const;
  const std::string& device_name() const;
  bool has_extension(std::string_view name) const;
};

class Buffer {
 public:
  Buffer() = default;  // a null pointer as an argument
  Buffer(const Context& context, std::size_t bytes, cl_mem_flags flags = CL_MEM_READ_WRITE,
         void* host = nullptr);
  std::size_t bytes() const;
  const cl::Buffer& handle() const;
};

struct LocalBytes {
  std::size_t bytes;
};

class Kernel {
 public:
  void set(cl_uint index, const Buffer& buffer);
  void set(cl_uint index, LocalBytes local);
  template <class T>
  void set(cl_uint index, const T& scalar_or_vector);
  template <class... T>
  void set_all(const T&... arguments);
  const cl::Kernel& handle() const;
};

struct Profile {
  std::uint64_t queued, submitted, started, ended;  // nanoseconds
};

class Event {
 public:
  void wait() const;
  Profile profile() const;
};

// What a command waits for (empty events are skipped), and where its own event goes.
struct Sync {
  std::span<const Event> after;
  Event* event = nullptr;
};

enum class Blocking : bool { No, Yes };

class Queue {
 public:
  explicit Queue(const Context& context, bool profiling = false);
  void task(const Kernel& kernel, Sync sync = {});
  void launch(const Kernel& kernel, const cl::NDRange& global, const cl::NDRange& local = cl::NullRange,
              const cl::NDRange& offset = cl::NullRange, Sync sync = {});
  void read(const Buffer& buffer, std::size_t offset, std::size_t bytes, void* to,
            Blocking blocking = Blocking::Yes, Sync sync = {});
  void write(const Buffer& buffer, std::size_t offset, std::size_t bytes, const void* from,
             Blocking blocking = Blocking::Yes, Sync sync = {});
  void fill_zero(const Buffer& buffer, std::size_t offset, std::size_t bytes, Sync sync = {});
  void barrier(Sync sync = {});
  void marker(Sync sync = {});
  void flush();
  void finish();
  const cl::CommandQueue& handle() const;
};

}  // namespace clscope
