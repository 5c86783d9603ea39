#include "engine/fit/demand.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/devices/properties/spelling.h"

namespace clscope::fit {
namespace {

void raise_to(std::uint64_t& most, std::uint64_t value) { most = std::max(most, value); }

void add_sizes(KernelDemand& kernel, const Extent& global, const Extent& local) {
  if (local.empty() || volume(local) == 0) return;
  kernel.groups.insert(local);
  for (std::size_t axis = 0; axis < local.size(); ++axis)
    kernel.has_uneven_groups |= global[axis] % local[axis] != 0;
}

void add_arguments(KernelDemand& kernel, const capture::Capture& capture, const capture::Launch& launch) {
  std::uint64_t local_bytes = 0;
  const capture::record::Arguments arguments = capture::Capture::arguments(launch);
  for (std::size_t position = 0; position < arguments.values.size(); ++position) {
    const capture::record::Argument& argument = arguments.values[position];
    if (argument.kind == capture::ArgumentKind::NoValue) local_bytes += argument.number;
    if (argument.kind != capture::ArgumentKind::Memory) continue;
    if (const capture::Index memory = capture.find_memory(argument.memory); memory != capture::kNone)
      raise_to(kernel.buffer_bytes[position], capture.memories[memory].facts.bytes);
  }
  raise_to(kernel.local_bytes, local_bytes);
}

void add_memories(Demand& demand, const capture::Capture& capture) {
  // A process's memory goes with it.
  std::map<capture::Index, std::multimap<capture::Time, std::int64_t>> changes;
  for (const capture::Memory& memory : capture.memories) {
    const capture::record::Memory& facts = memory.facts;
    demand.uses_svm |= facts.kind == capture::MemoryKind::Svm;
    if (const capture::ImageShape& shape = facts.image; facts.kind == capture::MemoryKind::Image) {
      const auto type = static_cast<ImageType>(shape.type);
      demand.images.insert({type,
                            ImageFormat{shape.order, shape.channel_type}.name(),
                            {shape.width, type == ImageType::LineArray ? shape.layers : shape.height,
                             type == ImageType::FlatArray ? shape.layers : shape.depth}});
    }
    if (memory.parent != capture::kNone) continue;
    raise_to(demand.largest_buffer, facts.bytes);
    const auto bytes =
        static_cast<std::int64_t>(std::min<std::uint64_t>(facts.bytes, std::uint64_t{1} << 42U));
    changes[memory.process].emplace(facts.time, bytes);
    if (memory.released != capture::kUnknown) changes[memory.process].emplace(memory.released, -bytes);
  }
  for (const auto& [process, steps] : changes) {
    std::int64_t held = 0;
    for (const auto& [time, bytes] : steps)
      raise_to(demand.peak_bytes, std::max<std::int64_t>(held += bytes, 0));
  }
}

void check_group(const std::string& name, const Extent& group, Verdict& verdict) {
  if (volume(group) <= 1) return;
  const std::string need = fmt::format("{} runs in work-groups of {}{}", name, extent_text(group, "x"),
                                       volume(group) == group[0] ? "" : fmt::format(" = {}", volume(group)));
  verdict.require_at_most(volume(group), "CL_DEVICE_MAX_WORK_GROUP_SIZE", need);
  if (volume(group) > verdict.device().number("CL_DEVICE_MAX_WORK_GROUP_SIZE")) return;
  const std::vector<std::string_view> sides =
      spelling::pieces(verdict.device().text("CL_DEVICE_MAX_WORK_ITEM_SIZES"));
  if (sides.empty())
    return verdict.doubt(need + ", and the report does not give CL_DEVICE_MAX_WORK_ITEM_SIZES");
  for (std::size_t axis = 0; axis < group.size(); ++axis) {
    const std::uint64_t most =
        axis < sides.size() ? spelling::whole_number(sides[axis]).value_or(UINT64_MAX) : 1;
    if (group[axis] > most)
      verdict.refuse(fmt::format(
          "{}, and the device allows {} in dimension {} (CL_DEVICE_MAX_WORK_ITEM_SIZES)", need, most, axis));
  }
}

void check_constants(const KernelDemand& demand, const KernelOutline& outline, Verdict& verdict) {
  constexpr std::uint64_t kLeastCountLimit = 4;
  const std::uint64_t count = std::ranges::count(outline.parameters, true, &Parameter::constant);
  if (count > kLeastCountLimit)
    verdict.require_at_most(count, "CL_DEVICE_MAX_CONSTANT_ARGS",
                            fmt::format("{} takes {} constant buffers", outline.name, count));
  for (const auto& [position, bytes] : demand.buffer_bytes) {
    if (position >= outline.parameters.size() || !outline.parameters[position].constant) continue;
    verdict.require_at_most(bytes, "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE",
                            fmt::format("{} takes {} of constant memory in {}", outline.name,
                                        exact_bytes(bytes), outline.parameters[position].name));
  }
}

std::vector<std::string_view> limits_of(ImageType type) {
  constexpr std::string_view kWidth = "CL_DEVICE_IMAGE2D_MAX_WIDTH", kHeight = "CL_DEVICE_IMAGE2D_MAX_HEIGHT",
                             kLayers = "CL_DEVICE_IMAGE_MAX_ARRAY_SIZE";
  switch (type) {
    case ImageType::Flat:
      return {kWidth, kHeight};
    case ImageType::Volume:
      return {"CL_DEVICE_IMAGE3D_MAX_WIDTH", "CL_DEVICE_IMAGE3D_MAX_HEIGHT", "CL_DEVICE_IMAGE3D_MAX_DEPTH"};
    case ImageType::FlatArray:
      return {kWidth, kHeight, kLayers};
    case ImageType::LineArray:
      return {kWidth, kLayers};
    case ImageType::LineBuffer:
      return {"CL_DEVICE_IMAGE_MAX_BUFFER_SIZE"};
    default:
      return {kWidth};
  }
}

// Only clscope's own reports list formats. The specification promises a few to every device with images.
Known has_format(const ImageDemand& image, const Verdict& verdict) {
  const char* property = image.type == ImageType::Volume ? "CL_MEM_OBJECT_IMAGE3D"
                         : image.type == ImageType::Flat || image.type == ImageType::FlatArray
                             ? "CL_MEM_OBJECT_IMAGE2D"
                             : "CL_MEM_OBJECT_IMAGE1D";
  if (verdict.reports(property))
    return std::ranges::count(spelling::pieces(verdict.device().text(property)), image.format) > 0;
  const std::string& format = image.format;
  const bool is_plain =
      format.find("snorm") == std::string::npos && format.find("_101010") == std::string::npos;
  const bool is_opencl_2 = verdict.has_opencl({2, 0}) == true && verdict.has_opencl({3, 0}) == false;
  const bool is_promised =
      format == "bgra/unorm_int8" || (is_plain && format.starts_with("rgba/")) ||
      (is_plain && is_opencl_2 && (format.starts_with("r/") || format.starts_with("rg/")));
  return is_promised ? Known(true) : std::nullopt;
}

}  // namespace

Demand demand_of(const Recording& recording) {
  Demand demand;
  for (const RecordedBuffer& buffer : recording.buffers) {
    if (const std::optional<ImageLayout>& image = buffer.data.image) {
      const auto [width, height, depth] = image_size(buffer.data);
      demand.images.insert({image->type, image->format.name(), {width, height, depth}});
    }
    raise_to(demand.largest_buffer, buffer.data.bytes.size());
    if (!buffer.part) demand.peak_bytes += buffer.data.bytes.size();
  }
  for (const RecordedStep& step : recording.steps) {
    KernelDemand& kernel = demand.kernels[{step.program, step.kernel}];
    add_sizes(kernel, step.sizes.global, step.sizes.local);
    std::uint64_t local_bytes = 0;
    for (std::size_t position = 0; position < step.arguments.size(); ++position) {
      if (const auto* local = std::get_if<LocalArgument>(&step.arguments[position]))
        local_bytes += local->bytes_for(step.sizes.local.empty() ? Extent{1} : step.sizes.local);
      if (const auto buffer = buffer_of(step.arguments[position]))
        raise_to(kernel.buffer_bytes[position], recording.buffers[*buffer].data.bytes.size());
    }
    raise_to(kernel.local_bytes, local_bytes);
  }
  return demand;
}

Demand demand_of(const capture::Capture& capture, const std::map<capture::Index, std::size_t>& programs) {
  Demand demand;
  std::set<const char*> arguments_seen;
  for (const capture::Launch& launch : capture.launches) {
    // A program may try a size, and fall back on another where that is refused.
    if (launch.call != capture::kNone && capture.calls[launch.call].status != 0) continue;
    const capture::Kernel& launched = capture.kernel(launch);
    const auto program = programs.find(launched.build);
    KernelDemand& kernel =
        demand.kernels[{program == programs.end() ? SIZE_MAX : program->second, launched.name}];
    const capture::record::Launch facts = capture::Capture::details(launch);
    const std::uint32_t dimensions = std::min(facts.dimensions, 3U);
    add_sizes(kernel, {facts.global.begin(), facts.global.end()},
              {facts.local.begin(), facts.local.begin() + dimensions});
    if (launch.arguments != nullptr && arguments_seen.insert(launch.arguments).second)
      add_arguments(kernel, capture, launch);
  }
  add_memories(demand, capture);
  return demand;
}

void check_kernel(const std::string& name, const KernelDemand& demand, const KernelOutline* outline,
                  Verdict& verdict) {
  for (const Extent& group : demand.groups) check_group(name, group, verdict);
  if (outline != nullptr && demand.groups.empty())
    check_group(name, {outline->required_group.begin(), outline->required_group.end()}, verdict);
  if (demand.has_uneven_groups) {
    verdict.require(
        verdict.has_opencl({3, 0}) == true ? verdict.is_true("CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT")
                                           : verdict.has_opencl({2, 0}),
        name + " runs with a local size that does not divide its global size", "non-uniform work-groups");
  }
  const std::uint64_t local_bytes = demand.local_bytes + (outline != nullptr ? outline->local_bytes : 0);
  verdict.require_at_most(local_bytes, "CL_DEVICE_LOCAL_MEM_SIZE",
                          fmt::format("{} needs {} of local memory", name, exact_bytes(local_bytes)));
  if (outline != nullptr) check_constants(demand, *outline, verdict);
}

void check_memory(const Demand& demand, Verdict& verdict) {
  verdict.require_at_most(demand.largest_buffer, "CL_DEVICE_MAX_MEM_ALLOC_SIZE",
                          "The largest buffer has " + exact_bytes(demand.largest_buffer));
  if (demand.peak_bytes > demand.largest_buffer)
    verdict.require_at_most(demand.peak_bytes, "CL_DEVICE_GLOBAL_MEM_SIZE",
                            "The buffers together have " + exact_bytes(demand.peak_bytes));
  if (demand.uses_svm) {
    const bool listed = !verdict.device().text("CL_DEVICE_SVM_CAPABILITIES").empty();
    verdict.require(verdict.reports("CL_DEVICE_SVM_CAPABILITIES") ? Known(listed)
                    : verdict.has_opencl({2, 0}) == false         ? Known(false)
                                                                  : std::nullopt,
                    "The program allocates SVM", "shared virtual memory");
  }
  if (demand.images.empty()) return;
  const Known has_images = verdict.is_true("CL_DEVICE_IMAGE_SUPPORT");
  const bool is_said = std::ranges::any_of(
      verdict.fit().reasons(), [](const std::string& reason) { return reason.ends_with("image support."); });
  if (!is_said) verdict.require(has_images, "The program makes images", "image support");
  if (has_images != true) return;
  for (const ImageDemand& image : demand.images) {
    const std::vector<std::string_view> limits = limits_of(image.type);
    const std::string need = "An image has the size " +
                             extent_text({image.size.begin(), image.size.begin() + std::ssize(limits)}, "x");
    for (std::size_t axis = 0; axis < limits.size(); ++axis)
      verdict.require_at_most(image.size[axis], limits[axis], need);
    verdict.require(has_format(image, verdict), "An image has the format " + image.format, "that format");
  }
}

}  // namespace clscope::fit
