#include "tests/driver/arm_printf.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <mutex>
#include <thread>

#include "tests/driver/forwarding.h"

namespace clscope::test_driver {
namespace {

constexpr cl_context_properties kCallback = 0x40B0;
constexpr cl_context_properties kBufferSize = 0x40B1;
constexpr std::size_t kPieceBytes = 7;

std::mutex setups_mutex;

std::map<cl_context, PrintfSetup>& setups() {
  static auto* const by_context = new std::map<cl_context, PrintfSetup>;
  return *by_context;
}

PrintfSetup setup_of(cl_command_queue queue) {
  cl_context context = nullptr;
  pocl().call.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, nullptr);
  const std::scoped_lock lock(setups_mutex);
  return setups()[context];
}

// The first `most` bytes that `work` writes to file descriptor 1.
std::string output_of(const std::function<void()>& work, std::size_t most) {
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  std::fflush(stdout);
  const int original = dup(STDOUT_FILENO);
  const int diverted = memfd_create("printf", MFD_CLOEXEC);
  dup2(diverted, STDOUT_FILENO);
  work();
  dup2(original, STDOUT_FILENO);
  close(original);

  std::string text(std::min(most, static_cast<std::size_t>(lseek(diverted, 0, SEEK_END))), '\0');
  if (pread(diverted, text.data(), text.size(), 0) < 0) text.clear();
  close(diverted);
  return text;
}

void deliver(const PrintfSetup& setup, std::string_view text) {
  while (!text.empty()) {
    const std::size_t length = std::min(kPieceBytes, text.size());
    const std::string piece = std::string(text.substr(0, length)) + "PAST THE END";
    text.remove_prefix(length);
    setup.callback(piece.data(), length, text.empty() ? 1 : 0, setup.user);
  }
}

}  // namespace

std::optional<PrintfSetup> read_printf_setup(const Device& device, const cl_context_properties* properties,
                                             void* user) {
  PrintfSetup setup{.listed = device.added_extensions.find("cl_arm_printf") != std::string::npos,
                    .user = user};
  for (; properties != nullptr && properties[0] != 0; properties += 2) {
    if (properties[0] != kCallback && properties[0] != kBufferSize) continue;
    if (!setup.listed) return std::nullopt;
    if (properties[0] == kCallback)
      setup.callback = reinterpret_cast<decltype(setup.callback)>(properties[1]);
    if (properties[0] == kBufferSize) setup.buffer_bytes = static_cast<std::size_t>(properties[1]);
  }
  return setup;
}

void remember_printf_setup(cl_context context, const PrintfSetup& setup) {
  const std::scoped_lock lock(setups_mutex);
  setups()[context] = setup;
}

cl_int launch_with_printf(cl_command_queue queue, const std::function<cl_int()>& launch) {
  const PrintfSetup setup = setup_of(queue);
  if (!setup.listed) return launch();
  cl_int status = CL_SUCCESS;
  const std::string text = output_of(
      [&] {
        status = launch();
        pocl().call.clFinish(queue);
      },
      setup.buffer_bytes);
  if (setup.callback != nullptr) std::thread([&] { deliver(setup, text); }).join();
  return status;
}

}  // namespace clscope::test_driver
