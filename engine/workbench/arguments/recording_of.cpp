#include "engine/workbench/arguments/recording_of.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "engine/text/pieces.h"
#include "engine/text/units.h"
#include "engine/workbench/arguments/array_file.h"
#include "engine/workbench/arguments/image_text.h"
#include "engine/workbench/arguments/value_text.h"
#include "engine/workbench/files/picture.h"

namespace clscope {
namespace {

// Keeps the kind of an error, which decides the exit status.
template <class Work>
auto explained(const std::string& place, Work work) {
  try {
    return work();
  } catch (const Cancelled&) {
    throw;
  } catch (const LaunchError& error) {
    throw LaunchError(place + error.what());
  } catch (const Error& error) {
    throw Error(place + error.what());
  }
}

void check_names(const LaunchStep& step, const KernelOutline& kernel) {
  std::string all;
  std::string missing;
  for (const Parameter& parameter : kernel.parameters) {
    const std::string declaration = parameter.kind == ParameterKind::Untold
                                        ? parameter.name
                                        : parameter.declared_type + " " + parameter.name;
    if (parameter.kind == ParameterKind::Unsupported) {
      throw Error(fmt::format("argument {} of {} is of type {}, which clscope cannot supply", parameter.name,
                              kernel.name, parameter.declared_type));
    }
    all += (all.empty() ? "" : ", ") + declaration;
    if (!step.arguments.contains(parameter.name)) missing += (missing.empty() ? "" : ", ") + declaration;
  }
  for (const auto& [name, text] : step.arguments) {
    if (std::ranges::count(kernel.parameters, name, &Parameter::name) > 0) continue;
    throw LaunchError(fmt::format("{} has no argument called {}; it takes ({})", kernel.name, name, all));
  }
  if (missing.empty()) return;
  throw LaunchError(
      fmt::format("{} is missing a value for {}; add --arg NAME=VALUE, or --defaults", kernel.name, missing));
}

class RecordingMaker {
 public:
  RecordingMaker(const Launch& launch, const std::vector<ProgramOutline>& outlines, ArraySources& sources)
      : launch_(launch), limits_(outlines.front().limits), sources_(sources) {
    made = {.programs = launch.programs,
            .tolerance = launch.tolerance,
            .origin = launch.origin,
            .time_limit_seconds = launch.time_limit_seconds};
    for (const LaunchStep& step : launch.steps) {
      for (const auto& [name, text] : step.arguments) note_uses(text);
    }
    for (const LaunchStep& step : launch.steps) {
      explained(launch.steps.size() > 1 ? fmt::format("step {}: ", made.steps.size() + 1) : "",
                [&] { add_step(step, outlines.at(step.program)); });
    }
    sources_.most_bytes = UINT64_MAX;
    for (const auto& [name, text] : launch.expected) made.expected.push_back(expectation(name, text, true));
    for (const auto& [name, text] : launch.captured) {
      if (find(name)) made.captured.push_back(expectation(name, text, false));
    }
  }

  Recording made;

 private:
  void note_uses(std::string_view text) {
    const std::string name(take_prefix(text, "buffer:") ? text : parent_in(text).value_or(""));
    if (launch_.buffers.contains(name) && used_names_.insert(name).second)
      note_uses(launch_.buffers.at(name));
  }

  std::optional<std::size_t> find(std::string_view name) const {
    const auto found = std::ranges::find(made.buffers, name, &RecordedBuffer::name);
    return found == made.buffers.end() ? std::nullopt : std::optional(found - made.buffers.begin());
  }

  void add_step(const LaunchStep& step, const ProgramOutline& outline) {
    const KernelOutline& kernel = outline.kernel(step.kernel);
    check_names(step, kernel);
    sources_.symbols = symbols_of(launch_, step, outline);
    work_width_ = work_width_of(step);
    RecordedStep recorded{step.program, kernel.name};
    for (const Parameter& parameter : kernel.parameters) {
      sources_.seed = 1000 * made.steps.size() + recorded.arguments.size() + 1;
      recorded.arguments.push_back(
          explained(fmt::format("argument {} ({}): ", parameter.name, parameter.declared_type),
                    [&] { return argument(trimmed(step.arguments.at(parameter.name)), parameter); }));
      recorded.names.push_back(parameter.name);
      const auto buffer = buffer_of(recorded.arguments.back());
      if (!buffer) continue;
      by_argument_[parameter.name] = *buffer;
      add_size_symbols(parameter.name, made.buffers[*buffer].data);
    }
    recorded.sizes = checked_sizes({parse_extent(step.global, "global size", sources_.symbols),
                                    parse_extent(step.local, "local size", sources_.symbols),
                                    parse_extent(step.offset, "offset", sources_.symbols)},
                                   kernel, limits_);
    made.steps.push_back(std::move(recorded));
  }

