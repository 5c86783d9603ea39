#include "engine/child/device_memory.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/child/fenced_buffer.h"

namespace clscope {
namespace {

constexpr std::size_t kLeastCanaryBytes = 64 << 10;  // a multiple of every device's buffer alignment
constexpr std::size_t kMostCanaryBytes = 16 << 20;

}  // namespace

std::string image_formats_of(cl_context context, ImageType type, cl_mem_flags flags) {
  cl_uint count = 0;
  const auto object = static_cast<cl_mem_object_type>(type);
  if (clGetSupportedImageFormats(context, flags, object, 0, nullptr, &count) != CL_SUCCESS) return {};
  std::vector<cl_image_format> formats(count);
  if (count > 0) clGetSupportedImageFormats(context, flags, object, count, formats.data(), nullptr);
  std::string names;
  for (const auto& [order, channel_type] : formats)
    names += (names.empty() ? "" : " ") + ImageFormat{order, channel_type}.name();
  return names;
}

DeviceMemory::DeviceMemory(const Context& context, const RecordedBuffer& buffer, const DeviceMemory* parent,
                           std::optional<char> canary, bool writable)
    : buffer_(buffer), canary_(canary.value_or(0)) {
  const std::optional<ImageLayout>& image = buffer.data.image;
  if (parent != nullptr) {
    place_part(context, *parent);
  } else if (!image || image->type == ImageType::LineBuffer) {
    place_whole(context, canary && !image);
  }
  if (image) place_image(context, writable);
}

void DeviceMemory::place_whole(const Context& context, bool guarded) {
  const std::size_t bytes = buffer_.data.bytes.size();
  after_ = std::clamp(bytes, kLeastCanaryBytes, kMostCanaryBytes);
  after_ += -(bytes + after_) % kLeastCanaryBytes;  // up to a page's end, where the fence begins
  start_ = context.is_remote() ? 0 : kLeastCanaryBytes;
  if (!guarded || start_ + bytes + after_ > context.device().getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>())
    start_ = after_ = 0;
  const std::optional<Buffer> fenced =
      after_ > 0 ? fenced_buffer(context, start_ + bytes + after_) : std::nullopt;
  whole_ = fenced ? *fenced : Buffer(context, start_ + bytes + after_);
  if (start_ > 0 && cut_out(bytes + after_)) return;
  after_ += std::exchange(start_, 0);  // for a driver without sub-buffers
  seen_ = whole_.handle();
}

void DeviceMemory::place_part(const Context& context, const DeviceMemory& parent) {
  whole_ = parent.whole_;
  start_ = parent.start_ + buffer_.part->offset;
  const std::size_t alignment = context.device().getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 8;
  if (start_ % std::max<std::size_t>(alignment, 1) == 0 && cut_out(buffer_.part->bytes)) return;
  copy_ = Buffer(context, buffer_.part->bytes);
  seen_ = copy_.handle();
}

bool DeviceMemory::cut_out(std::size_t bytes) {
  const cl_buffer_region region{start_, bytes};
  seen_ = cl::Buffer(clCreateSubBuffer(whole_.handle()(), CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION,
                                       &region, nullptr));
  return seen_() != nullptr;
}

void DeviceMemory::place_image(const Context& context, bool writable) {
  const auto& [type, format] = *buffer_.data.image;
  const auto [width, height, depth] = image_size(buffer_.data);
  const cl_image_format channels{format.order, format.channel_type};
  cl_image_desc description{};
  description.image_type = static_cast<cl_mem_object_type>(type);
  description.image_width = width;
  description.image_height = type == ImageType::LineArray ? 1 : height;
  description.image_depth = type == ImageType::Volume ? depth : 1;
  description.image_array_size = type == ImageType::LineArray   ? height
                                 : type == ImageType::FlatArray ? depth
                                                                : 0;
  description.buffer = seen_();
  const auto known_for = [&, type = type](cl_mem_flags use) {
    return " " + image_formats_of(context.handle()(), type, use) + " ";
  };
  const std::string own = " " + format.name() + " ";
  cl_mem_flags flags = writable ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
  if (writable && known_for(flags).find(own) == std::string::npos) flags = CL_MEM_WRITE_ONLY;
  const std::string subject = fmt::format("{}, an {} of {}x{}x{} pixels of {}", buffer_.name, name_of(type),
                                          width, height, depth, format.name());
  if (known_for(flags).find(own) == std::string::npos) {
    throw OrderRefused(fmt::format("{} cannot {} {}; `clscope-cli devices --properties` lists its formats",
                                   context.device_name(), writable ? "write" : "read", subject));
  }
  cl_int status = CL_SUCCESS;
  image_() = clCreateImage(context.handle()(), flags, &channels, &description, nullptr, &status);
  if (status == CL_INVALID_IMAGE_SIZE) throw OrderRefused(subject + ", exceeds the device's limits");
  if (status != CL_SUCCESS) throw OpenClError("creating " + subject + ",", status);
}

void DeviceMemory::pass_to(Kernel& kernel, cl_uint index) const {
  if (image_() != nullptr) return kernel.set(index, static_cast<const cl::Image&>(image_));
  check_status(clSetKernelArg(kernel.handle()(), index, sizeof(cl_mem), &seen_()),
               "setting a buffer argument");
}

void DeviceMemory::write(Queue& queue, Event& event) const {
  const SharedBytes& bytes = buffer_.data.bytes;
  if (seen_() != nullptr)
    return queue.write(whole_, start_, bytes.size(), bytes.data(), Blocking::No, {.event = &event});
  cl::Event done;
  check_status(queue.handle().enqueueWriteImage(image_, CL_FALSE, {}, image_size(buffer_.data), 0, 0,
                                                bytes.data(), nullptr, &done),
               "writing an image");
  event = Event(done);
}

void DeviceMemory::read(Queue& queue, SharedBytes& bytes, Event& event) const {
  bytes = SharedBytes::zeros(buffer_.data.bytes.size());
  if (seen_() != nullptr)
    return queue.read(whole_, start_, bytes.size(), bytes.writable(), Blocking::No, {.event = &event});
  cl::Event done;
  check_status(queue.handle().enqueueReadImage(image_, CL_FALSE, {}, image_size(buffer_.data), 0, 0,
                                               bytes.writable(), nullptr, &done),
               "reading an image");
  event = Event(done);
}

void DeviceMemory::copy_in(Queue& queue) const { queue.copy(whole_, start_, copy_, 0, copy_.bytes()); }
void DeviceMemory::copy_out(Queue& queue) const { queue.copy(copy_, 0, whole_, start_, copy_.bytes()); }

void DeviceMemory::write_canaries(Queue& queue) const {
  if (after_ == 0) return;
  const std::string canaries(std::max(start_, after_), canary_);
  queue.write(whole_, 0, start_, canaries.data());
  queue.write(whole_, whole_.bytes() - after_, after_, canaries.data());
}

void DeviceMemory::find_overruns(Queue& queue, std::vector<std::string>& overruns) const {
  if (after_ == 0) return;
  inspect(queue, 0, start_, "before the start", overruns);
  inspect(queue, whole_.bytes() - after_, after_, "past the end", overruns);
}

void DeviceMemory::inspect(Queue& queue, std::size_t start, std::size_t size, std::string_view side,
                           std::vector<std::string>& overruns) const {
  std::string bytes(size, '\0');
  queue.read(whole_, start, size, bytes.data());
  if (bytes.find_first_not_of(canary_) == std::string::npos) return;
  const auto element = [&](std::size_t at) {
    const auto step = static_cast<std::int64_t>(buffer_.data.type.bytes());
    const auto offset = static_cast<std::int64_t>(start + at) - static_cast<std::int64_t>(start_);
    return fmt::format("{}[{}]", buffer_.name, (offset - (offset < 0 ? step - 1 : 0)) / step);
  };
  const std::string first = element(bytes.find_first_not_of(canary_));
  const std::string last = element(bytes.find_last_not_of(canary_));
  overruns.push_back(fmt::format("the kernel wrote {} of {}, which has {} elements: {}", side, buffer_.name,
                                 buffer_.data.elements(), first == last ? first : first + " to " + last));
}

}  // namespace clscope
