#include "engine/child/outline_build.h"

#include <algorithm>

#include "engine/child/filler_parameter.h"
#include "engine/child/source/image_uses.h"
#include "engine/child/source/preprocessor.h"
#include "engine/child/type_probe.h"
#include "engine/launch/source_needs.h"
#include "engine/opencl/driver_text.h"
#include "engine/opencl/handles.h"
#include "engine/text/pieces.h"

namespace clscope {
namespace {

// Its major version, or 0 for another driver.
std::uint64_t pocl_version(const Context& context) {
  const std::string_view identity = context.driver_identity();
  const std::size_t at = lower_case(identity).find(" pocl ");
  if (at == std::string::npos) return 0;
  const std::string_view version = identity.substr(at + 6);
  return whole_number(version.substr(0, version.find('.'))).value_or(0);
}

Symbols driver_macros(const Context& context, const ProgramSource& source) {
  const cl::Device& device = context.device();
  const std::string listed = trim_driver_text(device.getInfo<CL_DEVICE_EXTENSIONS>());
  const std::vector<std::string_view> names = split_at(listed, " ");
  return compiler_macros(device.getInfo<CL_DEVICE_VERSION>(), source.options,
                         device.getInfo<CL_DEVICE_IMAGE_SUPPORT>() == CL_TRUE,
                         std::vector<std::string>(names.begin(), names.end()));
}

// The type of a value, or of what a pointer points to.
std::string element_name(const KernelParameter& parameter) {
  std::string_view name = parameter.type;
  for (const std::string_view space :
       {"__global ", "__local ", "__constant ", "__read_only ", "__write_only ", "__read_write "})
    take_prefix(name, space);
  return std::string(trimmed(name, " *"));
}

bool is_opaque(const KernelParameter& parameter) {
  const std::string name = element_name(parameter);
  return parameter.access != ImageAccess::None || parameter.type.ends_with("**") || name.empty() ||
         name == "void" || name == "sampler_t" || name == "queue_t" || name.starts_with("pipe ");
}

std::string declared_type(const KernelParameter& parameter) {
  const std::string text = declaration(
      {.parameters = {{"", parameter.type, parameter.space, parameter.access, parameter.is_const}}});
  return std::string(trimmed(text, "() "));
}

Parameter outline_parameter(const KernelParameter& declared, const Aliases& aliases) {
  const std::string name = element_name(declared);
  const Alias alias =
      aliases.contains(name) ? aliases.at(name) : Alias{cl_type_named(name), name == "sampler_t"};
  Parameter parameter{declared.name, declared_type(declared), ParameterKind::Unsupported, alias.type};
  if (declared.space == AddressSpace::Unknown && declared.access == ImageAccess::None) {
    parameter = {declared.name, "of unknown type", ParameterKind::Untold, std::nullopt, true};
  } else if (declared.access != ImageAccess::None) {
    if (const auto type = image_type_named(name)) {
      parameter.kind = ParameterKind::Image;
      parameter.image_type = *type;
    }
    parameter.writable = declared.access != ImageAccess::ReadOnly;
  } else if (alias.sampler) {
    parameter.kind = ParameterKind::Sampler;
  } else if (is_opaque(declared) && name != "void") {
    parameter.kind = ParameterKind::Unsupported;
  } else if (declared.space == AddressSpace::Private) {
    parameter.kind = ParameterKind::Value;
  } else if (declared.space == AddressSpace::Local) {
    parameter.kind = ParameterKind::Local;
  } else {
    parameter.kind = ParameterKind::Buffer;
    parameter.constant = declared.space == AddressSpace::Constant;
    parameter.writable = !parameter.constant && !declared.is_const;
  }
  return parameter;
}

DeviceLimits limits_of(const Context& context) {
  const cl::Device& device = context.device();
  DeviceLimits limits{
      .largest_index = device.getInfo<CL_DEVICE_ADDRESS_BITS>() == 32 ? UINT32_MAX : UINT64_MAX,
      .buffer_bytes = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
      .global_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
      .constant_bytes = device.getInfo<CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE>(),
      .local_bytes = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(),
      .has_images = device.getInfo<CL_DEVICE_IMAGE_SUPPORT>() == CL_TRUE,
      .prints_whole_buffers = pocl_version(context) > 0 && pocl_version(context) < 7};
  std::vector<std::size_t> sizes = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  sizes.resize(limits.group_sizes.size(), 1);
  std::ranges::copy(sizes, limits.group_sizes.begin());
  std::size_t printf_bytes = 0;
  clGetDeviceInfo(device(), CL_DEVICE_PRINTF_BUFFER_SIZE, sizeof printf_bytes, &printf_bytes, nullptr);
  limits.printf_bytes = printf_bytes;
  return limits;
}

// Each type is asked of the first source that has it, since linked sources need not share their types.
Aliases aliases_in(const Program& program, const Context& context, const std::vector<ExpandedSource>& sources,
                   const BuildUnitWith& build_with) {
  std::set<std::string> names;
  for (const KernelSignature& kernel : program.kernels()) {
    for (const KernelParameter& parameter : kernel.parameters) {
      if (!is_opaque(parameter) && !cl_type_named(element_name(parameter)))
        names.insert(element_name(parameter));
    }
  }
  Aliases aliases;
  for (std::size_t unit = 0; unit < sources.size() && !names.empty(); ++unit) {
    const std::vector<std::string_view> tokens = tokens_of(sources[unit].code);
    const StructMembers structs(tokens);
    std::map<std::string, Member> types;
    std::erase_if(names, [&](const std::string& name) {
      const bool is_here = sources.size() == 1 || !std::ranges::search(tokens, tokens_of(name)).empty();
      if (is_here) types[name] = sources[unit].whole ? structs.of(name) : Member();
      return is_here;
    });
    if (!types.empty()) aliases.merge(resolve_aliases(types, context, std::bind_front(build_with, unit)));
  }
  return aliases;
}

bool sees_groups(SourceTokens tokens) {
  return std::ranges::any_of(tokens, [](std::string_view word) {
    return word == "local" || word == "__local" || word == "asm" || word.starts_with("__asm") ||
           word.find("barrier") != std::string_view::npos || word.find("_group") != std::string_view::npos ||
           word.find("_local_") != std::string_view::npos;
  });
}

bool may_print_double(SourceTokens tokens) {
  const auto prints_float = [](std::string_view text) {
    for (std::size_t at = text.find('%'); text[0] == '"' && at < text.size(); at = text.find('%', at + 1)) {
      at = std::min(text.find_first_not_of("-+ #0123456789.vhl", at + 1), text.size() - 1);
      if (std::string_view("aefg").find(lower_case(text[at])) != std::string_view::npos) return true;
    }
    return false;
  };
  return std::ranges::any_of(tokens, [](std::string_view word) { return word.starts_with("double"); }) &&
         std::ranges::any_of(tokens, prints_float);
}

}  // namespace

ProgramOutline outline_build(const Context& context, const Program& program,
                             const std::vector<ProgramSource>& sources, const BuildUnitWith& build_with) {
  ProgramOutline outline{{}, limits_of(context), context.printf_route(), program.build_log()};
  std::vector<ExpandedSource> expanded;
  std::string code;  // of all the sources
  std::string written;
  for (const ProgramSource& source : sources) {
    written += source.source + "\n";
    if (!build_with) continue;
    code += expanded.emplace_back(expand_source(source, driver_macros(context, source))).code;
    outline.macros.merge(expanded.back().macros);
  }
  const std::vector<std::string_view> tokens = tokens_of(code);
  // The text as it was written counts too, in case the driver's macros choose other branches.
  outline.sees_groups = expanded.empty() || !std::ranges::all_of(expanded, &ExpandedSource::whole) ||
                        sees_groups(tokens) || sees_groups(tokens_of(written));
  outline.rounds_printed_doubles =
      pocl_version(context) > 0 && pocl_version(context) < 7 && may_print_double(tokens);

  const auto own_name = [&](const std::string& name) {
    const bool renamed = name.starts_with(kDriverPrefix) && written.find(name) == std::string::npos;
    return renamed ? name.substr(kDriverPrefix.size()) : name;
  };
  const Aliases aliases = aliases_in(program, context, expanded, build_with);
  const ImageUses images(tokens);
  const bool is_nvidia = context.device().getInfo<CL_DEVICE_VENDOR_ID>() == 0x10DE;
  for (const KernelSignature& signature : program.kernels()) {
    KernelOutline& kernel = outline.kernels.emplace_back(KernelOutline{own_name(signature.name),
                                                                       {},
                                                                       signature.work_group_size,
                                                                       signature.required_work_group,
                                                                       signature.local_bytes});
    // NVIDIA's driver says 256 of every kernel, but launches as many as the registers allow.
    if (kernel.largest_group == 0 || (kernel.largest_group == 256 && is_nvidia))
      kernel.largest_group = context.device().getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>();
    for (const KernelParameter& declared : signature.parameters) {
      if (declared.name == kFillerParameter) continue;
      const std::size_t position = kernel.parameters.size();
      Parameter& parameter = kernel.parameters.emplace_back(outline_parameter(declared, aliases));
      parameter.name = declared.name.empty() ? "arg" + std::to_string(position) : own_name(declared.name);
      if (parameter.kind == ParameterKind::Image) parameter.pixels = images.of(kernel.name, position);
    }
  }
  return outline;
}

}  // namespace clscope