  // Zero where it follows from a buffer's shape.
  std::uint64_t work_width_of(const LaunchStep& step) const {
    try {
      const Extent global = parse_extent(step.global, "global size", sources_.symbols);
      return global.empty() ? 0 : global.front();
    } catch (const Error&) {
      return 0;
    }
  }

  void add_size_symbols(const std::string& name, const DataArray& data) {
    sources_.symbols.emplace(name + "_count", std::to_string(data.elements()));
    if (data.width == 0) return;
    sources_.symbols.emplace(name + "_width", std::to_string(data.width));
    sources_.symbols.emplace(name + "_height", std::to_string(image_size(data)[1]));
  }

  Argument argument(std::string_view text, const Parameter& parameter) {
    const ParameterKind kind = parameter.kind == ParameterKind::Untold ? kind_of_text(text) : parameter.kind;
    sources_.most_bytes = parameter.constant ? limits_.constant_bytes : limits_.buffer_bytes;
    if (kind == ParameterKind::Value) return make_value(text, parameter, sources_);
    if (kind == ParameterKind::Local) return make_local(text, parameter, sources_.symbols);
    if (kind == ParameterKind::Sampler) return make_sampler(text);
    if (kind == ParameterKind::Buffer && text == "null") return BufferArgument{};
    if (!take_prefix(text, "buffer:")) {
      std::string name = parameter.name;
      while (find(name) || used_names_.contains(name)) name += fmt::format("_{}", made.steps.size() + 1);
      return BufferArgument{add_buffer(name, text, parameter)};
    }
    const std::size_t buffer = named_buffer(std::string(text), parameter);
    const std::optional<ImageLayout>& image = made.buffers[buffer].data.image;
    if (parameter.kind != ParameterKind::Untold && image.has_value() != (kind == ParameterKind::Image))
      throw LaunchError(fmt::format("{} is {}", text, image ? "an image" : "no image"));
    if (image) require_image_fits(*image, parameter);
    return BufferArgument{buffer};
  }

  // Its first use gives it its type.
  std::size_t named_buffer(const std::string& name, const Parameter& parameter) {
    const auto fill = launch_.buffers.find(name);
    if (fill == launch_.buffers.end())
      throw LaunchError(fmt::format("there is no buffer called {0}; add --buffer {0}=FILL", name));
    if (const auto known = find(name)) return *known;
    return explained("buffer " + name + ": ",
                     [&] { return add_buffer(name, trimmed(fill->second), parameter); });
  }

  std::size_t add_buffer(const std::string& name, std::string_view text, const Parameter& parameter) {
    std::optional<ImageLayout> image;
    if (parameter.kind == ParameterKind::Image ||
        (parameter.kind == ParameterKind::Untold && kind_of_text(text) == ParameterKind::Image)) {
      if (!limits_.has_images) throw Error("this device has no images");
      image = take_image_layout(text, parameter, work_width_, sources_);
    }
    RecordedBuffer buffer{name};
    if (parent_in(text)) {
      buffer = part_of(name, text, parameter, image);
    } else {
      buffer.data = image ? make_image(text, *image, sources_) : make_array(text, parameter.type, sources_);
      total_bytes_ += buffer.data.bytes.size();
    }
    if (total_bytes_ > limits_.global_bytes) {
      throw Error(fmt::format("the buffers so far take {}, but the device has {}", format_bytes(total_bytes_),
                              format_bytes(limits_.global_bytes)));
    }
    made.buffers.push_back(std::move(buffer));
    return made.buffers.size() - 1;
  }

