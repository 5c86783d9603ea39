// Each fault that has a finding, and its healthy neighbours.
#include <unistd.h>

#include "tests/app/capture/guest/rig.h"

namespace clscope::guest {

void add_finding_scenarios(Scenarios& scenarios) {
  scenarios["healthy"] = [](int launches) {
    Rig rig;
    cl_uint count = 0;
    cl_platform_id platform = nullptr;
    clGetPlatformIDs(1, &platform, nullptr);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ACCELERATOR, 0, nullptr, &count);
    clGetDeviceInfo(rig.device, 0x7777, sizeof count, &count, nullptr);
    for (int launch = 0; launch < launches; ++launch) rig.launch(rig.add);
    rig.print_sum(rig.out);
  };
  scenarios["failed_call"] = [](int) {
    const Rig rig;
    const char small = 0;
    std::printf("%d\n", clSetKernelArg(rig.add, 2, sizeof small, &small));
  };
  scenarios["failed_build"] = [](int) {
    const Rig rig;
    std::printf("%d\n", clBuildProgram(rig.unbuilt("kernel void k() { missing = 1; }"), 0, nullptr, "",
                                       nullptr, nullptr));
  };
  scenarios["builds"] = [](int builds) {
    const Rig rig;
    for (int build = 1; build < builds; ++build) clReleaseProgram(rig.build(kSource));
  };
  scenarios["other_builds"] = [](int builds) {
    const Rig rig;
    for (int build = 1; build < builds; ++build)
      clReleaseProgram(rig.build(kSource, ("-DN=" + std::to_string(build)).c_str()));
  };
  scenarios["kept_buffers"] = [](int buffers) {
    Rig rig;
    for (int buffer = 0; buffer < buffers; ++buffer) rig.buffer();
  };
  scenarios["kept_events"] = [](int launches) {
    const Rig rig;
    cl_event event = nullptr;
    for (int launch = 0; launch < launches; ++launch) rig.launch(rig.add, kItems, 64, &event);
  };
  scenarios["released_objects"] = [](int count) {
    Rig rig;
    std::vector<cl_event> events(count);
    std::vector<cl_mem> buffers;
    for (cl_event& event : events) {
      buffers.push_back(rig.buffer());
      rig.launch(rig.add, kItems, 64, &event);
      clRetainEvent(event);
      clReleaseEvent(event);
    }
    for (cl_event event : events) clReleaseEvent(event);
    for (cl_mem buffer : buffers) clReleaseMemObject(buffer);
  };
  scenarios["waits"] = [](int launches) {
    const Rig rig;
    for (int launch = 0; launch < launches; ++launch) {
      rig.launch(rig.add);
      clFinish(rig.queue);
    }
  };
  scenarios["waits_to_read"] = [](int launches) {
    const Rig rig;
    for (int launch = 0; launch < launches; ++launch) {
      rig.launch(rig.add);
      clFinish(rig.queue);
      rig.sum(rig.out);
    }
  };
  scenarios["same_uploads"] = [](int uploads) {
    Rig rig;
    for (int upload = 0; upload < uploads; ++upload) {
      rig.upload(rig.in);
      rig.launch(rig.add);
    }
  };
  // One element differs, and it is not among those that the recorder samples.
  scenarios["other_uploads"] = [](int uploads) {
    Rig rig;
    for (int upload = 0; upload < uploads; ++upload) {
      ++rig.host[100];
      rig.upload(rig.in);
      rig.launch(rig.add);
    }
  };
  scenarios["restoring_uploads"] = [](int uploads) {
    Rig rig;
    for (int upload = 0; upload < uploads; ++upload) {
      rig.upload(rig.out);
      rig.launch(rig.add);
    }
  };
  scenarios["sleep_between"] = [](int milliseconds) {
    const Rig rig;
    rig.launch(rig.add);
    clFinish(rig.queue);
    usleep(milliseconds * 1000);
    rig.launch(rig.add);
  };
  scenarios["sleep_around"] = [](int milliseconds) {
    const Rig rig;
    usleep(milliseconds * 1000);
    rig.launch(rig.add);
    clFinish(rig.queue);
    usleep(milliseconds * 1000);
  };
  scenarios["groups_of"] = [](int local) {
    const Rig rig;
    rig.launch(rig.add, kItems, local);
  };
}

}  // namespace clscope::guest
