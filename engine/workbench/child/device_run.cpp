#include "engine/workbench/child/device_run.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/job/stopwatch.h"
#include "engine/opencl/handles.h"

namespace clscope {
namespace {

constexpr std::size_t kLeastCanaryBytes = 64 << 10;  // a multiple of every device's buffer alignment
constexpr std::size_t kMostCanaryBytes = 16 << 20;

// Times commands by their events, and by the host's clock for drivers whose timestamps make no sense.
class Timeline {
 public:
  explicit Timeline(Queue& queue) : queue_(queue) {}

  void add(std::string name, bool is_kernel, const std::function<void(Event&)>& enqueue) {
    TimedCommand command{std::move(name), is_kernel};
    command.queued = command.submitted = command.started = clock_.milliseconds();
    Event event;
    enqueue(event);
    queue_.finish();
    event.wait();
    command.ended = clock_.milliseconds();
    by_host_.push_back(command);
    try {
      profiles_.push_back(event.profile());
    } catch (const OpenClError&) {
      profiles_.emplace_back();
    }
  }

  // rusticl answers 0, 1, 2 and 3 for every command.
  bool needs_host_clock() const {
    constexpr std::uint64_t kLeastNanoseconds = 10;
    return std::ranges::any_of(profiles_, [first = profiles_.front().queued](const Profile& times) {
      return times.queued < first || times.queued > times.submitted || times.submitted > times.started ||
             times.started > times.ended || times.ended - times.queued < kLeastNanoseconds;
    });
  }

  std::vector<TimedCommand> commands() const {
    std::vector<TimedCommand> commands = by_host_;
    if (needs_host_clock()) return commands;
    const auto since = [&](std::uint64_t time) {
      return static_cast<double>(time - profiles_.front().queued) / 1e6;
    };
    for (std::size_t index = 0; index < commands.size(); ++index) {
      const Profile& times = profiles_[index];
      commands[index] = {commands[index].name,   commands[index].is_kernel, since(times.queued),
                         since(times.submitted), since(times.started),      since(times.ended)};
    }
    return commands;
  }

 private:
  Queue& queue_;
  Stopwatch clock_;
  std::vector<TimedCommand> by_host_;
  std::vector<Profile> profiles_;
};

// A buffer argument, between stretches of a known byte that a stray write changes.
class GuardedBuffer {
 public:
  GuardedBuffer(const Context& context, const Argument& argument, Canaries canaries, std::size_t index)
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

  const cl::Buffer& handle() const { return part_; }

  void write_canaries(Queue& queue) const {
    const std::string canaries(std::max(before_, after_), canary_);
    queue.write(whole_, 0, before_, canaries.data());
    queue.write(whole_, whole_.bytes() - after_, after_, canaries.data());
  }
  void write(Queue& queue, Event& event) const {
    const std::string& bytes = argument_.data.bytes;
    queue.write(whole_, before_, bytes.size(), bytes.data(), Blocking::No, {.event = &event});
  }
  void read(Queue& queue, std::string& bytes, Event& event) const {
    queue.read(whole_, before_, bytes.size(), bytes.data(), Blocking::No, {.event = &event});
  }

  void find_overruns(Queue& queue, std::vector<std::string>& overruns) const {
    inspect(queue, 0, before_, "before the start", overruns);
    inspect(queue, whole_.bytes() - after_, after_, "past the end", overruns);
  }

 private:
  void inspect(Queue& queue, std::size_t start, std::size_t size, std::string_view side,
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

  const Argument& argument_;
  char canary_;
  std::size_t before_ = 0, after_ = 0;
  Buffer whole_;
  cl::Buffer part_;
};

class Image {
 public:
  Image(const Context& context, const Argument& argument)
      : data_(argument.data), region_{data_.width, data_.elements() / data_.width, 1} {
    constexpr std::array<cl_channel_type, kScalarCount> kChannels{CL_SIGNED_INT8,
                                                                  CL_UNSIGNED_INT8,
                                                                  CL_SIGNED_INT16,
                                                                  CL_UNSIGNED_INT16,
                                                                  CL_SIGNED_INT32,
                                                                  CL_UNSIGNED_INT32,
                                                                  0,
                                                                  0,
                                                                  CL_HALF_FLOAT,
                                                                  CL_FLOAT};
    const std::uint32_t lanes = data_.type.lanes;
    const cl::ImageFormat format(lanes == 1   ? CL_R
                                 : lanes == 2 ? CL_RG
                                              : CL_RGBA,
                                 kChannels.at(static_cast<std::size_t>(data_.type.scalar)));
    cl_int status = CL_SUCCESS;
    image_ = cl::Image2D(context.handle(), argument.parameter.writable ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY,
                         format, region_[0], region_[1], 0, nullptr, &status);
    if (status != CL_SUCCESS) {
      throw OpenClError(
          fmt::format("creating the image {} with {} pixels", argument.parameter.name, data_.type.name()),
          status);
    }
  }

  const cl::Image2D& handle() const { return image_; }

  void write(const Queue& queue, Event& event) const {
    cl::Event done;
    check_status(queue.handle().enqueueWriteImage(image_, CL_FALSE, {}, region_, 0, 0, data_.bytes.data(),
                                                  nullptr, &done),
                 "writing an image");
    event = Event(done);
  }
  void read(const Queue& queue, std::string& bytes, Event& event) const {
    cl::Event done;
    check_status(
        queue.handle().enqueueReadImage(image_, CL_FALSE, {}, region_, 0, 0, bytes.data(), nullptr, &done),
        "reading an image");
    event = Event(done);
  }

