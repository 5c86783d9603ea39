// Threads, child processes, and ways to end.
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "tests/app/capture/guest/rig.h"

namespace clscope::guest {

void add_process_scenarios(Scenarios& scenarios) {
  scenarios["threads"] = [](int launches) {
    const Rig shared;
    std::vector<std::jthread> threads;
    for (int thread = 0; thread < 4; ++thread) {
      threads.emplace_back([&] {
        cl_command_queue queue = clCreateCommandQueue(shared.context, shared.device, 0, nullptr);
        cl_kernel bump = clCreateKernel(shared.program, "bump", nullptr);
        cl_mem values = clCreateBuffer(shared.context, 0, kBytes, nullptr, nullptr);
        set_arguments(bump, values);
        for (int launch = 0; launch < launches; ++launch)
          check(clEnqueueNDRangeKernel(queue, bump, 1, nullptr, &kItems, nullptr, 0, nullptr, nullptr));
        clFinish(queue);
        clReleaseMemObject(values);
        clReleaseKernel(bump);
        clReleaseCommandQueue(queue);
      });
    }
  };
  // One child asks a question and leaves; another becomes a program with three launches.
  scenarios["fork_and_exec"] = [](int) {
    const Rig rig;
    rig.launch(rig.add);
    clFinish(rig.queue);
    for (const bool executes : {false, true}) {
      const pid_t child = fork();
      if (child == 0 && executes) execl("/proc/self/exe", "capture_guest", "healthy", "3", nullptr);
      cl_uint units = 0;
      if (child == 0)
        _exit(clGetDeviceInfo(rig.device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, nullptr));
      waitpid(child, nullptr, 0);
    }
    rig.launch(rig.add);
  };
  scenarios["crash"] = [](int) {
    const Rig rig;
    rig.launch(rig.add);
    clFinish(rig.queue);
    cl_kernel crash = clCreateKernel(rig.program, "crash", nullptr);
    set_arguments(crash, rig.out, cl_long{1} << 45);
    rig.launch(crash);
    clFinish(rig.queue);
  };
  scenarios["kill"] = [](int launches) {
    const Rig rig;
    for (int launch = 0; launch < launches; ++launch) rig.launch(rig.add);
    raise(SIGKILL);
  };
  // Each line of standard input asks for that many launches.
  scenarios["on_demand"] = [](int) {
    const Rig rig;
    std::puts("ready");
    for (int launches = 0; std::scanf("%d", &launches) == 1;) {
      for (int launch = 0; launch < launches; ++launch) rig.launch(rig.add);
      rig.print_sum(rig.out);
    }
  };
  scenarios["cheap_calls"] = [](int calls) {
    const Rig rig;
    for (int call = 0; call < calls; ++call) check(clSetKernelArg(rig.add, 2, sizeof call, &call));
    rig.launch(rig.add);
    rig.print_sum(rig.out);
  };
}

}  // namespace clscope::guest
