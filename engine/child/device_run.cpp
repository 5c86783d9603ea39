#include "engine/child/device_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <deque>
#include <set>

#include "engine/child/device_memory.h"
#include "engine/child/printed_pieces.h"
#include "engine/child/timeline.h"
#include "engine/launch/oclgrind_marks.h"

namespace clscope {
namespace {

cl::NDRange range_of(const Extent& extent) {
  if (extent.empty()) return cl::NullRange;
  if (extent.size() == 1) return {extent[0]};
  return extent.size() == 2 ? cl::NDRange(extent[0], extent[1])
                            : cl::NDRange(extent[0], extent[1], extent[2]);
}

cl::Sampler sampler_of(const Context& context, const SamplerArgument& choice) {
  cl_int status = CL_SUCCESS;
  cl::Sampler sampler(context.handle(), choice.normalized ? CL_TRUE : CL_FALSE,
                      CL_ADDRESS_NONE + static_cast<cl_uint>(choice.addressing),
                      choice.linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &status);
  check_status(status, "creating a sampler");
  return sampler;
}

class DeviceRun {
 public:
  DeviceRun(const Context& context, const std::vector<UserProgram>& programs, const RunOrder& order)
      : context_(context),
        order_(order),
        queue_(context,
               (context.device().getInfo<CL_DEVICE_QUEUE_PROPERTIES>() & CL_QUEUE_PROFILING_ENABLE) != 0) {
    place_buffers(programs);
    for (const RecordedStep& step : order.steps) set_arguments(step, programs.at(step.program));
    reply_.steps.resize(order.steps.size());
    reply_.host_clock = !has_usable_timestamps(context, queue_);
  }

  // OpenCL has no query for a buffer's address, so a kernel is asked.
  void mark_addresses(ProgramCache& cache) {
    const ProgramSource source{
        .routine = "buffer address",
        .source =
            "kernel void locate(global char* buffer, global ulong* address) { *address = (ulong)buffer; }\n"};
    Kernel kernel = cache.get(context_, source)->kernel("locate");
    const Buffer answer(context_, sizeof(cl_ulong));
    kernel.set(1, answer);
    for (std::size_t index = 0; index < memory_.size(); ++index) {
      if (order_.buffers[index].data.image) continue;
      std::uint64_t address = 0;
      memory_[index].pass_to(kernel, 0);
      queue_.task(kernel);
      queue_.read(answer, 0, answer.bytes(), &address);
      fmt::print(stderr, "{}{} {}\n", kGlobalMark, index, address);
    }
  }

  void run_round(bool last, const std::function<void(std::size_t)>& before_step) {
    Timeline timeline(queue_, reply_.host_clock);
    for (std::size_t index = 0; index < memory_.size(); ++index) {
      if (order_.buffers[index].part) continue;
      timeline.add("write " + order_.buffers[index].name, false,
                   [&](Event& event) { memory_[index].write(queue_, event); });
    }
    std::set<std::size_t> unread;
    for (std::size_t step = 0; step < order_.steps.size(); ++step) {
      before_step(step);
      launch(step, timeline);
      for (const std::size_t index : written_[step]) unread.insert(root_of(index));
      if (!last || (!order_.every_step && step + 1 < order_.steps.size())) continue;
      for (const std::size_t index : std::exchange(unread, {})) {
        timeline.add("read " + order_.buffers[index].name, false, [&](Event& event) {
          memory_[index].read(queue_, reply_.steps[step].outputs[index], event);
        });
      }
    }
    reply_.timeline = timeline.commands();
    auto step = reply_.steps.begin();
    for (const TimedCommand& command : reply_.timeline) {
      if (command.is_kernel) step++->kernel_ms.push_back(command.ended - command.started);
    }
  }

  RunReply finish() {
    for (const DeviceMemory& memory : memory_) memory.find_overruns(queue_, reply_.overruns);
    return std::move(reply_);
  }

 private:
  std::size_t root_of(std::size_t index) const {
    const std::optional<BufferPart>& part = order_.buffers[index].part;
    return part ? part->parent : index;
  }

  void place_buffers(const std::vector<UserProgram>& programs) {
    std::set<std::size_t> writable;
    std::set<std::size_t> constant;
    for (const RecordedStep& step : order_.steps) {
      const KernelOutline& kernel = programs.at(step.program).outline.kernel(step.kernel);
      std::set<std::size_t>& written = written_.emplace_back();
      for (std::size_t position = 0; position < step.arguments.size(); ++position) {
        const auto buffer = buffer_of(step.arguments[position]);
        if (buffer && kernel.parameters.at(position).writable) written.insert(*buffer);
        if (buffer && kernel.parameters.at(position).constant) constant.insert(*buffer);
      }
      writable.insert(written.begin(), written.end());
    }
    for (const RecordedBuffer& buffer : order_.buffers) {
      const std::size_t index = memory_.size();
      // As floats these are small enough for any sum to change them; they differ, so a copy shows too.
      constexpr std::array<std::size_t, 4> kFirstOfEight{0xc1, 0xb9, 0x41, 0x39};
      std::optional<char> canary = static_cast<char>(kFirstOfEight.at(index / 8 % 4) + index % 8);
      if (order_.simulated || constant.contains(index)) canary.reset();
      const DeviceMemory* parent = buffer.part ? &memory_.at(buffer.part->parent) : nullptr;
      memory_.emplace_back(context_, buffer, parent, canary, writable.contains(index)).write_canaries(queue_);
    }
  }

