// The less common parts of OpenCL. Each prints a result, which must not depend on being recorded.
#include <array>
#include <fstream>

#include "tests/app/capture/guest/rig.h"

namespace clscope::guest {
namespace {

constexpr const char* kPrinting =
    R"(kernel void speak(int first) { printf("item %d\n", first + (int)get_global_id(0)); })";

void speak(const Rig& rig) {
  cl_kernel kernel = clCreateKernel(rig.build(kPrinting), "speak", nullptr);
  set_arguments(kernel, 40);
  std::puts("the program's own line");
  rig.launch(kernel, 1, 1);
  clFinish(rig.queue);
  std::puts("and another");
}

void images(int /*unused*/) {
  Rig rig;
  const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
  const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, 64, 64};
  cl_mem from = clCreateImage(rig.context, CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS | CL_MEM_COPY_HOST_PTR,
                              &format, &shape, rig.host.data(), nullptr);
  cl_mem to = clCreateImage(rig.context, CL_MEM_WRITE_ONLY | CL_MEM_COPY_HOST_PTR, &format, &shape,
                            rig.host.data(), nullptr);
  cl_kernel kernel = clCreateKernel(rig.build(R"(
kernel void shift(read_only image2d_t from, write_only image2d_t to, sampler_t sampler, local float* unused, float2 by) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(to, at, read_imagef(from, sampler, convert_float2(at) + by));
})"),
                                    "shift", nullptr);
  set_arguments(kernel, from, to,
                clCreateSampler(rig.context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, nullptr));
  const cl_float2 by{{2.5F, 0.5F}};
  check(clSetKernelArg(kernel, 3, 256, nullptr));
  check(clSetKernelArg(kernel, 4, sizeof by, &by));
  const std::array<std::size_t, 3> origin{}, region{64, 64, 1};
  check(clEnqueueNDRangeKernel(rig.queue, kernel, 2, nullptr, region.data(), nullptr, 0, nullptr, nullptr));
  check(clEnqueueCopyImageToBuffer(rig.queue, to, rig.out, origin.data(), region.data(), 0, 0, nullptr,
                                   nullptr));
  rig.print_sum(rig.out);
}

void compile_and_link(int /*unused*/) {
  const Rig rig;
  cl_program header = rig.unbuilt("int twice(int x);");
  cl_program library = rig.unbuilt("int twice(int x) { return FACTOR * x; }");
  cl_program user = rig.unbuilt(
      "#include \"lib/twice.h\"\nkernel void both(global int* v) { v[get_global_id(0)] = "
      "twice(v[get_global_id(0)]); }");
  const char* name = "lib/twice.h";
  check(clCompileProgram(library, 0, nullptr, "-DFACTOR=2", 0, nullptr, nullptr, nullptr, nullptr));
  check(clCompileProgram(user, 0, nullptr, "", 1, &header, &name, nullptr, nullptr));
  const std::array inputs{library, user};
  cl_kernel kernel =
      clCreateKernel(clLinkProgram(rig.context, 0, nullptr, "", 2, inputs.data(), nullptr, nullptr, nullptr),
                     "both", nullptr);
  set_arguments(kernel, rig.in);
  rig.launch(kernel);
  rig.print_sum(rig.in);
}

void from_binary(int /*unused*/) {
  const Rig rig;
  std::size_t size = 0;
  check(clGetProgramInfo(rig.program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr));
  std::vector<unsigned char> binary(size);
  const unsigned char* bytes = binary.data();
  check(clGetProgramInfo(rig.program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, nullptr));
  cl_program program =
      clCreateProgramWithBinary(rig.context, 1, &rig.device, &size, &bytes, nullptr, nullptr);
  check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
  cl_kernel kernel = clCreateKernel(program, "add", nullptr);
  set_arguments(kernel, rig.in, rig.out, 5);
  rig.launch(kernel);
  rig.print_sum(rig.out);
}

// With 1, the allocation holds a pointer into itself.
void svm(int holds_pointer) {
  const Rig rig;
  auto* values = static_cast<cl_int*>(clSVMAlloc(rig.context, CL_MEM_READ_WRITE, kBytes, 0));
  check(clEnqueueSVMMemcpy(rig.queue, CL_TRUE, values, rig.host.data(), kBytes, 0, nullptr, nullptr));
  if (holds_pointer != 0)
    check(clEnqueueSVMMemcpy(rig.queue, CL_TRUE, values, &values, sizeof values, 0, nullptr, nullptr));
  check(clSetKernelArgSVMPointer(rig.add, 0, values + 64));
  rig.launch(rig.add, kItems - 64);
  rig.print_sum(rig.out);
  clSVMFree(rig.context, values);
}

void command_buffer(int /*unused*/) {
  Rig rig;
  cl_platform_id platform = nullptr;
  clGetPlatformIDs(1, &platform, nullptr);
#define FIND(name) reinterpret_cast<name##_fn>(clGetExtensionFunctionAddressForPlatform(platform, #name))
  auto* commands = FIND(clCreateCommandBufferKHR)(1, &rig.queue, nullptr, nullptr);
  check(FIND(clCommandNDRangeKernelKHR)(commands, nullptr, nullptr, rig.add, 1, nullptr, &kItems, nullptr, 0,
                                        nullptr, nullptr, nullptr));
  check(FIND(clFinalizeCommandBufferKHR)(commands));
  check(FIND(clEnqueueCommandBufferKHR)(0, nullptr, commands, 0, nullptr, nullptr));
  rig.print_sum(rig.out);
}

}  // namespace

