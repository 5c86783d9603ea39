// capture_benchmark arguments|queries|launches|builds COUNT: a loop to record. It prints the device, the
// nanoseconds of one turn, and its own peak of resident memory in KiB.
#include <sys/resource.h>

#include <array>
#include <chrono>
#include <string_view>

#include "tests/app/capture/guest/rig.h"

namespace {

const char* const kProduct = R"(
kernel void product(global const float* a, global const float* b, global float* c, int n) {
  local float rows[16][16], columns[16][16];
  const int x = get_local_id(0), y = get_local_id(1);
  float sum = 0;
  for (int tile = 0; tile < n; tile += 16) {
    rows[y][x] = a[get_global_id(1) * n + tile + x];
    columns[y][x] = b[(tile + y) * n + get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; ++k) sum += rows[y][k] * columns[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[get_global_id(1) * n + get_global_id(0)] = tanh(sum);
})";

}  // namespace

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
  } else if (kind == "builds") {
    for (int turn = 0; turn < count; ++turn) rig.build(kProduct);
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
