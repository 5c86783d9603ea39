#include "engine/child/fenced_buffer.h"

#include <sys/mman.h>

#include <atomic>
#include <memory>

namespace clscope {
namespace {

constexpr std::size_t kFenceBytes = std::size_t{32} << 30;  // any 32-bit index of 8-byte elements
constexpr int kMostAtOnce = 256;                            // an eighth of the address space
std::atomic<int> at_once = 0;

class Region {
 public:
  explicit Region(std::size_t bytes)
      : size_(bytes + 2 * kFenceBytes),
        start_(mmap(nullptr, size_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
    ++at_once;
  }
  ~Region() {
    if (start_ != MAP_FAILED) munmap(start_, size_);
    --at_once;
  }
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;

  void* open_middle() {
    if (start_ == MAP_FAILED) return nullptr;
    void* middle = static_cast<char*>(start_) + kFenceBytes;
    return mprotect(middle, size_ - 2 * kFenceBytes, PROT_READ | PROT_WRITE) == 0 ? middle : nullptr;
  }

 private:
  std::size_t size_;
  void* start_;
};

}  // namespace

std::optional<Buffer> fenced_buffer(const Context& context, std::size_t bytes) {
  // Other drivers may work on a copy of the memory that they are given.
  if (!context.driver_identity().starts_with("Portable Computing Language") || context.is_remote() ||
      (context.device().getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) == 0 || at_once >= kMostAtOnce)
    return std::nullopt;
  auto region = std::make_unique<Region>(bytes);
  void* memory = region->open_middle();
  if (memory == nullptr) return std::nullopt;
  Buffer buffer(context, bytes, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, memory);
  const auto unmap = [](cl_mem, void* held) { delete static_cast<Region*>(held); };
  check_status(clSetMemObjectDestructorCallback(buffer.handle()(), unmap, region.release()),
               "placing a buffer");
  return buffer;
}

}  // namespace clscope