 private:
  const DataArray& data_;
  std::array<std::size_t, 3> region_;
  cl::Image2D image_;
};

// What one argument holds on the device.
struct Placed {
  std::optional<GuardedBuffer> buffer;
  std::optional<Image> image;
  cl::Sampler sampler;
};

Placed place(const Context& context, Kernel& kernel, cl_uint index, const Argument& argument,
             const RunOrder& order) {
  Placed placed;
  const ParameterKind kind = argument.parameter.kind;
  if (kind == ParameterKind::Value) {
    kernel.set_bytes(index, argument.data.bytes.data(), argument.data.bytes.size());
  } else if (kind == ParameterKind::Local) {
    kernel.set(index, LocalBytes{argument.local.bytes_for(order.sizes.local)});
  } else if (kind == ParameterKind::Sampler) {
    const SamplerChoice& choice = argument.sampler;
    cl_int status = CL_SUCCESS;
    placed.sampler = cl::Sampler(context.handle(), choice.normalized ? CL_TRUE : CL_FALSE,
                                 CL_ADDRESS_NONE + static_cast<cl_uint>(choice.addressing),
                                 choice.linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &status);
    check_status(status, "creating a sampler");
    kernel.set(index, placed.sampler);
  } else if (kind == ParameterKind::Image) {
    kernel.set(index, placed.image.emplace(context, argument).handle());
  } else if (argument.data.bytes.empty()) {
    kernel.set(index, Buffer());
  } else {
    const cl::Buffer& buffer = placed.buffer.emplace(context, argument, order.canaries, index).handle();
    check_status(clSetKernelArg(kernel.handle()(), index, sizeof(cl_mem), &buffer()),
                 "setting a buffer argument");
  }
  return placed;
}

cl::NDRange range_of(const Extent& extent) {
  if (extent.empty()) return cl::NullRange;
  if (extent.size() == 1) return {extent[0]};
  return extent.size() == 2 ? cl::NDRange(extent[0], extent[1])
                            : cl::NDRange(extent[0], extent[1], extent[2]);
}

Queue queue_for(const Context& context) {
  return Queue(context,
               (context.device().getInfo<CL_DEVICE_QUEUE_PROPERTIES>() & CL_QUEUE_PROFILING_ENABLE) != 0);
}

void write_inputs(const std::vector<Argument>& arguments, const std::vector<Placed>& placed, Queue& queue,
                  Timeline& timeline) {
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const Placed& target = placed[index];
    if (!target.buffer && !target.image) continue;
    timeline.add("write " + arguments[index].parameter.name, false, [&](Event& event) {
      if (target.buffer) target.buffer->write(queue, event);
      if (target.image) target.image->write(queue, event);
    });
  }
}

std::vector<std::string> read_outputs(const std::vector<Argument>& arguments,
                                      const std::vector<Placed>& placed, Queue& queue, Timeline& timeline) {
  std::vector<std::string> outputs(arguments.size());
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const Placed& source = placed[index];
    if (!arguments[index].parameter.writable || (!source.buffer && !source.image)) continue;
    outputs[index].resize(arguments[index].data.bytes.size());
    timeline.add("read " + arguments[index].parameter.name, false, [&](Event& event) {
      if (source.buffer) source.buffer->read(queue, outputs[index], event);
      if (source.image) source.image->read(queue, outputs[index], event);
    });
  }
  return outputs;
}

}  // namespace

RunReply run_on_device(const Context& context, const Program& program, const RunOrder& order,
                       const std::vector<Argument>& arguments, const std::function<void()>& before_launch) {
  Kernel kernel = program.kernel(order.kernel);
  if (arguments.empty() && kernel.signature().parameters.size() == 1) kernel.set(0, cl_int{0});  // the filler
  Queue queue = queue_for(context);
  std::vector<Placed> placed;
  for (cl_uint index = 0; index < arguments.size(); ++index) {
    const Placed& added = placed.emplace_back(place(context, kernel, index, arguments[index], order));
    if (added.buffer) added.buffer->write_canaries(queue);
  }

  RunReply reply;
  for (int launch = 1; launch <= order.launches; ++launch) {
    Timeline timeline(queue);
    write_inputs(arguments, placed, queue, timeline);
    before_launch();
    timeline.add(order.kernel, true, [&](Event& event) {
      queue.launch(kernel, range_of(order.sizes.global), range_of(order.sizes.local),
                   range_of(order.sizes.offset), {.event = &event});
    });
    if (launch == order.launches) reply.outputs = read_outputs(arguments, placed, queue, timeline);
    reply.timeline = timeline.commands();
    reply.host_clock = timeline.needs_host_clock();
    const TimedCommand& run = *std::ranges::find(reply.timeline, true, &TimedCommand::is_kernel);
    reply.kernel_ms.push_back(run.ended - run.started);
  }
  for (const Placed& argument : placed) {
    if (argument.buffer) argument.buffer->find_overruns(queue, reply.overruns);
  }
  if (order.send_outputs) return reply;
  for (const std::string& bytes : reply.outputs)
    reply.outputs_hash = reply.outputs_hash * 31 + std::hash<std::string>{}(bytes);
  reply.outputs.clear();
  return reply;
}

}  // namespace clscope
