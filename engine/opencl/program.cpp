#include "engine/opencl/program.h"

#include <fmt/core.h>

#include <optional>

#include "engine/opencl/driver_text.h"
#include "engine/opencl/handles.h"
#include "engine/opencl/ptx_assembler.h"
#include "engine/opencl/remote_device.h"
#include "engine/system/plain_path.h"

namespace clscope {
namespace {

// Without it drivers need not tell the parameters' names and types.
std::string with_parameter_names(const std::string& options) { return "-cl-kernel-arg-info " + options; }

KernelParameter read_parameter(const cl::Kernel& kernel, cl_uint index) {
  KernelParameter parameter;
  cl_int status = CL_SUCCESS;
  const cl_uint space = kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index, &status);
  if (status != CL_SUCCESS) return parameter;
  if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE) parameter.space = AddressSpace::Private;
  if (space == CL_KERNEL_ARG_ADDRESS_GLOBAL) parameter.space = AddressSpace::Global;
  if (space == CL_KERNEL_ARG_ADDRESS_CONSTANT) parameter.space = AddressSpace::Constant;
  if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) parameter.space = AddressSpace::Local;

  parameter.name = trim_driver_text(kernel.getArgInfo<CL_KERNEL_ARG_NAME>(index));
  parameter.type = trim_driver_text(kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index));
  parameter.is_const =
      (kernel.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(index) & CL_KERNEL_ARG_TYPE_CONST) != 0;

  // Only an image has an access qualifier, whatever a driver reports for pointers and values.
  if (parameter.type.ends_with('*') ||
      (parameter.space != AddressSpace::Global && !parameter.type.starts_with("image")))
    return parameter;
  const cl_uint access = kernel.getArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(index);
  if (access == CL_KERNEL_ARG_ACCESS_READ_ONLY) parameter.access = ImageAccess::ReadOnly;
  if (access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY) parameter.access = ImageAccess::WriteOnly;
  if (access == CL_KERNEL_ARG_ACCESS_READ_WRITE) parameter.access = ImageAccess::ReadWrite;
  return parameter;
}

KernelSignature read_signature(const cl::Kernel& kernel, const cl::Device& device) {
  KernelSignature signature{.name = trim_driver_text(kernel.getInfo<CL_KERNEL_FUNCTION_NAME>())};
  const auto ask = [&](cl_kernel_work_group_info name, auto answer) {
    clGetKernelWorkGroupInfo(kernel(), device(), name, sizeof(answer), &answer, nullptr);
    return answer;  // zero where the driver does not tell
  };
  signature.work_group_size = ask(CL_KERNEL_WORK_GROUP_SIZE, std::size_t{});
  signature.preferred_multiple = ask(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, std::size_t{});
  signature.local_bytes = ask(CL_KERNEL_LOCAL_MEM_SIZE, cl_ulong{});
  signature.private_bytes = ask(CL_KERNEL_PRIVATE_MEM_SIZE, cl_ulong{});
  const auto required = ask(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, std::array<std::size_t, 3>{});
  signature.required_work_group = {required[0], required[1], required[2]};

  cl_uint count = 0;
  check_status(kernel.getInfo(CL_KERNEL_NUM_ARGS, &count), "counting a kernel's arguments");
  for (cl_uint index = 0; index < count; ++index)
    signature.parameters.push_back(read_parameter(kernel, index));
  return signature;
}

std::vector<cl::Kernel> create_kernels(cl::Program& program) {
  cl_uint count = 0;
  const cl_int status = clCreateKernelsInProgram(program(), 0, nullptr, &count);
  std::vector<cl::Kernel> kernels;
  // Some drivers call a program without kernels an error.
  if (status == CL_SUCCESS && count != 0)
    check_status(program.createKernels(&kernels), "creating the kernels");
  return kernels;
}

struct Built {
  cl::Program program;
  ProgramFacts facts;
};

Built build_source(const Context& context, const std::string& name, const std::string& source,
                   const std::string& options, const std::filesystem::path& include_folder, bool prints) {
  cl_int status = CL_SUCCESS;
  // The line end keeps an empty source from being refused as a wrong call.
  cl::Program program(context.handle(), source + "\n", false, &status);
  check_status(status, "creating a program");
  // PoCL splits its options at every blank, quoted or not.
  const PlainPath folder(include_folder);
  const std::string all_options =
      with_parameter_names(include_folder.empty() ? options : "-I " + folder.name() + " " + options);
  status = clBuildProgram(program(), 1, &context.device()(), all_options.c_str(), nullptr, nullptr);
  ProgramFacts facts{.build_log = folder.restore(
                         trim_driver_text(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(context.device()))),
                     .prints = prints};
  if (status != CL_SUCCESS) {
    throw BuildError(
        fmt::format("building {} for {} failed: {}", name, context.device_name(), status_name(status)),
        facts.build_log);
  }
  for (const cl::Kernel& kernel : create_kernels(program)) {
    facts.kernels.push_back(read_signature(kernel, context.device()));
  }
  return {program, std::move(facts)};
}

