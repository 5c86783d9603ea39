#include <fmt/core.h>

#include <cstdlib>
#include <map>
#include <mutex>

#include "engine/opencl/driver_text.h"
#include "engine/opencl/handles.h"
#include "engine/opencl/remote_device.h"

namespace clscope {
namespace {

// What the callbacks of one context need.
struct Listener {
  DriverOutput* console = nullptr;
  std::string device;
  std::size_t buffer_bytes = 0;
  std::size_t volume = 0;  // bytes printed since the device's buffer was last empty
};

// OpenCL 1.2 does not say when a context is gone, and its callbacks may come after the wrapper's end.
// So their user data is a number that is looked up here, never a pointer.
struct Listeners {
  std::mutex mutex;
  std::map<std::uintptr_t, Listener> by_number;
  std::uintptr_t last_number = 0;
};

Listeners& listeners() {
  static auto* const all = new Listeners;  // never destroyed: drivers' threads outlive static objects
  return *all;
}

template <class Use>
void with_listener(void* user, Use use) {
  const std::lock_guard lock(listeners().mutex);
  const auto found = listeners().by_number.find(reinterpret_cast<std::uintptr_t>(user));
  if (found != listeners().by_number.end()) use(found->second);
}

void CL_CALLBACK on_printf(const char* text, std::size_t length, std::size_t complete, void* user) {
  with_listener(user, [&](Listener& listener) {
    if (text) listener.console->printed(listener.device, {text, length});
    const std::size_t nearly_full = listener.buffer_bytes - listener.buffer_bytes / 10;
    if (listener.volume < nearly_full && listener.volume + length >= nearly_full) {
      listener.console->driver_said(
          listener.device, fmt::format("printf output may be lost: it nears the size of the device's buffer "
                                       "({} bytes). Print less, or raise the printf buffer size.",
                                       listener.buffer_bytes));
    }
    listener.volume = complete != 0 ? 0 : listener.volume + length;
  });
}

void CL_CALLBACK on_driver_message(const char* message, const void* /*details*/, std::size_t /*bytes*/,
                                   void* user) {
  if (!message) return;
  with_listener(user, [&](Listener& listener) { listener.console->driver_said(listener.device, message); });
}

std::string identity_of(const cl::Device& device, const cl::Platform& platform) {
  return fmt::format("{}; {}; {}; driver {}", trim_driver_text(platform.getInfo<CL_PLATFORM_NAME>()),
                     trim_driver_text(platform.getInfo<CL_PLATFORM_VERSION>()),
                     trim_driver_text(device.getInfo<CL_DEVICE_VERSION>()),
                     trim_driver_text(device.getInfo<CL_DRIVER_VERSION>()));
}

// Drivers add these to every build, so they change its result as a new driver would.
std::string options_from_environment() {
  std::string text;
  for (const char* name : {"POCL_EXTRA_BUILD_FLAGS", "POCL_KERNELLIB_NAME", "OCLGRIND_BUILD_OPTIONS",
                           "AMD_OCL_BUILD_OPTIONS", "AMD_OCL_BUILD_OPTIONS_APPEND"}) {
    if (const char* value = std::getenv(name)) text += fmt::format("; {}={}", name, value);
  }
  return text;
}

}  // namespace

struct Context::State {
  explicit State(const cl::Device& opened)
      : device(opened),
        name(trim_driver_text(opened.getInfo<CL_DEVICE_NAME>())),
        extensions(" " + trim_driver_text(opened.getInfo<CL_DEVICE_EXTENSIONS>()) + " ") {
    cl_platform_id platform = nullptr;
    check_status(clGetDeviceInfo(device(), CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr),
                 "asking for the device's platform");
    identity = identity_of(device, cl::Platform(platform)) + options_from_environment();
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    context = cl::Context();  // a driver may still print while it releases the context
    const std::lock_guard lock(listeners().mutex);
    listeners().by_number.erase(listener_number);
  }

  cl::Device device;
  std::string name;
  std::string extensions;
  bool remote = clscope::is_remote(device());
  std::string identity;
  cl::Context context;
  DriverOutput* console = nullptr;
  PrintfRoute route = PrintfRoute::StandardOutput;
  std::uintptr_t listener_number = 0;
};

Context::Context(const cl::Device& device, const cl::Context& context)
    : state_(std::make_shared<State>(device)) {
  state_->context = context;
}

Context::Context(const cl::Device& device, DriverOutput* console) : state_(std::make_shared<State>(device)) {
  State& state = *state_;
  state.console = console;
  const std::size_t buffer_bytes = console ? console->printf_buffer_bytes() : kDefaultPrintfBufferBytes;
  if (console) {
    const std::lock_guard lock(listeners().mutex);
    state.listener_number = ++listeners().last_number;
    listeners().by_number[state.listener_number] = {console, state.name, buffer_bytes};
  }

  // No platform is named, since the loader refuses one that was opened after it read its list.
  std::vector<cl_context_properties> properties;
  // Drivers without the extension refuse these properties.
  if (has_extension("cl_arm_printf")) {
    state.route = PrintfRoute::Callback;
    properties = {CL_PRINTF_CALLBACK_ARM, reinterpret_cast<cl_context_properties>(&on_printf),
                  CL_PRINTF_BUFFERSIZE_ARM, static_cast<cl_context_properties>(buffer_bytes), 0};
  }

  cl_int status = CL_SUCCESS;
  void* user = reinterpret_cast<void*>(state.listener_number);  // NOLINT(performance-no-int-to-ptr)
  state.context =
      cl::Context(device, properties.empty() ? nullptr : properties.data(), on_driver_message, user, &status);
  if (status != CL_SUCCESS) throw OpenClError("creating a context on " + state.name, status);
  if (console) console->context_created(state.name, state.route);
}

const cl::Device& Context::device() const { return state_->device; }
const cl::Context& Context::handle() const { return state_->context; }
const std::string& Context::device_name() const { return state_->name; }
const std::string& Context::driver_identity() const { return state_->identity; }
bool Context::is_remote() const { return state_->remote; }
bool Context::reachable() const { return is_reachable(state_->device()); }
PrintfRoute Context::printf_route() const { return state_->route; }
DriverOutput* Context::console() const { return state_->console; }

bool Context::has_extension(std::string_view name) const {
  return state_->extensions.find(fmt::format(" {} ", name)) != std::string::npos;
}

Buffer::Buffer(const Context& context, std::size_t bytes, cl_mem_flags flags, void* host) : bytes_(bytes) {
  cl_int status = CL_INVALID_BUFFER_SIZE;
  if (bytes != 0) {
    buffer_ = {cl::Buffer(context.handle(), flags, bytes, host, &status),
               context.is_remote() ? context.device()() : nullptr};
  }
  // PoCL-Remote would allocate inside the first command that uses the buffer, and block there.
  if (status == CL_SUCCESS && context.is_remote()) {
    status = made_on(context.device(), [context, buffer = buffer_] {
      cl_int result = CL_SUCCESS;
      const cl::CommandQueue queue(context.handle(), context.device(), 0, &result);
      if (result == CL_SUCCESS) result = queue.enqueueMigrateMemObjects({buffer}, 0);
      return result == CL_SUCCESS ? queue.finish() : result;
    });
  }
  if (status != CL_SUCCESS) {
    throw OpenClError(fmt::format("allocating {} bytes on {}", bytes, context.device_name()), status);
  }
}

}  // namespace clscope
