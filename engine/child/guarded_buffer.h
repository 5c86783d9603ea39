// A buffer argument, between stretches of a known byte that a stray write changes.
#pragma once

#include "engine/launch/kernel_messages.h"
#include "engine/opencl/handles.h"

namespace clscope {

class GuardedBuffer {
 public:
  GuardedBuffer(const Context& context, const Argument& argument, Canaries canaries, std::size_t index);

  void pass_to(Kernel& kernel, cl_uint index) const;

  void write_canaries(Queue& queue) const;
  void write(Queue& queue, Event& event) const;
  void read(Queue& queue, std::string& bytes, Event& event) const;

  void find_overruns(Queue& queue, std::vector<std::string>& overruns) const;

 private:
  void inspect(Queue& queue, std::size_t start, std::size_t size, std::string_view side,
               std::vector<std::string>& overruns) const;

  const Argument& argument_;
  char canary_;
  std::size_t before_ = 0, after_ = 0;
  Buffer whole_;
  cl::Buffer part_;
};

}  // namespace clscope