cl::Program build_binary(const Context& context, const std::string& binary, const std::string& options,
                         const ProgramFacts& facts) {
  const std::size_t bytes = binary.size();
  const auto* data = reinterpret_cast<const unsigned char*>(binary.data());
  cl_int status = CL_SUCCESS;
  cl_int binary_status = CL_SUCCESS;
  cl::Program program(clCreateProgramWithBinary(context.handle()(), 1, &context.device()(), &bytes, &data,
                                                &binary_status, &status));
  check_status(status != CL_SUCCESS ? status : binary_status, "loading the binary");
  check_status(clBuildProgram(program(), 1, &context.device()(), with_parameter_names(options).c_str(),
                              nullptr, nullptr),
               "building from the binary");
  // By name, since NVIDIA's machine code lists the functions that kernels call among them.
  for (const KernelSignature& signature : facts.kernels) {
    const cl::Kernel kernel(program, signature.name.c_str(), &status);
    if (status != CL_SUCCESS) throw Error("the binary lacks the kernel " + signature.name);
  }
  return program;
}

std::string binary_of(const cl::Program& program, const cl::Device& device) {
  // In a context of several devices the driver answers for each of them.
  const std::vector<cl::Device> devices = program.getInfo<CL_PROGRAM_DEVICES>();
  cl_int status = CL_SUCCESS;
  const auto binaries = program.getInfo<CL_PROGRAM_BINARIES>(&status);
  for (std::size_t index = 0; status == CL_SUCCESS && index < binaries.size(); ++index) {
    if (binaries.size() == 1 || (index < devices.size() && devices[index]() == device())) {
      return {binaries[index].begin(), binaries[index].end()};
    }
  }
  return {};
}

}  // namespace

struct Program::State {
  cl::Context context;  // retained here too, since not every driver's programs retain theirs
  cl::Device device;
  Held<cl::Program> program;
  ProgramFacts facts;
};

Program Program::compile(const Context& context, const std::string& name, const std::string& source,
                         const std::string& options, const std::filesystem::path& include_folder,
                         bool prints) {
  Built built = made_on(context.device(),
                        [=] { return build_source(context, name, source, options, include_folder, prints); });
  return Program(std::make_shared<State>(State{context.handle(),
                                               context.device(),
                                               {std::move(built.program), if_remote(context.device())},
                                               std::move(built.facts)}));
}

Program Program::load(const Context& context, const std::string& binary, const std::string& options,
                      ProgramFacts facts) {
  cl::Program program =
      made_on(context.device(), [=] { return build_binary(context, binary, options, facts); });
  return Program(std::make_shared<State>(State{context.handle(),
                                               context.device(),
                                               {std::move(program), if_remote(context.device())},
                                               std::move(facts)}));
}

const ProgramFacts& Program::facts() const { return state_->facts; }

Kernel Program::kernel(const std::string& name) const {
  std::string others;
  for (const KernelSignature& signature : kernels()) {
    if (signature.name != name) {
      others += (others.empty() ? "" : ", ") + signature.name;
      continue;
    }
    cl::Kernel kernel = made_on(state_->device, [state = state_, name] {
      cl_int status = CL_SUCCESS;
      cl::Kernel made(state->program, name.c_str(), &status);
      if (status != CL_SUCCESS) throw OpenClError("creating kernel " + name, status);
      return made;
    });
    return {std::move(kernel), {state_, &signature}, facts().prints, if_remote(state_->device)};
  }
  throw Error(
      fmt::format("the program has no kernel called {}; it has {}", name, others.empty() ? "none" : others));
}

std::string Program::binary() const {
  return made_on(state_->device, [state = state_] { return binary_of(state->program, state->device); });
}

std::string Program::machine_code(const std::string& binary, const std::string& options) const {
  // These options steer the driver's assembler, and the PTX does not record them.
  const bool is_steered =
      options.find("-cl-nv-") != std::string::npos || options.find("-cl-opt-disable") != std::string::npos;
  if (!is_ptx(binary) || is_steered) return {};
  const auto capability = [&](cl_device_info part) {
    cl_uint value = 0;
    check_status(state_->device.getInfo(part, &value), "asking for the compute capability");
    return static_cast<int>(value);
  };
  return assemble_ptx(binary, capability(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV),
                      capability(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV));
}

}  // namespace clscope
