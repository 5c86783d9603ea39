#include "engine/child/guarded_buffer.h"

#include <fmt/core.h>

#include <algorithm>

namespace clscope {
namespace {

constexpr std::size_t kLeastCanaryBytes = 64 << 10;  // a multiple of every device's buffer alignment
constexpr std::size_t kMostCanaryBytes = 16 << 20;

}  // namespace

GuardedBuffer::GuardedBuffer(const Context& context, const Argument& argument, Canaries canaries,
                             std::size_t index)
    // As floats these are small enough for any sum to change them; neighbours differ, so a copy shows too.
    : argument_(argument), canary_(static_cast<char>(0xc1 + index % 8)) {
  const std::size_t bytes = argument.data.bytes.size();
  after_ = std::clamp(bytes, kLeastCanaryBytes, kMostCanaryBytes);
  before_ = canaries == Canaries::Around ? kLeastCanaryBytes : 0;
  if (canaries == Canaries::None || argument.parameter.constant ||
      before_ + bytes + after_ > context.device().getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()) {
    before_ = after_ = 0;
  }
  whole_ = Buffer(context, before_ + bytes + after_);
  part_ = whole_.handle();
  if (before_ == 0) return;
  const cl_buffer_region region{before_, bytes + after_};
  cl_int status = CL_SUCCESS;
  part_ = part_.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
  check_status(status, "placing a buffer between its canaries");
}

void GuardedBuffer::pass_to(Kernel& kernel, cl_uint index) const {
  check_status(clSetKernelArg(kernel.handle()(), index, sizeof(cl_mem), &part_()),
               "setting a buffer argument");
}

void GuardedBuffer::write_canaries(Queue& queue) const {
  const std::string canaries(std::max(before_, after_), canary_);
  queue.write(whole_, 0, before_, canaries.data());
  queue.write(whole_, whole_.bytes() - after_, after_, canaries.data());
}

void GuardedBuffer::write(Queue& queue, Event& event) const {
  const std::string& bytes = argument_.data.bytes;
  queue.write(whole_, before_, bytes.size(), bytes.data(), Blocking::No, {.event = &event});
}

void GuardedBuffer::read(Queue& queue, std::string& bytes, Event& event) const {
  queue.read(whole_, before_, bytes.size(), bytes.data(), Blocking::No, {.event = &event});
}

void GuardedBuffer::find_overruns(Queue& queue, std::vector<std::string>& overruns) const {
  inspect(queue, 0, before_, "before the start", overruns);
  inspect(queue, whole_.bytes() - after_, after_, "past the end", overruns);
}

void GuardedBuffer::inspect(Queue& queue, std::size_t start, std::size_t size, std::string_view side,
                            std::vector<std::string>& overruns) const {
  std::string bytes(size, '\0');
  queue.read(whole_, start, size, bytes.data());
  if (bytes.find_first_not_of(canary_) == std::string::npos) return;
  const auto element = [&](std::size_t at) {
    const auto step = static_cast<std::int64_t>(argument_.data.type.bytes());
    const auto offset = static_cast<std::int64_t>(start + at) - static_cast<std::int64_t>(before_);
    return fmt::format("{}[{}]", argument_.parameter.name, (offset - (offset < 0 ? step - 1 : 0)) / step);
  };
  const std::string first = element(bytes.find_first_not_of(canary_));
  const std::string last = element(bytes.find_last_not_of(canary_));
  overruns.push_back(fmt::format("the kernel wrote {} of {}, which has {} elements: {}", side,
                                 argument_.parameter.name, argument_.data.elements(),
                                 first == last ? first : first + " to " + last));
}

}  // namespace clscope
