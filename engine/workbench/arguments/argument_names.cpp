#include "engine/workbench/arguments/argument_names.h"

#include <algorithm>
#include <set>

#include "engine/text/ascii.h"
#include "engine/workbench/arguments/recording_of.h"
#include "engine/workbench/arguments/value_text.h"

namespace clscope {
namespace {

const KernelOutline* kernel_of(const LaunchStep& step, const std::vector<ProgramOutline>& outlines) {
  try {
    return &outlines.at(step.program).kernel(step.kernel);
  } catch (const Error&) {
    return nullptr;
  }
}

template <class Map>
void rename_key(Map& map, const std::string& from, const std::string& to) {
  auto entry = map.extract(from);
  if (entry) map.try_emplace(to, std::move(entry.mapped()));
}

void rename_buffer(Launch& launch, const std::string& from, std::string to) {
  for (int number = 2; launch.buffers.contains(to); ++number) {
    if (const std::string other = to + "_" + std::to_string(number); !launch.buffers.contains(other))
      to = other;
  }
  for (Texts* texts : {&launch.buffers, &launch.expected, &launch.captured}) rename_key(*texts, from, to);
  rename_key(launch.tolerances, from, to);
  for (LaunchStep& step : launch.steps) {
    for (auto& [name, text] : step.arguments) {
      if (text == "buffer:" + from) text = "buffer:" + to;
    }
  }
  for (auto& [name, text] : launch.buffers) {
    if (const auto parent = parent_in(text); parent == from)
      text.replace(parent->data() - text.data(), from.size(), to);
  }
}

// What a kernel may write has the first claim, so that a buffer that is both `in` and `out` is `out`.
std::set<std::string> name_buffers(Launch& launch, const std::vector<ProgramOutline>& outlines) {
  std::set<std::string> named;
  for (const bool writable : {true, false}) {
    for (LaunchStep& step : launch.steps) {
      const KernelOutline* kernel = kernel_of(step, outlines);
      for (std::size_t position = 0; kernel != nullptr && position < kernel->parameters.size(); ++position) {
        const Parameter& parameter = kernel->parameters[position];
        const auto argument = step.arguments.find("#" + std::to_string(position));
        if (argument == step.arguments.end() || parameter.writable != writable) continue;
        std::string_view name = argument->second;
        if (!take_prefix(name, "buffer:") || !name.starts_with('#')) continue;
        rename_buffer(launch, std::string(name), parameter.name);
        named.insert(parameter.name);
      }
    }
  }
  for (const auto& [name, unused] : Texts(launch.buffers)) {
    const auto parent = launch.buffers.contains(name) ? parent_in(launch.buffers.at(name)) : std::nullopt;
    if (parent && parent->starts_with('#') && !name.starts_with('#'))
      rename_buffer(launch, std::string(*parent), name + "_whole");
  }
  return named;
}

// In a single step, a buffer of one argument needs no name of its own.
void inline_buffers(Launch& launch, const std::set<std::string>& names) {
  Texts& arguments = launch.steps.front().arguments;
  for (const std::string& name : names) {
    const auto uses = [&](const auto& entry) {
      return entry.second == "buffer:" + name || parent_in(entry.second) == name;
    };
    const bool is_own = arguments.contains(name) && arguments.at(name) == "buffer:" + name;
    if (std::ranges::count_if(arguments, uses) > (is_own ? 1 : 0) ||
        std::ranges::any_of(launch.buffers, uses))
      continue;
    if (is_own) arguments[name] = launch.buffers[name];
    launch.buffers.erase(name);
  }
}

}  // namespace

Launch with_names(Launch launch, const std::vector<ProgramOutline>& outlines) {
  const std::set<std::string> named = name_buffers(launch, outlines);
  for (LaunchStep& step : launch.steps) {
    const KernelOutline* kernel = kernel_of(step, outlines);
    if (kernel == nullptr) continue;
    step.kernel = kernel->name;
    for (std::size_t position = 0; position < kernel->parameters.size(); ++position) {
      const Parameter& parameter = kernel->parameters[position];
      const std::string respelled = std::string(kDriverPrefix) + parameter.name;
      if (std::ranges::count(kernel->parameters, respelled, &Parameter::name) == 0)
        rename_key(step.arguments, respelled, parameter.name);
      const auto by_position = step.arguments.find("#" + std::to_string(position));
      if (by_position == step.arguments.end()) continue;
      if (parameter.kind == ParameterKind::Value)
        by_position->second = readable_value(by_position->second, parameter);
      rename_key(step.arguments, std::string(by_position->first), parameter.name);
    }
  }
  if (launch.steps.size() == 1) inline_buffers(launch, named);
  return launch;
}

}  // namespace clscope
