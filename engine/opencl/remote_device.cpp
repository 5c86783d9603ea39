#include "engine/opencl/remote_device.h"

#include <algorithm>
#include <array>
#include <future>
#include <map>
#include <mutex>
#include <thread>

#include "engine/job/stopwatch.h"
#include "engine/opencl/status.h"

namespace clscope {
namespace {

struct RemotePlatforms {
  std::mutex mutex;
  std::map<cl_platform_id, std::vector<cl_device_id>> devices;
};

// Never destroyed, since a thread that was left behind may still ask.
RemotePlatforms& remote_platforms() {
  static auto* const platforms = new RemotePlatforms;
  return *platforms;
}

bool is_available(cl_device_id device) {
  cl_bool available = CL_FALSE;
  return clGetDeviceInfo(device, CL_DEVICE_AVAILABLE, sizeof available, &available, nullptr) == CL_SUCCESS &&
         available;
}

[[noreturn]] void throw_lost() {
  throw OpenClError("the connection to a device's server is lost, so waiting for it",
                    CL_DEVICE_NOT_AVAILABLE);
}

}  // namespace

bool is_remote(cl_device_id device) {
  std::array<char, 512> version{};
  const cl_int status =
      clGetDeviceInfo(device, CL_DEVICE_VERSION, version.size() - 1, version.data(), nullptr);
  if (status == CL_DEVICE_NOT_AVAILABLE) return true;  // a lost one no longer tells its version
  return std::string_view(version.data()).find("pocl-remote") != std::string_view::npos;
}

std::vector<cl_device_id> with_lost_devices(cl_platform_id platform,
                                            const std::vector<cl_device_id>& listed) {
  auto& [mutex, devices] = remote_platforms();
  const std::scoped_lock lock(mutex);
  if (std::ranges::any_of(listed, is_remote)) devices.try_emplace(platform, listed);
  const auto known = devices.find(platform);
  return known == devices.end() ? listed : known->second;
}

bool is_reachable(cl_device_id device) {
  auto& [mutex, devices] = remote_platforms();
  const std::scoped_lock lock(mutex);
  for (const auto& [platform, siblings] : devices) {
    if (std::ranges::count(siblings, device) > 0 && is_remote(device))
      return std::ranges::all_of(siblings, is_available);
  }
  return is_available(device);
}

cl_int wait_unless_lost(cl_event event) {
  cl_command_queue queue = nullptr;
  cl_device_id device = nullptr;
  clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &queue, nullptr);
  if (queue) clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, nullptr);
  if (!device || !is_remote(device)) return clWaitForEvents(1, &event);

  const Stopwatch watch;
  for (bool flushed = false; is_reachable(device); flushed = true) {
    if (!flushed) clFlush(queue);
    cl_int state = CL_QUEUED;
    const cl_int status =
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr);
    if (status != CL_SUCCESS) return status;
    if (state <= CL_COMPLETE) return state;
    std::this_thread::sleep_for(std::chrono::microseconds(watch.milliseconds() < 20 ? 30 : 1000));
  }
  throw_lost();
}

void call_unless_lost(cl_device_id device, std::function<void()> call) {
  if (!is_reachable(device)) throw_lost();
  std::packaged_task<void()> task(std::move(call));
  std::future<void> done = task.get_future();
  std::thread thread(std::move(task));
  while (done.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
    if (is_reachable(device)) continue;
    thread.detach();
    throw_lost();
  }
  thread.join();
  done.get();
}

}  // namespace clscope
