// Host memory that a device with memory of its own can write to directly.
#pragma once

#include "engine/opencl/handles.h"

namespace clscope {

// NVIDIA's driver ends a small read into it about 2 µs sooner, if the read does not block and a finish
// follows.
class PinnedMemory {
 public:
  PinnedMemory(const Context& context, const Queue& queue, std::size_t bytes);
  ~PinnedMemory();
  PinnedMemory(const PinnedMemory&) = delete;
  PinnedMemory& operator=(const PinnedMemory&) = delete;

  void* data() const { return data_; }
  std::size_t bytes() const { return buffer_.bytes(); }

 private:
  cl::CommandQueue queue_;
  Buffer buffer_;
  void* data_ = nullptr;
};

}  // namespace clscope
