#include <fmt/core.h>

#include <algorithm>

#include "engine/opencl/handles.h"

namespace clscope {

Kernel::Kernel(cl::Kernel kernel, std::shared_ptr<const KernelSignature> signature, bool prints,
               cl_device_id remote)
    : kernel_(std::move(kernel), remote), prints_(prints), signature_(std::move(signature)) {
  const std::vector<KernelParameter>& parameters = this->signature().parameters;
  for (std::size_t index = 0; index < std::min(parameters.size(), shapes_.size()); ++index) {
    shapes_[index] = shape_of(parameters[index]);
  }
}

const KernelSignature& Kernel::signature() const {
  static const KernelSignature none{.name = "(none)"};
  return signature_ ? *signature_ : none;
}

Kernel::Shape Kernel::shape_of(const KernelParameter& parameter) {
  if (parameter.access != ImageAccess::None) return kImage;
  if (parameter.type == "sampler_t") return kSampler;
  if (parameter.space == AddressSpace::Unknown) return kUnknown;
  if (parameter.space == AddressSpace::Local) return kLocal;
  if (parameter.space != AddressSpace::Private) return kBuffer;
  const std::size_t bytes = builtin_type_bytes(parameter.type);
  return bytes == 0 ? kOtherValue : static_cast<Shape>(bytes);
}

void Kernel::vet(cl_uint index, Shape shape, std::size_t bytes) const {
  const std::vector<KernelParameter>& parameters = signature().parameters;
  if (index >= parameters.size()) refuse(index, shape, bytes, CL_INVALID_ARG_INDEX);
  if (bytes == 0) refuse(index, shape, bytes, CL_INVALID_ARG_SIZE);

  const Shape expected = shape_of(parameters[index]);
  if (expected == shape || expected == kUnknown) return;
  // Only the driver knows the size of a struct or an alias, and whether the alias is a sampler.
  if (expected == kOtherValue && (shape <= kOtherValue || shape == kSampler)) return;
  const bool both_values = expected <= kOtherValue && shape <= kOtherValue;
  refuse(index, shape, bytes, both_values ? CL_INVALID_ARG_SIZE : CL_INVALID_ARG_VALUE);
}

void Kernel::refuse(cl_uint index, Shape shape, std::size_t bytes, cl_int status) const {
  const std::vector<KernelParameter>& parameters = signature().parameters;
  std::string parameter;
  if (index >= parameters.size()) {
    parameter = fmt::format(" (there are {})", parameters.size());
  } else if (!parameters[index].name.empty()) {
    parameter = fmt::format(" ({} {})", parameters[index].type, parameters[index].name);
  }
  std::string given = fmt::format("a value of {} bytes", bytes);
  if (shape == kBuffer) given = "a buffer";
  if (shape == kLocal) given = fmt::format("{} bytes of local memory", bytes);
  if (shape == kImage) given = "an image";
  if (shape == kSampler) given = "a sampler";
  throw OpenClError(fmt::format("setting argument {}{} of kernel {} to {}", index, parameter, name(), given),
                    status);
}

}  // namespace clscope
