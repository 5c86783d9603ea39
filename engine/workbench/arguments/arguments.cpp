#include "engine/workbench/arguments/arguments.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/launch/text_pieces.h"
#include "engine/text/units.h"
#include "engine/workbench/arguments/defaults.h"

namespace clscope {
namespace {

DataArray make_value(std::string_view text, const Parameter& parameter, ArraySources& sources) {
  if (parameter.type && text == "zeros") return allocate_array(*parameter.type, 1, sources);
  if (parameter.type && !parameter.type->raw && text.find_first_of(",:@ [({") == std::string_view::npos) {
    DataArray value = allocate_array(*parameter.type, 1, sources);
    const ClNumber number = make_array(text, ClType{value.type.scalar}, sources).number(0);
    for (std::size_t lane = 0; lane < value.numbers(); ++lane) value.set_number(lane, number);
    return value;
  }
  DataArray value = make_array(text, parameter.type.value_or(ClType{}), sources);
  if (parameter.type && value.bytes.size() != parameter.type->bytes()) {
    if (parameter.type->raw || value.type != *parameter.type) {
      throw LaunchError(fmt::format("it takes {} bytes, but '{}' makes {}", parameter.type->bytes(), text,
                                    value.bytes.size()));
    }
    throw LaunchError(fmt::format("it takes {}, but '{}' makes {}", format_count(value.type.lanes, "number"),
                                  text, value.numbers()));
  }
  return value;
}

// local:N, or local:group and local:group*N for so many elements to each work-item.
LocalRequest make_local(std::string_view text, const Parameter& parameter) {
  std::optional<ClType> type = take_type_prefix(text);
  const bool named = take_prefix(text, "local:");
  if (!type) type = take_type_prefix(text);
  const bool for_each_item = take_prefix(text, "group");
  const auto count = !for_each_item || take_prefix(text, "*") || !text.empty() ? whole_number(text) : 1;
  if (!named || !count || *count == 0) {
    throw LaunchError("local memory takes local:N, or local:group for one element to each work-item");
  }
  return {volume({*count, type.value_or(parameter.type.value_or(ClType{})).bytes()}), for_each_item};
}

SamplerChoice make_sampler(std::string_view text) {
  constexpr std::array<std::string_view, 5> kModes{"none", "clamp_to_edge", "clamp", "repeat",
                                                   "mirrored_repeat"};
  SamplerChoice sampler;
  for (const std::string_view piece : split_at(text, ",|")) {
    const std::string_view word = without_ends(piece);
    if (const auto* mode = std::ranges::find(kModes, word); mode != kModes.end()) {
      sampler.addressing = static_cast<Addressing>(mode - kModes.begin());
    } else if (word == "linear" || word == "nearest") {
      sampler.linear = word == "linear";
    } else if (word == "normalized") {
      sampler.normalized = true;
    } else {
      throw LaunchError(
          fmt::format("a sampler takes nearest or linear; none, clamp_to_edge, clamp, repeat or "
                      "mirrored_repeat; and normalized; not '{}'",
                      word));
    }
  }
  if (sampler.addressing >= Addressing::Repeat && !sampler.normalized) {
    throw LaunchError("a sampler that repeats must also be normalized");
  }
  return sampler;
}

DataArray make_image(std::string_view text, ClType pixel, const DeviceLimits& limits, ArraySources& sources) {
  if (limits.image_width == 0) throw Error("this device has no images");
  DataArray image = make_array(text, pixel, sources);
  if (image.width == 0)
    throw LaunchError("an image needs a width and a height, as in zeros:64x48 or 64x48:@FILE");
  if (image.type.lanes == 3 || image.type.lanes > 4 || scalar_bytes(image.type.scalar) > 4) {
    throw LaunchError("a pixel has 1, 2 or 4 channels of up to 32 bits, so it cannot be " +
                      image.type.name());
  }
  if (image.width > limits.image_width || image.elements() / image.width > limits.image_height) {
    throw Error(fmt::format("it exceeds the device's limit of {}x{} pixels", limits.image_width,
                            limits.image_height));
  }
  return image;
}

Argument make_argument(std::string_view text, const Parameter& parameter, const Launch& launch,
                       const DeviceLimits& limits, ArraySources& sources) {
  Argument argument{parameter};
  sources.most_bytes = parameter.constant ? limits.constant_bytes : limits.buffer_bytes;
  if (parameter.kind == ParameterKind::Value) argument.data = make_value(text, parameter, sources);
  if (parameter.kind == ParameterKind::Local) argument.local = make_local(text, parameter);
  if (parameter.kind == ParameterKind::Sampler) argument.sampler = make_sampler(text);
  if (parameter.kind == ParameterKind::Image) {
    argument.data = make_image(text, default_pixel(launch.program.source, parameter.name), limits, sources);
  }
  if (parameter.kind == ParameterKind::Buffer && text != "null") {
    argument.data = make_array(text, parameter.type, sources);
  }
  return argument;
}

void check_names(const Launch& launch, const KernelOutline& kernel) {
  std::string all;
  std::string missing;
  for (const Parameter& parameter : kernel.parameters) {
    const std::string declaration = parameter.declared_type + " " + parameter.name;
    if (parameter.kind == ParameterKind::Unsupported) {
      throw Error(fmt::format("argument {} of {} is of type {}, which clscope cannot supply", parameter.name,
                              kernel.name, parameter.declared_type));
    }
    all += (all.empty() ? "" : ", ") + declaration;
    if (!launch.arguments.contains(parameter.name)) missing += (missing.empty() ? "" : ", ") + declaration;
  }
  for (const auto& [name, text] : launch.arguments) {
    if (std::ranges::count(kernel.parameters, name, &Parameter::name) > 0) continue;
    throw LaunchError(fmt::format("{} has no argument called {}; it takes ({})", kernel.name, name, all));
  }
  if (missing.empty()) return;
  throw LaunchError(
      fmt::format("{} is missing a value for {}; add --arg NAME=VALUE, or --defaults", kernel.name, missing));
}

}  // namespace

std::vector<Argument> make_arguments(const Launch& launch, const KernelOutline& kernel,
                                     const DeviceLimits& limits, ArraySources& sources) {
  check_names(launch, kernel);
  std::vector<Argument> arguments;
  std::uint64_t total_bytes = 0;
  for (const Parameter& parameter : kernel.parameters) {
    const std::string place = fmt::format("argument {} ({}): ", parameter.name, parameter.declared_type);
    sources.seed = arguments.size() + 1;
    try {
      arguments.push_back(make_argument(without_ends(launch.arguments.at(parameter.name)), parameter, launch,
                                        limits, sources));
    } catch (const Cancelled&) {
      throw;
    } catch (const LaunchError& error) {
      throw LaunchError(place + error.what());
    } catch (const Error& error) {
      throw Error(place + error.what());
    }
    total_bytes += arguments.back().data.bytes.size();
    if (total_bytes > limits.global_bytes) {
      throw Error(fmt::format("{}the buffers so far take {}, but the device has {}", place,
                              format_bytes(total_bytes), format_bytes(limits.global_bytes)));
    }
  }
  return arguments;
}

std::uint64_t local_bytes_needed(const KernelOutline& kernel, const std::vector<Argument>& arguments,
                                 const Extent& group) {
  std::uint64_t bytes = kernel.local_bytes;
  for (const Argument& argument : arguments)
    bytes += std::min(argument.local.bytes_for(group), UINT64_MAX - bytes);
  return bytes;
}

}  // namespace clscope
