// Prints the answers to questions that could give the recorder away, and the errors of invalid calls.
#include <array>
#include <cerrno>

#include "tests/app/capture/guest/rig.h"

namespace clscope::guest {
namespace {

void ask(const char* label, auto function, auto... arguments) {
  std::array<unsigned char, 256> answer{};
  std::size_t size = 0;
  const cl_int status = function(arguments..., answer.size(), answer.data(), &size);
  std::printf("%s: %d,", label, status);
  for (std::size_t index = 0; status == CL_SUCCESS && index < size; ++index)
    std::printf(" %02x", answer[index]);
  std::puts("");
}

void questions(int /*unused*/) {
  std::array<cl_platform_id, 16> platforms{};
  clGetPlatformIDs(platforms.size(), platforms.data(), nullptr);
  for (cl_platform_id platform : platforms) {
    if (platform != nullptr) ask("platform", clGetPlatformInfo, platform, CL_PLATFORM_NAME);
  }
  const Rig rig;
  const std::array<cl_queue_properties, 3> listed{CL_QUEUE_PROPERTIES,
                                                  CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE};
  for (cl_command_queue queue :
       {rig.queue, clCreateCommandQueueWithProperties(rig.context, rig.device, nullptr, nullptr),
        clCreateCommandQueueWithProperties(rig.context, rig.device, listed.data(), nullptr)}) {
    ask("queue flags", clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES);
    ask("queue list", clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES_ARRAY);
  }
  cl_event gate = clCreateUserEvent(rig.context, nullptr), event = nullptr;
  rig.launch(rig.add, kItems, 64, &event, {gate});
  ask("waiting event", clGetEventInfo, event, CL_EVENT_REFERENCE_COUNT);
  ask("event type", clGetEventInfo, event, CL_EVENT_COMMAND_TYPE);
  clSetUserEventStatus(gate, CL_COMPLETE);
  for (int launch = 0; launch < 3; ++launch) rig.launch(rig.add);
  clFinish(rig.queue);
  // The driver's own threads let go of a command just after it has finished.
  for (cl_uint references = 2, tries = 0; references > 1 && tries < 1'000'000; ++tries)
    clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, sizeof references, &references, nullptr);
  ask("finished event", clGetEventInfo, event, CL_EVENT_REFERENCE_COUNT);
  ask("profiling", clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START);
  ask("context list", clGetContextInfo, rig.context, CL_CONTEXT_PROPERTIES);
  ask("options", clGetProgramBuildInfo, rig.program, rig.device, CL_PROGRAM_BUILD_OPTIONS);
  ask("status", clGetProgramBuildInfo, rig.program, rig.device, CL_PROGRAM_BUILD_STATUS);
  ask("log", clGetProgramBuildInfo, rig.program, rig.device, CL_PROGRAM_BUILD_LOG);
  ask("source", clGetProgramInfo, rig.program, CL_PROGRAM_SOURCE);
  ask("kernels", clGetProgramInfo, rig.program, CL_PROGRAM_KERNEL_NAMES);
  ask("program references", clGetProgramInfo, rig.program, CL_PROGRAM_REFERENCE_COUNT);
  ask("argument name", clGetKernelArgInfo, rig.add, 0, CL_KERNEL_ARG_NAME);
  cl_kernel named = clCreateKernel(rig.build(kSource, "-cl-kernel-arg-info"), "add", nullptr);
  for (const cl_uint name : {CL_KERNEL_ARG_NAME, CL_KERNEL_ARG_TYPE_NAME, CL_KERNEL_ARG_ADDRESS_QUALIFIER})
    ask("argument", clGetKernelArgInfo, named, 1, name);
  cl_program owner = nullptr;
  clGetKernelInfo(rig.add, CL_KERNEL_PROGRAM, sizeof(cl_program), &owner, nullptr);
  errno = EDOM;
  clSetKernelArg(rig.add, 0, sizeof(cl_mem), &rig.in);
  std::printf("errno %d, own program %d\n", errno, static_cast<int>(owner == rig.program));
}

void invalid_calls(int /*unused*/) {
  Rig rig;
  const std::size_t odd = 63;
  cl_event none = nullptr;
  for (const cl_int status : {
           clEnqueueNDRangeKernel(rig.queue, rig.add, 0, nullptr, &kItems, nullptr, 0, nullptr, nullptr),
           clEnqueueNDRangeKernel(rig.queue, rig.add, 1000, nullptr, &kItems, nullptr, 0, nullptr, nullptr),
           clEnqueueNDRangeKernel(rig.queue, rig.add, 1, nullptr, &kItems, &odd, 0, nullptr, nullptr),
           clEnqueueNDRangeKernel(rig.queue, rig.add, 1, nullptr, &kItems, nullptr, 0, &none, nullptr),
           clEnqueueNDRangeKernel(rig.queue, rig.add, 1, nullptr, &kItems, nullptr, 1, &none, nullptr),
           clEnqueueWriteBuffer(rig.queue, rig.in, CL_TRUE, 0, kBytes, nullptr, 0, nullptr, nullptr),
           clEnqueueWriteBuffer(rig.queue, rig.in, CL_TRUE, 0, kBytes << 20, rig.host.data(), 0, nullptr,
                                nullptr),
           clEnqueueReadBuffer(rig.queue, nullptr, CL_TRUE, 0, kBytes, rig.host.data(), 0, nullptr, nullptr),
           clEnqueueReadBufferRect(rig.queue, rig.in, CL_TRUE, nullptr, nullptr, nullptr, 0, 0, 0, 0,
                                   rig.host.data(), 0, nullptr, nullptr),
           clEnqueueUnmapMemObject(rig.queue, rig.in, nullptr, 0, nullptr, nullptr),
           clSetKernelArg(rig.add, 99, 4, &odd),
           clSetKernelArg(rig.add, 2, 4, nullptr),
           clBuildProgram(rig.program, 1, nullptr, nullptr, nullptr, nullptr),
           clGetCommandQueueInfo(rig.queue, CL_QUEUE_PROPERTIES, 1, rig.host.data(), nullptr),
       })
    std::printf("%d\n", status);
  std::array<cl_int, 5> statuses{};
  clCreateBuffer(rig.context, 0, 0, nullptr, &statuses[0]);
  clCreateProgramWithSource(rig.context, 0, nullptr, nullptr, &statuses[1]);
  clCreateKernel(rig.program, "missing", &statuses[2]);
  clCreateCommandQueue(rig.context, nullptr, 0, &statuses[3]);
  clCreateCommandQueue(rig.context, rig.device, 1 << 20, &statuses[4]);
  for (const cl_int status : statuses) std::printf("%d\n", status);
  rig.launch(rig.add);
  rig.print_sum(rig.out);
}

}  // namespace

void add_question_scenarios(Scenarios& scenarios) {
  scenarios.insert({{"questions", questions}, {"invalid_calls", invalid_calls}});
}

}  // namespace clscope::guest
