#include "engine/workbench/arguments/launch_of.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/cache/build_identity.h"
#include "engine/workbench/arguments/image_text.h"
#include "engine/workbench/arguments/value_text.h"

namespace clscope {
namespace {

std::string data_text(Launch& launch, const SharedBytes& bytes) {
  constexpr std::size_t kKeyDigits = 12;
  std::string key = digest(bytes.view()).substr(0, kKeyDigits);
  while (launch.data.try_emplace(key, bytes).first->second != bytes) key += '_';
  return "data:" + key;
}

// Bytes without a type take that of the parameter that they are given to.
std::string type_prefix(const ClType& type) { return type.raw || type == ClType{} ? "" : type.name() + ":"; }

std::string fill_of(Launch& launch, const DataArray& data, const std::string& type) {
  if (data.image) return image_prefix(data) + data_text(launch, data.bytes);
  std::string shape;
  if (data.width > 0) {
    const auto [width, height, depth] = image_size(data);
    shape = extent_text(data.height > 0 ? Extent{width, height, depth} : Extent{width, height}, "x") + ":";
  }
  return type + shape + data_text(launch, data.bytes);
}

std::string name_of(const Recording& recording, std::size_t buffer) {
  const std::string& name = recording.buffers.at(buffer).name;
  return name.empty() ? "#" + std::to_string(buffer) : name;
}

std::string buffer_text(Launch& launch, const Recording& recording, const RecordedBuffer& buffer) {
  if (!buffer.part) return fill_of(launch, buffer.data, type_prefix(buffer.data.type));
  const auto& image = buffer.data.image;
  return fmt::format("{}sub:{}:{}:{}",
                     image ? fmt::format("{}:{}:", name_of(image->type), image->format.name())
                           : type_prefix(buffer.data.type),
                     name_of(recording, buffer.part->parent), buffer.part->offset, buffer.part->bytes);
}

std::string argument_text(const Recording& recording, const Argument& argument) {
  return std::visit(
      [&]<class Kind>(const Kind& value) -> std::string {
        if constexpr (std::is_same_v<Kind, BufferArgument>) {
          return value.buffer ? "buffer:" + name_of(recording, *value.buffer) : "null";
        } else {
          return text_of(value);
        }
      },
      argument);
}

}  // namespace

Launch launch_of(const Recording& recording) {
  if (recording.steps.empty() || recording.programs.empty()) throw Error("the recording has no step");
  Launch launch{.programs = recording.programs,
                .steps = {},
                .tolerance = recording.tolerance,
                .origin = recording.origin,
                .time_limit_seconds = recording.time_limit_seconds};
  for (std::size_t index = 0; index < recording.buffers.size(); ++index)
    launch.buffers[name_of(recording, index)] = buffer_text(launch, recording, recording.buffers[index]);
  for (const auto& [program, kernel, sizes, arguments, names] : recording.steps) {
    LaunchStep& step = launch.steps.emplace_back(LaunchStep{
        kernel, extent_text(sizes.global), extent_text(sizes.local), extent_text(sizes.offset), {}, program});
    for (std::size_t position = 0; position < arguments.size(); ++position)
      step.arguments["#" + std::to_string(position)] = argument_text(recording, arguments[position]);
  }
  for (const auto& [texts, outputs] :
       {std::pair(&launch.expected, &recording.expected), std::pair(&launch.captured, &recording.captured)}) {
    for (const auto& [buffer, values, tolerance] : *outputs) {
      (*texts)[name_of(recording, buffer)] = type_prefix(values.type) + data_text(launch, values.bytes);
      if (tolerance) launch.tolerances[name_of(recording, buffer)] = *tolerance;
    }
  }
  return launch;
}

Launch embedded(Launch launch, const Recording& recording, Embed what) {
  const auto own_type = [](const ClType& type) { return type.raw ? "" : type.name() + ":"; };
  const auto embed = [&](std::string& text, const DataArray& data) {
    if (reads_column(text) || (what == Embed::Everything && file_text_in(text)))
      text = fill_of(launch, data, own_type(data.type));
  };
  for (const RecordedBuffer& buffer : recording.buffers) {
    if (launch.buffers.contains(buffer.name)) embed(launch.buffers[buffer.name], buffer.data);
  }
  for (std::size_t step = 0; step < launch.steps.size(); ++step) {
    const RecordedStep& recorded = recording.steps.at(step);
    for (std::size_t position = 0; position < recorded.names.size(); ++position) {
      std::string& text = launch.steps[step].arguments.at(recorded.names[position]);
      const Argument& argument = recorded.arguments[position];
      if (const auto buffer = buffer_of(argument)) embed(text, recording.buffers[*buffer].data);
      const auto* value = std::get_if<ValueArgument>(&argument);
      if (value != nullptr && (reads_column(text) || (what == Embed::Everything && file_text_in(text))))
        text = text_of(*value);
    }
  }
  auto output = recording.expected.begin();  // in the order of the names
  for (auto& [name, text] : launch.expected) {
    if (reads_column(text) || file_text_in(text))
      text = own_type(output->values.type) + data_text(launch, output->values.bytes);
    if (output->tolerance) launch.tolerances[name] = *output->tolerance;
    ++output;
  }
  if (what == Embed::Everything) {
    for (ProgramCode& program : launch.programs) program = self_contained(std::move(program));
  }
  return launch;
}

}  // namespace clscope
