// Where a context sends what its kernels print and what its driver says.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace clscope {

constexpr std::size_t kDefaultPrintfBufferBytes = std::size_t{4} << 20;

enum class PrintfRoute : std::uint8_t {
  Callback,        // cl_arm_printf
  StandardOutput,  // the driver writes to file descriptor 1
};

// Every member may be called from any thread.
class DriverOutput {
 public:
  DriverOutput() = default;
  DriverOutput(const DriverOutput&) = delete;
  DriverOutput& operator=(const DriverOutput&) = delete;
  virtual ~DriverOutput() = default;

  // The size of the buffer that a new cl_arm_printf context asks for.
  virtual std::size_t printf_buffer_bytes() const = 0;
  virtual void context_created(std::string_view device, PrintfRoute route) = 0;

  // A kernel that may print is about to be enqueued, and all such kernels of a queue have ended.
  virtual void printing_starts(std::string_view device, std::string_view kernel) = 0;
  virtual void printing_ended(std::string_view device) = 0;

  // Text from the cl_arm_printf callback. It may stop in the middle of a line.
  virtual void printed(std::string_view device, std::string_view text) = 0;
  virtual void driver_said(std::string_view device, std::string_view message) = 0;
};

}  // namespace clscope
