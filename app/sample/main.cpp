// clscope-sample: an ordinary OpenCL program to record. It blurs a picture again and again, with five faults
// planted for the findings. Each is marked "Fault". It knows nothing of clscope.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

namespace {

constexpr int kSide = 512;
constexpr int kFrames = 60;

const char* source =
    R"(// How many neighbouring pixels a work-item computes. They share their column sums.
// The global size must follow: width / PIXELS.
#ifndef PIXELS
#define PIXELS 1
#endif

kernel void blur(global const uchar* in, global uchar* out, constant int* weights, int width, int height) {
  const int first = get_global_id(0) * PIXELS;
  const int y = get_global_id(1);
  int columns[PIXELS + 4];
  for (int i = 0; i < PIXELS + 4; ++i) {
    const int x = clamp(first + i - 2, 0, width - 1);
    columns[i] = 0;
    for (int dy = 0; dy < 5; ++dy) columns[i] += weights[dy] * in[clamp(y + dy - 2, 0, height - 1) * width + x];
  }
  for (int i = 0; i < PIXELS; ++i) {
    int sum = 128;
    for (int dx = 0; dx < 5; ++dx) sum += weights[dx] * columns[i + dx];
    out[y * width + first + i] = sum / 256;
  }
}

kernel void report(global const uchar* picture, int width) {
  printf("the middle pixel is %d\n", picture[width * width / 2 + width / 2]);
}
)";

void check(cl_int status, const char* action) {
  if (status == CL_SUCCESS) return;
  std::fprintf(stderr, "clscope-sample: %s failed with status %d\n", action, status);
  std::exit(1);
}

cl_device_id choose_device() {
  std::array<cl_platform_id, 16> platforms{};
  cl_uint count = 0;
  check(clGetPlatformIDs(platforms.size(), platforms.data(), &count), "finding an OpenCL driver");
  for (const cl_device_type type : {cl_device_type{CL_DEVICE_TYPE_GPU}, cl_device_type{CL_DEVICE_TYPE_ALL}}) {
    for (cl_platform_id platform : platforms) {
      cl_device_id device = nullptr;
      if (platform != nullptr && clGetDeviceIDs(platform, type, 1, &device, nullptr) == CL_SUCCESS)
        return device;
    }
  }
  check(CL_DEVICE_NOT_FOUND, "finding a device");
  return nullptr;
}

cl_kernel build_kernel(cl_context context, const char* name) {
  cl_int status = CL_SUCCESS;
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, &status);
  check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), "building the program");
  cl_kernel kernel = clCreateKernel(program, name, &status);
  check(status, "creating a kernel");
  clReleaseProgram(program);
  return kernel;
}

template <class... T>
void set_arguments(cl_kernel kernel, const T&... values) {
  cl_uint index = 0;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle is passed by its own size
  (check(clSetKernelArg(kernel, index++, sizeof(T), &values), "setting an argument"), ...);
}

}  // namespace

int main() {
  cl_device_id device = choose_device();
  cl_int status = CL_SUCCESS;
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
  check(status, "creating a context");
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  check(status, "creating a queue");

  std::vector<std::uint8_t> picture(kSide * kSide);
  for (int at = 0; at < kSide * kSide; ++at)
    picture[at] = (at % kSide / 48 + at / kSide / 48) % 2 == 0 ? 230 : 20;
  const std::array<cl_int, 5> weights{1, 4, 6, 4, 1};
  cl_mem in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, picture.size(), picture.data(), &status);
  cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, picture.size(), picture.data(), &status);
  cl_mem filter = clCreateBuffer(context, CL_MEM_READ_ONLY, sizeof weights, nullptr, &status);
  check(status, "creating the buffers");

  cl_kernel blur = nullptr;
  for (int frame = 0; frame < kFrames; ++frame) {
    if (frame % 12 == 0) {  // Fault: the program is built again, though nothing has changed.
      if (blur != nullptr) clReleaseKernel(blur);
      blur = build_kernel(context, "blur");
    }
    // Fault: the weights never change.
    check(
        clEnqueueWriteBuffer(queue, filter, CL_FALSE, 0, sizeof weights, weights.data(), 0, nullptr, nullptr),
        "uploading");
    set_arguments(blur, in, out, filter, kSide, kSide);
    const std::array<std::size_t, 2> global{kSide, kSide};
    const std::array<std::size_t, 2> local{1, 1};  // Fault: one work-item to a group.
    cl_event done = nullptr;                       // Fault: it is never released.
    check(clEnqueueNDRangeKernel(queue, blur, 2, nullptr, global.data(), local.data(), 0, nullptr, &done),
          "launching");
    check(clFinish(queue), "waiting");  // Fault: nothing needs the result yet.
    std::swap(in, out);
  }

  cl_kernel report = build_kernel(context, "report");
  set_arguments(report, in, kSide);
  check(clEnqueueTask(queue, report, 0, nullptr, nullptr), "launching");
  check(clEnqueueReadBuffer(queue, in, CL_TRUE, 0, picture.size(), picture.data(), 0, nullptr, nullptr),
        "reading");
  std::uint32_t checksum = 0;
  for (const std::uint8_t pixel : picture) checksum = checksum * 31 + pixel;
  std::printf("checksum %08x\n", checksum);

  for (cl_kernel kernel : {blur, report}) clReleaseKernel(kernel);
  for (cl_mem buffer : {in, out, filter}) clReleaseMemObject(buffer);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
}
