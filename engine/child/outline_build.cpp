#include "engine/child/outline_build.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "engine/child/filler_parameter.h"
#include "engine/launch/text_pieces.h"
#include "engine/opencl/handles.h"

namespace clscope {
namespace {

// What the compiler says a type name stands for.
struct Alias {
  std::optional<ClType> type;
  bool sampler = false;
};
using Aliases = std::map<std::string, Alias>;

// The type of a value, or of what a pointer points to.
std::string element_name(const KernelParameter& parameter) {
  std::string_view name = parameter.type;
  for (const std::string_view space : {"__global ", "__local ", "__constant "}) take_prefix(name, space);
  return std::string(without_ends(name, " *"));
}

bool is_opaque(const KernelParameter& parameter) {
  const std::string name = element_name(parameter);
  return parameter.access != ImageAccess::None || parameter.type.ends_with("**") || name.empty() ||
         name == "void" || name == "sampler_t" || name == "queue_t" || name.starts_with("pipe ");
}

// An expression for the type's code: 1 for a sampler, scalar * 32 + lanes + 1 for a built-in, else 0.
std::string code_expression(const Context& context, const std::string& name) {
  const auto test = [&](std::string_view candidate, std::uint32_t code) {
    return fmt::format("__builtin_types_compatible_p({}, {}) ? {} : ", name, candidate, code);
  };
  std::string expression = test("sampler_t", 1) + test("signed char", 2);
  for (std::uint32_t scalar = 0; scalar < kScalarCount; ++scalar) {
    for (const std::uint32_t lanes : {1, 2, 3, 4, 8, 16}) {
      const ClType type{static_cast<Scalar>(scalar), lanes};
      if (type.scalar == Scalar::Double && !context.has_extension("cl_khr_fp64")) continue;
      if (type.scalar == Scalar::Half && lanes > 1 && !context.has_extension("cl_khr_fp16")) continue;
      expression += test(type.name(), scalar * 32 + lanes + 1);
    }
  }
  return expression + "0";
}

// Drivers report a typedef by its alias. Only the compiler knows what that is under the macros, includes
// and options of this build, so it is asked: by a kernel that is added to a copy of the source.
void resolve(Aliases& aliases, const Context& context, ProgramCache& cache, ProgramSource source) {
  source.routine += " (argument types)";
  source.options += " -w";
  source.source += "\n\n";
  for (const char* extension : {"cl_khr_fp16", "cl_khr_fp64"}) {
    if (context.has_extension(extension))
      source.source += fmt::format("#pragma OPENCL EXTENSION {} : enable\n", extension);
  }
  source.source += "__kernel void clscope_types(__global uint* clscope_facts) {\n";
  for (const auto& [name, alias] : aliases) {
    source.source += fmt::format("  *clscope_facts++ = sizeof({});\n  *clscope_facts++ = {};\n", name,
                                 code_expression(context, name));
  }
  source.source += "}\n";

  std::vector<cl_uint> facts(2 * aliases.size());
  const Buffer buffer(context, facts.size() * sizeof(cl_uint));
  Kernel kernel = cache.get(context, source)->kernel("clscope_types");
  kernel.set(0, buffer);
  Queue queue(context);
  queue.task(kernel);
  queue.read(buffer, 0, buffer.bytes(), facts.data());

  auto fact = facts.begin();
  for (auto& [name, alias] : aliases) {
    const cl_uint bytes = *fact++;
    const cl_uint code = *fact++;
    alias.sampler = code == 1;
    if (code > 1) alias.type = {static_cast<Scalar>((code - 1) / 32), (code - 1) % 32};
    if (code == 0 && bytes > 0) alias.type = {Scalar::UChar, bytes, true};
  }
}

Aliases aliases_in(const Program& program, const Context& context, ProgramCache& cache,
                   const ProgramSource& source) {
  Aliases aliases;
  for (const KernelSignature& kernel : program.kernels()) {
    for (const KernelParameter& parameter : kernel.parameters) {
      if (!is_opaque(parameter) && !cl_type_named(element_name(parameter))) aliases[element_name(parameter)];
    }
  }
  try {
    if (!aliases.empty()) resolve(aliases, context, cache, source);
  } catch (const BuildError&) {
    return {};  // an incomplete type has no size: the user then names a type for each such argument
  }
  return aliases;
}

std::string declared_type(const KernelParameter& parameter) {
  const std::string text = declaration(
      {.parameters = {{"", parameter.type, parameter.space, parameter.access, parameter.is_const}}});
  return std::string(without_ends(text, "() "));
}

Parameter outline_parameter(const KernelParameter& declared, const Aliases& aliases) {
  const std::string name = element_name(declared);
  const Alias alias =
      aliases.contains(name) ? aliases.at(name) : Alias{cl_type_named(name), name == "sampler_t"};
  Parameter parameter{declared.name, declared_type(declared), ParameterKind::Unsupported, alias.type};
  if (declared.access != ImageAccess::None) {
    if (name.ends_with("image2d_t")) parameter.kind = ParameterKind::Image;
    parameter.writable = declared.access != ImageAccess::ReadOnly;
  } else if (alias.sampler) {
    parameter.kind = ParameterKind::Sampler;
  } else if (is_opaque(declared) && name != "void") {
    parameter.kind = ParameterKind::Unsupported;
  } else if (declared.space == AddressSpace::Private) {
    parameter.kind = ParameterKind::Value;
  } else if (declared.space == AddressSpace::Local) {
    parameter.kind = ParameterKind::Local;
  } else if (declared.space != AddressSpace::Unknown) {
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
      .local_bytes = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()};
  std::vector<std::size_t> sizes = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  sizes.resize(limits.group_sizes.size(), 1);
  std::ranges::copy(sizes, limits.group_sizes.begin());
  if (device.getInfo<CL_DEVICE_IMAGE_SUPPORT>() == CL_TRUE) {
    limits.image_width = device.getInfo<CL_DEVICE_IMAGE2D_MAX_WIDTH>();
    limits.image_height = device.getInfo<CL_DEVICE_IMAGE2D_MAX_HEIGHT>();
  }
  std::size_t printf_bytes = 0;
  clGetDeviceInfo(device(), CL_DEVICE_PRINTF_BUFFER_SIZE, sizeof printf_bytes, &printf_bytes, nullptr);
  limits.printf_bytes = printf_bytes;
  return limits;
}

}  // namespace

ProgramOutline outline_build(const Context& context, ProgramCache& cache, const ProgramSource& source,
                             const Program& program) {
  ProgramOutline outline{{}, limits_of(context), context.printf_route(), program.build_log(), cache.counts()};
  const Aliases aliases = aliases_in(program, context, cache, source);
  outline.counts.build_ms = cache.counts().build_ms;
  for (const KernelSignature& signature : program.kernels()) {
    KernelOutline& kernel = outline.kernels.emplace_back(KernelOutline{
        signature.name, {}, signature.work_group_size, signature.required_work_group, signature.local_bytes});
    if (kernel.largest_group == 0)
      kernel.largest_group = context.device().getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>();
    for (const KernelParameter& parameter : signature.parameters) {
      if (parameter.name != kFillerParameter)
        kernel.parameters.push_back(outline_parameter(parameter, aliases));
    }
  }
  return outline;
}

}  // namespace clscope