  RecordedBuffer part_of(const std::string& name, std::string_view text, const Parameter& parameter,
                         const std::optional<ImageLayout>& image) {
    const ClType type = image ? image->format.pixel_type()
                              : take_type_prefix(text).value_or(parameter.type.value_or(ClType{}));
    const std::vector<std::string_view> pieces = split_at(text, ":");
    if (pieces.size() != 4 || pieces[0] != "sub" || (image && image->type != ImageType::LineBuffer))
      throw LaunchError("write sub:BUFFER:OFFSET:BYTES, for a pointer or an image1d_buffer_t");
    const std::string whole(pieces[1]);
    if (launch_.buffers.contains(whole) && parent_in(launch_.buffers.at(whole)))
      throw LaunchError(whole + " is itself a sub-buffer");
    sources_.most_bytes = limits_.buffer_bytes;
    const BufferPart part{named_buffer(whole, {.kind = ParameterKind::Buffer, .type = type}),
                          volume(parse_extent(pieces[2], "offset", sources_.symbols)),
                          volume(parse_extent(pieces[3], "size", sources_.symbols))};
    if (made.buffers[part.parent].data.image) throw LaunchError(whole + " is an image");
    const SharedBytes bytes = made.buffers[part.parent].data.bytes.part(part.offset, part.bytes);
    return {name,
            image ? image_array(*image, bytes, bytes.size() / type.bytes())
                  : array_of_bytes(bytes, type_that_fits(type, bytes.size())),
            part};
  }

  ExpectedOutput expectation(const std::string& name, const std::string& text, bool must_fit) {
    if (!find(name) && !by_argument_.contains(name)) {
      std::string names;
      for (const RecordedBuffer& buffer : made.buffers) names += (names.empty() ? "" : ", ") + buffer.name;
      throw LaunchError(fmt::format("{} has no buffer called {}; it has {}", made.steps.back().kernel, name,
                                    names.empty() ? "none" : names));
    }
    ExpectedOutput expected{find(name) ? *find(name) : by_argument_.at(name)};
    const DataArray& actual = made.buffers[expected.buffer].data;
    sources_.format = actual.image ? std::optional(actual.image->format) : std::nullopt;
    try {
      expected.values = make_array(text, actual.type, sources_);
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      throw Error(fmt::format("the expected values of {}: {}", name, error.what()));
    }
    if (actual.type.raw && expected.values.bytes.size() == actual.bytes.size())
      expected.values.type = actual.type;
    if (must_fit && expected.values.numbers() != actual.numbers()) {
      throw Error(fmt::format("{} has {}, but {} are expected", name, format_count(actual.numbers(), "value"),
                              format_count(expected.values.numbers())));
    }
    if (const auto own = launch_.tolerances.find(name); own != launch_.tolerances.end()) {
      expected.tolerance = own->second;
    } else if (const auto file = file_text_in(text);
               file && is_picture(*file) && is_floating(actual.type.scalar) && !launch_.tolerance) {
      expected.tolerance = 1.0 / 255;  // a picture holds no more
    }
    return expected;
  }

  const Launch& launch_;
  const DeviceLimits& limits_;
  ArraySources& sources_;
  std::set<std::string> used_names_;  // of the named buffers
  std::map<std::string, std::size_t> by_argument_;
  std::uint64_t total_bytes_ = 0;
  std::uint64_t work_width_ = 0;  // of the current step
};

}  // namespace

std::optional<std::string_view> parent_in(std::string_view text) {
  const std::size_t at = text.starts_with("sub:") ? 0 : text.find(":sub:");
  if (at == std::string_view::npos || text.find_first_of("@{") < at) return std::nullopt;
  text.remove_prefix(text.find("sub:", at) + 4);
  return text.substr(0, text.find(':'));
}

Symbols symbols_of(const Launch& launch, const LaunchStep& step, const ProgramOutline& outline) {
  Symbols symbols = outline.macros;
  for (const auto& [name, whole] : step.arguments) {
    std::string_view text = whole;
    take_type_prefix(text);
    if (text != name && text.find_first_of(":@") == std::string_view::npos) symbols[name] = text;
  }
  if (!launch.origin) return symbols;
  const WorkSizes& own = launch.origin->sizes;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (const auto& [name, sizes] : {std::pair("global", &own.global), std::pair("local", &own.local)}) {
      if (sizes->empty()) continue;
      symbols.emplace(fmt::format("{}_{}", name, "xyz"[axis]),
                      std::to_string(axis < sizes->size() ? (*sizes)[axis] : 1));
    }
  }
  return symbols;
}

Recording recording_of(const Launch& launch, const std::vector<ProgramOutline>& outlines,
                       ArraySources& sources) {
  return RecordingMaker(launch, outlines, sources).made;
}

}  // namespace clscope
