#include "engine/opencl/pinned_memory.h"

namespace clscope {

PinnedMemory::PinnedMemory(const Context& context, const Queue& queue, std::size_t bytes)
    : queue_(queue.handle()), buffer_(context, bytes, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR) {
  cl_int status = CL_SUCCESS;
  data_ = queue_.enqueueMapBuffer(buffer_.handle(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, nullptr,
                                  nullptr, &status);
  check_status(status, "mapping a buffer");
}

PinnedMemory::~PinnedMemory() {
  queue_.enqueueUnmapMemObject(buffer_.handle(), data_);
  queue_.finish();
}

}  // namespace clscope
