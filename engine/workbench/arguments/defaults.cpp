#include "engine/workbench/arguments/defaults.h"

#include <algorithm>

#include "engine/text/pieces.h"
#include "engine/workbench/arguments/argument_names.h"
#include "engine/workbench/arguments/recording_of.h"

namespace clscope {
namespace {

constexpr std::uint64_t kDefaultItems = 256;
constexpr std::uint64_t kDefaultSide = 16;

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// Whether the name, or a part of it between underscores, is one of the words.
bool is_named(const Parameter& parameter, std::string_view words) {
  const std::string name = lower_case(parameter.name);
  const std::vector<std::string_view> parts = split_at(name, "_");
  return std::ranges::find_first_of(parts, split_at(words, " ")) != parts.end();
}

// A comment's "--kernel NAME" confines the flags after it to that kernel.
LaunchStep from_comments(std::string_view source, const std::string& kernel) {
  LaunchStep hints;
  bool applies = true;
  for (const std::string_view whole_line : split_at(source, "\n")) {
    std::string_view line = trimmed(whole_line);
    if (!take_prefix(line, "// clscope:")) continue;
    std::vector<std::string_view> words = split_at(line, " \t");
    std::erase(words, "");
    for (std::size_t at = 0; at + 1 < words.size(); at += 2) {
      const std::string value(words[at + 1]);
      if (words[at] == "--kernel") applies = value == kernel;
      if (!applies) continue;
      if (words[at] == "--global") hints.global = value;
      if (words[at] == "--local") hints.local = value;
      if (const std::size_t equals = value.find('='); words[at] == "--arg" && equals != std::string::npos) {
        hints.arguments[value.substr(0, equals)] = value.substr(equals + 1);
      }
    }
  }
  return hints;
}

// The text from the kernel's name to the next kernel; all of it where a macro or an include hides the name.
std::string_view body_of(std::string_view source, const std::string& kernel) {
  const std::size_t start = source.find("void " + kernel + "(");
  if (start == std::string_view::npos) return source;
  return source.substr(start, source.find("kernel void ", start) - start);
}

Extent guessed_global(std::string_view source, const KernelOutline& kernel, const Extent& local) {
  const std::string_view body = body_of(source, kernel.name);
  std::size_t dimensions = contains(body, "_id(2)") ? 3 : contains(body, "_id(1)") ? 2 : 1;
  if (kernel.required_group[1] > 1) dimensions = std::max<std::size_t>(dimensions, 2);
  if (kernel.required_group[2] > 1) dimensions = 3;
  if (!local.empty()) dimensions = local.size();
  Extent global(dimensions, dimensions == 1 ? kDefaultItems : kDefaultSide);
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    const std::uint64_t step =
        std::max<std::uint64_t>(local.empty() ? kernel.required_group.at(axis) : local[axis], 1);
    global[axis] = ((global[axis] - 1) / step + 1) * step;
  }
  return global;
}

std::string guessed_value(const Parameter& parameter, const Extent& global) {
  if (!parameter.type || parameter.type->raw) return "zeros";
  if (is_floating(parameter.type->scalar) || scalar_bytes(parameter.type->scalar) < 4) return "1";
  if (is_named(parameter, "offset start first begin")) return "0";
  if (global.size() == 1 && is_named(parameter, "stride")) return "1";
  if (is_named(parameter, "h height rows m ny")) return std::to_string(global.size() > 1 ? global[1] : 1);
  if (is_named(parameter, "w width cols columns pitch stride nx n")) return std::to_string(global[0]);
  if (is_named(parameter, "count size len length num elements total")) return std::to_string(volume(global));
  return global.size() > 1 && is_named(parameter, "k") ? std::to_string(std::ranges::min(global)) : "1";
}

// Inputs count up and outputs start at zero. The only buffer is both, and so counts up unless its name says
// output.
bool is_output(const Parameter& parameter, const KernelOutline& kernel) {
  if (!parameter.writable) return false;
  if (is_named(parameter, "out output dst dest result results sum sums histogram")) return true;
  if (is_named(parameter, "in input src source data values")) return false;
  std::vector<const Parameter*> arrays;
  for (const Parameter& other : kernel.parameters) {
    if (other.kind == parameter.kind) arrays.push_back(&other);
  }
  return parameter.kind == ParameterKind::Image || (arrays.size() > 1 && arrays.back() == &parameter);
}

std::string guessed_text(const Parameter& parameter, const KernelOutline& kernel, Extent global) {
  if (parameter.kind == ParameterKind::Value) return guessed_value(parameter, global);
  if (parameter.kind == ParameterKind::Local) return "local:group";
  if (parameter.kind == ParameterKind::Sampler) return "nearest,clamp_to_edge";
  if (parameter.kind >= ParameterKind::Unsupported) return {};
  const bool image = parameter.kind == ParameterKind::Image;
  if (image) global.resize(dimensions_of(parameter.image_type), 1);
  const bool zeros = is_output(parameter, kernel) || (parameter.type && parameter.type->raw);
  return std::string(parameter.type || image ? "" : "int:") + (zeros ? "zeros:" : "range:") +
         extent_text(global, "x");
}

// Half-typed sizes count as none.
Extent extent_or_none(std::string_view text, const Symbols& symbols) {
  try {
    return parse_extent(text, "size", symbols);
  } catch (const LaunchError&) {
    return {};
  }
}

}  // namespace

