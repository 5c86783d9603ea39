#include "engine/rerun/replacement.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "engine/cache/include_scan.h"
#include "engine/capture/replay/recording_of.h"
#include "engine/workbench/arguments/argument_names.h"
#include "engine/workbench/arguments/value_text.h"
#include "engine/workbench/files/launch_file.h"

namespace clscope {
namespace {

using capture::ArgumentKind;

bool mentions(const std::string& expression, const std::string& pattern) {
  return RE2::PartialMatch(expression, RE2("\\b(" + pattern + ")\\b", RE2::Latin1));
}

Extent extent_of(const capture::Sizes& sizes, std::uint32_t dimensions) {
  return sizes == capture::Sizes{} ? Extent()
                                   : Extent(sizes.begin(), sizes.begin() + std::min(dimensions, 3U));
}

std::string type_text(const Parameter& parameter) {
  if (!parameter.type) return parameter.declared_type;
  return parameter.kind == ParameterKind::Value
             ? parameter.type->name()
             : (parameter.kind == ParameterKind::Local ? "local " : "global ") + parameter.type->name() + "*";
}

bool takes(const Parameter& parameter, const capture::record::Argument& argument) {
  if (parameter.kind == ParameterKind::Value)
    return argument.kind == ArgumentKind::Bytes &&
           (!parameter.type || parameter.type->bytes() == argument.bytes.size());
  if (parameter.kind == ParameterKind::Local) return argument.kind == ArgumentKind::NoValue;
  if (parameter.kind == ParameterKind::Sampler) return argument.kind == ArgumentKind::Sampler;
  return argument.kind != ArgumentKind::Sampler &&
         argument.bytes.find_first_not_of('\0') == std::string::npos;
}

// The program's process resolves the folder, so it must be whole, and reachable without a blank in its name.
std::string build_options_for(const ProgramSource& unit) {
  const IncludeScan scan = scan_includes(unit);
  std::string options = with_build_mark(unit.options, scan);
  if (unit.folder.empty() || !scan.has_directives) return options;
  const std::string folder = std::filesystem::absolute(unit.folder);
  return folder.find_first_of(" \t") == std::string::npos ? fmt::format("-I {} {}", folder, options)
                                                          : fmt::format("-I \"{}\" {}", folder, options);
}

}  // namespace

Replacement::Replacement(const std::filesystem::path& file)
    : launch_(open_launch(std::filesystem::absolute(file))) {
  if (launch_.steps.size() != 1)
    throw Error(file.string() + " is a pipeline, and a replacement is one kernel");
  if (launch_.programs.front().form != ProgramForm::Source)
    throw Error(file.string() + " has no source, which a replacement needs");
}

bool Replacement::may_be_called(const std::string& name) const {
  return launch_.steps.front().kernel.empty() || launch_.steps.front().kernel == name;
}

void Replacement::require_same_parameters(const capture::KernelRequest& request, Workbench& bench,
                                          const DeviceInfo& device) const {
  const std::vector<Parameter>& parameters = kernel().parameters;
  if (parameters.size() != request.arguments.size())
    throw Error(fmt::format("the replacement has {} parameters, and the program's kernel {}",
                            parameters.size(), request.arguments.size()));
  std::vector<Parameter> own;
  if (!request.program.source.empty()) {
    Launch original;
    original.programs.front().main = {request.kernel + " (recorded)", "", request.program.source,
                                      capture::without_include_folders(request.program.options)};
    for (const capture::HeaderText& header : request.headers)
      original.programs.front().headers[header.name] = header.text;
    own = bench.build(original, device).front().kernel(request.kernel).parameters;
  }
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    const Parameter& parameter = parameters[index];
    // A buffer may be read in wider or narrower vectors, but not as other numbers.
    const bool known = index < own.size() && own[index].type && parameter.type;
    if (known && (own[index].kind != parameter.kind || own[index].type->scalar != parameter.type->scalar ||
                  own[index].type->fields != parameter.type->fields))
      throw Error(fmt::format("the replacement takes {} as {}, and the program's kernel as {}",
                              parameter.name, type_text(parameter), type_text(own[index])));
    if (!takes(parameter, request.arguments[index]))
      throw Error(
          fmt::format("the program's argument for {} is no {}", parameter.name, type_text(parameter)));
  }
}

bool Replacement::sizes_mention(const std::string& name) const {
  // A macro may stand for an expression over the arguments.
  std::string texts = step().global + "," + step().local;
  for (const auto& macro : prepared_->outlines.front().macros) {
    if (texts.find(macro.first) != std::string::npos) texts += "," + macro.second;
  }
  return mentions(texts, name);
}

