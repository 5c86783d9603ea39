// A recording's buffer, sub-buffer or image on the device.
#pragma once

#include "engine/launch/recording.h"
#include "engine/opencl/handles.h"

namespace clscope {

// What the child refuses of an order, while it stays fit for the next.
class OrderRefused : public Error {
 public:
  using Error::Error;
};

class DeviceMemory {
 public:
  // With a `canary`, a whole buffer lies between stretches of that byte, which a stray write changes.
  // `parent` is that of a part. Both it and `buffer` must outlive this.
  DeviceMemory(const Context& context, const RecordedBuffer& buffer, const DeviceMemory* parent,
               std::optional<char> canary, bool writable);

  void pass_to(Kernel& kernel, cl_uint index) const;

  // These do not wait. A part is written and read with its parent.
  void write(Queue& queue, Event& event) const;
  void read(Queue& queue, SharedBytes& bytes, Event& event) const;

  // A part at an offset that this device does not allow for a sub-buffer is a buffer of its own, which is
  // copied from its parent before a step and back after it.
  bool is_copy() const { return copy_.bytes() > 0; }
  void copy_in(Queue& queue) const;
  void copy_out(Queue& queue) const;

  void write_canaries(Queue& queue) const;
  void find_overruns(Queue& queue, std::vector<std::string>& overruns) const;

 private:
  void place_whole(const Context& context, bool guarded);
  void place_part(const Context& context, const DeviceMemory& parent);
  void place_image(const Context& context, bool writable);
  bool cut_out(std::size_t bytes);
  void inspect(Queue& queue, std::size_t start, std::size_t size, std::string_view side,
               std::vector<std::string>& overruns) const;

  const RecordedBuffer& buffer_;
  char canary_;
  Buffer whole_;           // with the canaries; of a part, its parent's
  std::size_t start_ = 0;  // of the data in `whole_`
  std::size_t after_ = 0;  // the canary's bytes behind the data
  Buffer copy_;
  cl::Buffer seen_;    // by the kernel
  cl::Image2D image_;  // or of any other type
};

// "rgba/float rgba/unorm_int8 ...", of that type of image on the context's device.
std::string image_formats_of(cl_context context, ImageType type, cl_mem_flags flags);

}  // namespace clscope