LaunchStep default_step(const Launch& launch, const LaunchStep& step, const ProgramOutline& outline) {
  const KernelOutline& kernel = outline.kernel(step.kernel);
  const ProgramCode& code = launch.programs.at(step.program);
  const std::string_view source = code.form == ProgramForm::Source ? code.main.source : std::string_view();
  const LaunchStep hints = from_comments(source, kernel.name);
  Symbols symbols = symbols_of(launch, step, outline);
  symbols.merge(symbols_of(launch, hints, outline));
  const Extent guess = guessed_global(source, kernel, extent_or_none(step.local, symbols));
  LaunchStep defaults{.global = hints.global.empty() ? extent_text(guess) : hints.global,
                      .local = hints.local};
  Extent global = extent_or_none(step.global.empty() ? defaults.global : step.global, symbols);
  if (global.empty()) global = guess;
  for (const Parameter& parameter : kernel.parameters) {
    const auto hint = hints.arguments.find(parameter.name);
    defaults.arguments[parameter.name] =
        hint == hints.arguments.end() ? guessed_text(parameter, kernel, global) : hint->second;
  }
  return defaults;
}

Launch settled(Launch launch, const std::vector<ProgramOutline>& outlines) {
  launch = with_names(std::move(launch), outlines);
  const bool follows = launch.gaps == Gaps::FollowEdits;
  for (LaunchStep& step : launch.steps) {
    const ProgramOutline& outline = outlines.at(step.program);
    if (follows && !outline.kernels.empty() &&
        std::ranges::count(outline.kernels, step.kernel, &KernelOutline::name) == 0) {
      step.kernel = outline.kernels.front().name;
    }
    step.kernel = outline.kernel(step.kernel).name;
    if (launch.gaps == Gaps::Refuse) continue;

    LaunchStep defaults = default_step(launch, step, outline);
    if (step.global.empty()) step.global = defaults.global;
    if (step.local.empty()) step.local = defaults.local;
    if (follows)
      std::erase_if(step.arguments,
                    [&](const auto& given) { return !defaults.arguments.contains(given.first); });
    for (const auto& [name, text] : defaults.arguments) {
      if (text.empty()) continue;
      std::string_view given = step.arguments.try_emplace(name, text).first->second;
      if (take_prefix(given, "buffer:") && !text.starts_with("buffer:")) launch.buffers.emplace(given, text);
    }
  }
  launch.gaps = Gaps::Refuse;
  return launch;
}

}  // namespace clscope