void add_feature_scenarios(Scenarios& scenarios) {
  scenarios.insert({{"images", images},
                    {"compile_and_link", compile_and_link},
                    {"from_binary", from_binary},
                    {"svm", svm},
                    {"command_buffer", command_buffer}});
  // The input arrives only after the launch is enqueued, and a second launch overwrites the first one's
  // output.
  scenarios["user_event"] = [](int out_of_order) {
    Rig rig(out_of_order != 0 ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
    cl_event gate = clCreateUserEvent(rig.context, nullptr), written = nullptr, added = nullptr,
             bumped = nullptr;
    check(clEnqueueWriteBuffer(rig.queue, rig.in, CL_FALSE, 0, kBytes, rig.host.data(), 1, &gate, &written));
    rig.launch(rig.add, kItems, 64, &added, {written});
    cl_kernel bump = clCreateKernel(rig.program, "bump", nullptr);
    set_arguments(bump, rig.out);
    rig.launch(bump, kItems, 64, &bumped, {added});
    rig.host.assign(kItems, 3);
    check(clSetUserEventStatus(gate, CL_COMPLETE));
    check(clWaitForEvents(1, &bumped));
    rig.print_sum(rig.out);
  };
  // The second half of one buffer is computed from its first half, and then in place.
  scenarios["sub_buffers"] = [](int) {
    Rig rig;
    cl_mem hidden = rig.buffer(CL_MEM_HOST_NO_ACCESS);
    const cl_buffer_region region{kBytes / 2, kBytes / 2};
    cl_mem half = clCreateSubBuffer(hidden, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
    set_arguments(rig.add, hidden, half, 1);
    rig.launch(rig.add, kItems / 2);
    set_arguments(rig.add, half, half, 10);
    rig.launch(rig.add, kItems / 2);
    check(clEnqueueCopyBuffer(rig.queue, hidden, rig.out, 0, 0, kBytes, 0, nullptr, nullptr));
    rig.print_sum(rig.out);
  };
  // One kernel name at two sizes, and once more from a program with other options.
  scenarios["variants"] = [](int) {
    const Rig rig;
    rig.launch(rig.add);
    set_arguments(rig.add, rig.out, rig.out, 1);
    rig.launch(rig.add, kItems / 4);
    cl_kernel other = clCreateKernel(rig.build(kSource, "-DOTHER"), "add", nullptr);
    set_arguments(other, rig.out, rig.out, 100);
    rig.launch(other);
    rig.print_sum(rig.out);
  };
  scenarios["maps"] = [](int) {
    const Rig rig;
    const cl_int seven = 7;
    check(clEnqueueFillBuffer(rig.queue, rig.out, &seven, sizeof seven, 0, kBytes, 0, nullptr, nullptr));
    void* mapped =
        clEnqueueMapBuffer(rig.queue, rig.out, CL_TRUE, CL_MAP_WRITE, 64, 128, 0, nullptr, nullptr, nullptr);
    *static_cast<cl_int*>(mapped) = 0;
    check(clEnqueueUnmapMemObject(rig.queue, rig.out, mapped, 0, nullptr, nullptr));
    rig.print_sum(rig.out);
  };
  // The headers are in the folder "include", and are deleted right after the build.
  scenarios["headers"] = [](int amount) {
    const Rig rig;
    std::ofstream("include/outer.h") << "#include \"inner.h\"\n";
    std::ofstream("include/inner.h") << "#define AMOUNT " << amount << "\n";
    cl_kernel kernel = clCreateKernel(
        rig.build("#include <outer.h>\nkernel void fill(global int* v) { v[get_global_id(0)] = AMOUNT; }",
                  "-I include"),
        "fill", nullptr);
    if (std::getenv("KEEP_HEADERS") == nullptr) {
      for (const char* header : {"include/outer.h", "include/inner.h"}) std::remove(header);
    }
    set_arguments(kernel, rig.out);
    rig.launch(kernel);
    rig.print_sum(rig.out);
  };
  scenarios["printf"] = [](int) { speak(Rig()); };
  scenarios["printf_callback"] = [](int) {
    const auto callback = +[](const char* text, std::size_t length, std::size_t, void*) {
      std::fwrite(text, 1, length, stderr);
    };
    const std::array<cl_context_properties, 3> properties{CL_PRINTF_CALLBACK_ARM,
                                                          reinterpret_cast<cl_context_properties>(callback)};
    const Rig rig(0, properties.data());
    std::array<cl_context_properties, 3> answer{};
    clGetContextInfo(rig.context, CL_CONTEXT_PROPERTIES, sizeof answer, answer.data(), nullptr);
    if (answer[0] != 0 && answer != properties) std::puts("the context has other properties");
    speak(rig);
  };
}

}  // namespace clscope::guest