std::optional<capture::KernelRequest::Reply> Replacement::fit(const capture::KernelRequest& request,
                                                              Workbench& bench, const DeviceInfo& device,
                                                              const std::filesystem::path& cache_folder) {
  if (launch_.origin && launch_.origin->program_digest != capture::digest_text(request.identity))
    throw Error(
        "their program has another source or other options than the one that the replacement came from");
  if (!prepared_) {
    const std::vector<ProgramOutline> outlines = bench.build(launch_, device);
    prepared_ = {with_names(launch_, outlines), {}, outlines};
    prepared_->launch.steps.front().kernel = kernel().name;
  }
  if (kernel().name != request.kernel) return std::nullopt;
  require_same_parameters(request, bench, device);
  const ProgramCode& code = launch_.programs.front();
  capture::KernelRequest::Reply reply{.linked = code.link_options.has_value(),
                                      .link_options = code.link_options.value_or("")};
  for (const ProgramSource& unit : compile_units(code, cache_folder))
    reply.units.push_back({unit.source, build_options_for(unit)});
  for (const Parameter& parameter : kernel().parameters) {
    if (parameter.kind == ParameterKind::Value)
      reply.sizing.push_back(static_cast<std::uint32_t>(reply.parameters.size()));
    reply.parameters.push_back({parameter.name, type_text(parameter), !parameter.writable});
  }
  std::erase_if(reply.sizing, [&](std::uint32_t index) {
    return !sizes_mention(reply.parameters[index].name) &&
           std::ranges::count(kernel().parameters, ParameterKind::Local, &Parameter::kind) == 0;
  });
  return reply;
}

// `scale` multiplies what comes from the program.
Symbols Replacement::symbols_for(const capture::SizesRequest& request, std::uint64_t scale) const {
  Symbols symbols = prepared_->outlines.front().macros;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto size = [&](const capture::Sizes& sizes) {
      return axis < request.dimensions ? sizes[axis] : 1;
    };
    symbols[fmt::format("global_{}", "xyz"[axis])] = std::to_string(size(request.global) * scale);
    if (request.local[0] != 0)
      symbols[fmt::format("local_{}", "xyz"[axis])] = std::to_string(size(request.local));
  }
  for (std::size_t index = 0; index < request.arguments.size(); ++index) {
    const Parameter& parameter = kernel().parameters.at(index);
    if (parameter.kind != ParameterKind::Value || !parameter.type || parameter.type->lanes != 1 ||
        is_floating(parameter.type->scalar) ||
        request.arguments[index].bytes.size() != parameter.type->bytes())
      continue;
    symbols[parameter.name] =
        fmt::format("({}*{})",
                    number_text(parameter.type->scalar,
                                load_number(parameter.type->scalar, request.arguments[index].bytes.data())),
                    scale);
  }
  return symbols;
}

Extent Replacement::global_for(const capture::SizesRequest& request, const Extent& own) const {
  const std::string& text = step().global;
  if (text.empty() || (!launch_.origin && !mentions(text, "[A-Za-z_]\\w*"))) return own;
  Extent global = parse_extent(text, "global size", symbols_for(request));
  // A factor of every small number: with it, a division that has dropped work-items no longer does.
  constexpr std::uint64_t kScale = 720720 * 64;
  if (text.find_first_of("+-(") == std::string::npos && mentions(text, "global_[xyz]")) {
    const Extent scaled = parse_extent(text, "global size", symbols_for(request, kScale));
    for (std::size_t axis = 0; axis < global.size(); ++axis) {
      if (scaled[axis] != global[axis] && scaled[axis] / kScale == global[axis] && scaled[axis] % kScale != 0)
        throw Error(
            fmt::format("{} does not come out even for their global size of {}", text, extent_text(own)));
    }
  }
  if (!launch_.origin) return global;
  // An axis that does not follow the program holds only for the size that it was captured with.
  const Extent& captured = launch_.origin->sizes.global;
  const Extent other = parse_extent(text, "global size", symbols_for(request, 1024));
  for (std::size_t axis = 0; axis < global.size(); ++axis) {
    if (other[axis] != global[axis]) continue;
    if (global.size() == own.size() && captured.size() == own.size() && global[axis] == captured[axis]) {
      global[axis] = own[axis];
    } else if (own != captured) {
      throw Error(fmt::format(
          "the replacement's global size, {}, is fixed for launches of {}; write it with global_x", text,
          extent_text(captured)));
    }
  }
  return global;
}

capture::SizesRequest::Reply Replacement::sizes_for(const capture::SizesRequest& request) const {
  const Extent own = extent_of(request.global, request.dimensions);
  if (own.empty()) throw Error("they have no global size");
  const Symbols symbols = symbols_for(request);
  WorkSizes sizes{global_for(request, own), parse_extent(step().local, "local size", symbols)};
  if (sizes.global.size() != own.size())
    throw Error("they have another number of dimensions than the replacement");
  if (sizes.global != own && request.offset != capture::Sizes{})
    throw Error("they have a global offset, which another global size would change the meaning of");
  // A work-group size that the user has left alone stays the program's, which may differ from launch to
  // launch.
  const bool untouched =
      launch_.origin ? sizes.local == launch_.origin->sizes.local && !mentions(step().local, "[A-Za-z_]\\w*")
                     : sizes.local.empty();
  if (untouched && kernel().required_group[0] == 0)
    sizes.local = extent_of(request.local, request.dimensions);
  sizes = checked_sizes(sizes, kernel(), prepared_->outlines.front().limits);

  capture::SizesRequest::Reply reply;
  std::ranges::copy(sizes.global, reply.global.begin());
  std::ranges::copy(sizes.local, reply.local.begin());
  for (const Parameter& parameter : kernel().parameters) {
    const auto text = step().arguments.find(parameter.name);
    const bool sized = parameter.kind == ParameterKind::Local && text != step().arguments.end();
    reply.local_bytes.push_back(sized ? make_local(text->second, parameter, symbols).bytes_for(sizes.local)
                                      : 0);
  }
  return reply;
}

}  // namespace clscope
