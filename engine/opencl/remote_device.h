// PoCL-Remote never ends a command or a call whose server has died, so nothing may block on one.
#pragma once

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace clscope {

bool is_remote(cl_device_id device);

// A platform's devices as they were first `listed`, if one is remote. PoCL-Remote drops a lost server's from
// its list, which would give the others new places.
std::vector<cl_device_id> with_lost_devices(cl_platform_id platform, const std::vector<cl_device_id>& listed);

// False for a remote device once any server of its platform is gone: the servers are connected to each other,
// and all stop answering without a word when one dies. It answers at once.
bool is_reachable(cl_device_id device);

// As clWaitForEvents, but throws OpenClError when the command's device is remote and goes away.
cl_int wait_unless_lost(cl_event event);

// Runs a long call into a remote device's driver, such as a build, on a thread of its own. If the device goes
// away, that thread is left behind and OpenClError is thrown, so `call` must own all that it uses.
void call_unless_lost(cl_device_id device, std::function<void()> call);

// What `make` returns, through call_unless_lost() if the device is remote.
template <class Make>
auto made_on(const cl::Device& device, Make make) {
  if (!is_remote(device())) return make();
  const auto made = std::make_shared<std::optional<decltype(make())>>();
  call_unless_lost(device(), [made, make] { made->emplace(make()); });
  return std::move(*made).value();
}

// A handle whose release does not block on a lost server either.
template <class Handle>
class Held : public Handle {
 public:
  Held() = default;
  // `remote` is the handle's device if that is remote, and otherwise null.
  Held(Handle handle, cl_device_id remote) : Handle(std::move(handle)), remote_(remote) {}
  Held(const Held&) = default;
  Held(Held&&) noexcept = default;
  Held& operator=(Held other) noexcept {
    std::swap((*this)(), other());
    std::swap(remote_, other.remote_);
    return *this;
  }
  ~Held() {
    if (remote_ == nullptr || (*this)() == nullptr) return;
    try {
      call_unless_lost(remote_, [raw = std::exchange((*this)(), nullptr)] { const Handle last(raw); });
    } catch (const std::exception&) {  // what the server held went with it
    }
  }

 private:
  cl_device_id remote_ = nullptr;
};

inline cl_device_id if_remote(const cl::Device& device) { return is_remote(device()) ? device() : nullptr; }

}  // namespace clscope
