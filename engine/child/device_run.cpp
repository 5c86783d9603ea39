#include "engine/child/device_run.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/child/guarded_buffer.h"
#include "engine/child/timeline.h"
#include "engine/opencl/handles.h"

namespace clscope {
namespace {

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
    placed.buffer.emplace(context, argument, order.canaries, index).pass_to(kernel, index);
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

// OpenCL has no query for a buffer's address, so a kernel is asked.
std::vector<std::uint64_t> addresses_of(const std::vector<Placed>& placed, const Context& context,
                                        ProgramCache& cache, Queue& queue) {
  const ProgramSource source{
      .routine = "buffer address",
      .source =
          "kernel void locate(global char* buffer, global ulong* address) { *address = (ulong)buffer; }\n"};
  Kernel kernel = cache.get(context, source)->kernel("locate");
  const Buffer answer(context, sizeof(cl_ulong));
  kernel.set(1, answer);
  std::vector<std::uint64_t> addresses(placed.size());
  for (std::size_t index = 0; index < placed.size(); ++index) {
    if (!placed[index].buffer) continue;
    placed[index].buffer->pass_to(kernel, 0);
    queue.task(kernel);
    queue.read(answer, 0, answer.bytes(), &addresses[index]);
  }
  return addresses;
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

RunReply run_on_device(const Context& context, ProgramCache& cache, const Program& program,
                       const RunOrder& order, const std::vector<Argument>& arguments,
                       const BeforeLaunch& before_launch) {
  Kernel kernel = program.kernel(order.kernel);
  if (arguments.empty() && kernel.signature().parameters.size() == 1) kernel.set(0, cl_int{0});  // the filler
  Queue queue = queue_for(context);
  std::vector<Placed> placed;
  for (cl_uint index = 0; index < arguments.size(); ++index) {
    const Placed& added = placed.emplace_back(place(context, kernel, index, arguments[index], order));
    if (added.buffer) added.buffer->write_canaries(queue);
  }

  std::vector<std::uint64_t> addresses;
  if (order.send_addresses) addresses = addresses_of(placed, context, cache, queue);

  RunReply reply;
  for (int launch = 1; launch <= order.launches; ++launch) {
    Timeline timeline(queue);
    write_inputs(arguments, placed, queue, timeline);
    before_launch(addresses);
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
