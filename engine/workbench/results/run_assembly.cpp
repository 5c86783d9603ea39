#include "engine/workbench/results/run_assembly.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/system/memory/free_memory.h"
#include "engine/text/units.h"

namespace clscope {
namespace {

// A GPU's buffer holds records of a fixed size rather than text. NVIDIA's has 128 to 256 of them for each
// compute unit, whatever size it reports.
bool may_fill(const DeviceInfo& device, std::uint64_t room, std::uint64_t bytes, std::uint64_t lines) {
  constexpr std::uint64_t kRecordBytes = 256;
  if (device.has_extension("cl_nv_device_attribute_query"))
    return lines >= std::max(room / kRecordBytes, 128 * device.compute_units.value_or(0));
  return 2 * bytes >= room || (device.type != DeviceType::Cpu && lines * kRecordBytes >= room);
}

}  // namespace

RunAssembly::RunAssembly(const Recording& recording, std::vector<ProgramOutline> outlines,
                         const DeviceInfo& device, std::uint64_t callback_buffer_bytes)
    : recording_(recording),
      device_(device),
      callback_buffer_bytes_(callback_buffer_bytes),
      result_{.device = device.name,
              .outlines = std::move(outlines),
              .simulated = device.type == DeviceType::Simulator},
      printed_(recording.steps.size()) {}

const KernelOutline& RunAssembly::kernel_of(const RecordedStep& step) const {
  return result_.outlines.at(step.program).kernel(step.kernel);
}

bool RunAssembly::can_keep_every_step() const {
  std::uint64_t bytes = 0;
  for (const RecordedStep& step : recording_.steps) {
    for (std::size_t position = 0; position < step.arguments.size(); ++position) {
      const auto index = buffer_of(step.arguments[position]);
      if (!index || !kernel_of(step).parameters[position].writable) continue;
      const RecordedBuffer& buffer = recording_.buffers[*index];
      bytes += (buffer.part ? recording_.buffers[buffer.part->parent] : buffer).data.bytes.size();
    }
  }
  return bytes < available_memory_bytes() / 4;
}

void RunAssembly::count_printed(std::string_view text) {
  printed_.at(step_).bytes += text.size();
  printed_.at(step_).lines += std::ranges::count(text, '\n');
  line_open_ = !text.ends_with('\n');
}

// Drivers drop what does not fit their buffer without a word.
void RunAssembly::judge_printf(std::size_t step, const StepReply& reply) {
  const ProgramOutline& outline = result_.outlines.at(recording_.steps[step].program);
  const auto [bytes, lines] = printed_[step];
  if (bytes > 0 && outline.rounds_printed_doubles && result_.warnings.empty()) {
    result_.warnings.emplace_back(
        "this driver's printf rounds a double to a float; print as_ulong(x), or write x to a buffer");
  }
  const bool by_callback = outline.printf_route == PrintfRoute::Callback;
  const bool is_exact = !by_callback && outline.limits.prints_whole_buffers;
  const std::uint64_t room = by_callback ? callback_buffer_bytes_ : outline.limits.printf_bytes;
  if (result_.simulated || bytes == 0 || room == 0) return;
  bool filled = bytes + bytes / 9 >= room;
  if (is_exact) {
    filled = reply.longest_printed_piece + 1 >= room;
  } else if (!by_callback) {
    // Lines that come to the same number for each of many work-items are all there.
    const std::uint64_t items = volume(recording_.steps[step].sizes.global);
    filled = !(items >= 64 && lines >= items && lines % items == 0) && may_fill(device_, room, bytes, lines);
  }
  if (!filled) return;
  result_.findings.emplace_back().message =
      fmt::format("{} filled the driver's printf buffer, so output {} lost: {} arrived",
                  recording_.steps[step].kernel, is_exact ? "is" : "may be", format_count(lines, "line"));
}

void RunAssembly::note_uses(std::vector<NamedArray>& arrays, const RecordedStep& step) const {
  for (std::size_t position = 0; position < step.arguments.size(); ++position) {
    const auto index = buffer_of(step.arguments[position]);
    if (!index) continue;
    const Parameter& parameter = kernel_of(step).parameters[position];
    if (std::ranges::count(arrays[*index].arguments, parameter.name) == 0)
      arrays[*index].arguments.push_back(parameter.name);
    if (!parameter.writable) continue;
    arrays[*index].output = true;
    if (const auto& part = recording_.buffers[*index].part) arrays[part->parent].output = true;
  }
}

void RunAssembly::take_outputs(std::vector<NamedArray>& arrays, const StepReply& reply) const {
  for (std::size_t index = 0; index < arrays.size(); ++index) {
    const auto& [name, initial, part] = recording_.buffers[index];
    NamedArray& array = arrays[index];
    if (const auto output = reply.outputs.find(part ? part->parent : index); output != reply.outputs.end()) {
      array.data.bytes = output->second.part(part ? part->offset : 0, initial.bytes.size());
      array.unchanged = array.data.bytes == initial.bytes;
      array.output = array.output || !array.unchanged;  // through an alias
      array.unchanged = array.unchanged && array.output;
    }
  }
}

// Around a sub-buffer there is no canary, but the rest of its parent does as well.
void RunAssembly::find_writes_beside_parts() {
  std::map<std::size_t, std::vector<BufferPart>> written;  // by parent
  for (const RecordedStep& step : recording_.steps) {
    for (std::size_t position = 0; position < step.arguments.size(); ++position) {
      const auto index = buffer_of(step.arguments[position]);
      if (!index || !kernel_of(step).parameters[position].writable) continue;
      const RecordedBuffer& buffer = recording_.buffers[*index];
      const BufferPart part = buffer.part.value_or(BufferPart{*index, 0, buffer.data.bytes.size()});
      written[part.parent].push_back(part);
    }
  }
  for (auto& [parent, parts] : written) {
    const RecordedBuffer& whole = recording_.buffers[parent];
    const std::string_view before = whole.data.bytes.view();
    const std::string_view after = result_.arrays[parent].data.bytes.view();
    parts.push_back({parent, before.size()});
    std::ranges::sort(parts, {}, &BufferPart::offset);
    std::uint64_t end = 0;
    for (const BufferPart& part : parts) {
      const std::string_view gap = before.substr(end, part.offset - std::min(end, part.offset));
      const std::size_t same = std::ranges::mismatch(gap, after.substr(end)).in1 - gap.begin();
      if (same < gap.size()) {
        result_.findings.emplace_back().message =
            fmt::format("the kernel wrote outside the sub-buffers that it was given: {}[{}]", whole.name,
                        (end + same) / whole.data.type.bytes());
        break;
      }
      end = std::max(end, part.offset + part.bytes);
    }
  }
}

RunResult RunAssembly::result(RunReply reply, bool every_step) {
  for (const RecordedBuffer& buffer : recording_.buffers)
    result_.arrays.push_back({buffer.name, buffer.data});
  for (std::size_t index = 0; index < recording_.steps.size(); ++index) {
    const RecordedStep& step = recording_.steps[index];
    const StepReply& ran = reply.steps.at(index);
    note_uses(result_.arrays, step);
    take_outputs(result_.arrays, ran);
    result_.steps.push_back(
        {step.kernel, step.sizes, ran.kernel_ms, every_step ? result_.arrays : std::vector<NamedArray>()});
    result_.printed_lines += printed_[index].lines;
    judge_printf(index, ran);
  }
  find_writes_beside_parts();
  result_.printed_lines += line_open_ ? 1 : 0;
  result_.timeline = std::move(reply.timeline);
  result_.host_clock = reply.host_clock;
  for (std::string& overrun : reply.overruns) result_.findings.emplace_back().message = std::move(overrun);
  return std::move(result_);
}

}  // namespace clscope