  void set_arguments(const RecordedStep& step, const UserProgram& program) {
    const std::set<std::size_t>& written = written_.at(kernels_.size());
    Kernel& kernel = kernels_.emplace_back(program.kernel(step.kernel));
    if (step.arguments.empty() && kernel.signature().parameters.size() == 1)
      kernel.set(0, cl_int{0});  // the filler
    std::set<std::size_t>& copies = copies_.emplace_back();
    for (cl_uint index = 0; index < step.arguments.size(); ++index) {
      const Argument& argument = step.arguments[index];
      if (const auto* value = std::get_if<ValueArgument>(&argument)) {
        kernel.set_bytes(index, value->bytes.data(), value->bytes.size());
      } else if (const auto* local = std::get_if<LocalArgument>(&argument)) {
        kernel.set(index, LocalBytes{local->bytes_for(step.sizes.local)});
      } else if (const auto* sampler = std::get_if<SamplerArgument>(&argument)) {
        kernel.set(index, samplers_.emplace_back(sampler_of(context_, *sampler)));
      } else if (const auto buffer = buffer_of(argument)) {
        memory_.at(*buffer).pass_to(kernel, index);
        if (memory_[*buffer].is_copy() && copies.insert(*buffer).second)
          require_no_alias(*buffer, step, written);
      } else {
        kernel.set(index, Buffer());
      }
    }
  }

  // A copy cannot stand in for memory that the same step also changes or sees changed under another name.
  void require_no_alias(std::size_t copy, const RecordedStep& step, const std::set<std::size_t>& written) {
    const BufferPart& own = *order_.buffers[copy].part;
    for (const Argument& argument : step.arguments) {
      const std::size_t index = buffer_of(argument).value_or(copy);
      const auto& other = order_.buffers[index].part;
      if (index == copy || root_of(index) != own.parent) continue;
      if (!written.contains(copy) && !written.contains(index)) continue;
      if (other && (other->offset >= own.offset + own.bytes || own.offset >= other->offset + other->bytes))
        continue;
      throw OrderRefused(fmt::format("{} overlaps {}, and {} allows no sub-buffer at its offset of {} bytes",
                                     order_.buffers[copy].name, order_.buffers[index].name,
                                     context_.device_name(), own.offset));
    }
  }

  // Waiting for each step tells whose printf, crash or time-out it is.
  void launch(std::size_t index, Timeline& timeline) {
    const RecordedStep& step = order_.steps[index];
    if (order_.simulated) fmt::print(stderr, "{}{}\n", kStepMark, index);
    for (const std::size_t copy : copies_[index]) memory_[copy].copy_in(queue_);
    longest_printed_piece = 0;
    timeline.add(step.kernel, true, [&](Event& event) {
      try {
        queue_.launch(kernels_[index], range_of(step.sizes.global), range_of(step.sizes.local),
                      range_of(step.sizes.offset), {.event = &event});
      } catch (const OpenClError& error) {
        if (error.status() != CL_OUT_OF_RESOURCES || step.sizes.local.empty()) throw;
        queue_.finish();
        throw OrderRefused(
            fmt::format("{} has too few registers or other resources for {} in work-groups of {}",
                        context_.device_name(), step.kernel, extent_text(step.sizes.local, "x")));
      }
    });
    timeline.settle();
    reply_.steps[index].longest_printed_piece = longest_printed_piece;
    for (const std::size_t copy : copies_[index]) {
      if (written_[index].contains(copy)) memory_[copy].copy_out(queue_);
    }
  }

  const Context& context_;
  const RunOrder& order_;
  RunReply reply_;
  Queue queue_;
  std::deque<DeviceMemory> memory_;
  std::vector<cl::Sampler> samplers_;
  std::vector<Kernel> kernels_;  // by step, as the next two
  std::vector<std::set<std::size_t>> written_;
  std::vector<std::set<std::size_t>> copies_;
};

}  // namespace

RunReply run_on_device(const Context& context, ProgramCache& cache, const std::vector<UserProgram>& programs,
                       const RunOrder& order, const std::function<void(std::size_t step)>& before_step) {
  DeviceRun run(context, programs, order);
  if (order.simulated) run.mark_addresses(cache);
  for (int round = 1; round <= order.rounds; ++round) run.run_round(round == order.rounds, before_step);
  return run.finish();
}

Extent group_chosen_by_driver(const Context& context, ProgramCache& cache, const Extent& global) {
  const ProgramSource source{
      .routine = "work-group size",
      .source =
          "kernel void measure(global uint* sizes) {\n"
          "  if ((get_global_id(0) | get_global_id(1) | get_global_id(2)) != 0) return;\n"
          "  for (uint axis = 0; axis < 3; ++axis) sizes[axis] = get_local_size(axis);\n"
          "}\n"};
  std::array<cl_uint, 3> sizes{};
  const Buffer answer(context, sizeof sizes);
  Kernel kernel = cache.get(context, source)->kernel("measure");
  kernel.set(0, answer);
  Queue queue(context);
  queue.launch(kernel, range_of(global));
  queue.read(answer, 0, sizeof sizes, sizes.data());
  return {sizes.begin(), sizes.begin() + static_cast<std::ptrdiff_t>(global.size())};
}

}  // namespace clscope
