// capture_benchmark arguments|queries|launches COUNT: a loop to record. It prints the device, the nanoseconds
// of one turn, and its own peak of resident memory in KiB.
#include <sys/resource.h>

#include <array>
#include <chrono>
#include <string_view>

#include "tests/app/capture/guest/rig.h"

int main(int /*argc*/, char** argv) {
  using namespace clscope::guest;
  const std::string_view kind = argv[1];
  const int count = std::atoi(argv[2]);
  const Rig rig;
  cl_kernel empty = clCreateKernel(rig.build("kernel void empty(int unused) {}"), "empty", nullptr);
  set_arguments(empty, 0);
  rig.launch(empty, 1, 1);
  clFinish(rig.queue);

  const std::size_t one = 1;
  cl_uint answer = 0;
  const auto started = std::chrono::steady_clock::now();
  if (kind == "arguments") {
    for (int turn = 0; turn < count; ++turn) clSetKernelArg(empty, 0, sizeof turn, &turn);
  } else if (kind == "queries") {
    for (int turn = 0; turn < count; ++turn)
      clGetKernelInfo(empty, CL_KERNEL_NUM_ARGS, sizeof answer, &answer, nullptr);
  } else {
    for (int turn = 1; turn <= count; ++turn) {
      check(clEnqueueNDRangeKernel(rig.queue, empty, 1, nullptr, &one, &one, 0, nullptr, nullptr));
      if (turn % 1000 == 0) clFinish(rig.queue);
    }
  }
  clFinish(rig.queue);
  const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - started;

  std::array<char, 256> name{};
  clGetDeviceInfo(rig.device, CL_DEVICE_NAME, name.size(), name.data(), nullptr);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%s\n%f\n%ld\n", name.data(), time.count() / count, usage.ru_maxrss);
}
