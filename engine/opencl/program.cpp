#include "engine/opencl/program.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "engine/opencl/build_options.h"
#include "engine/opencl/driver_text.h"
#include "engine/opencl/handles.h"
#include "engine/opencl/line_directives.h"
#include "engine/opencl/ptx_assembler.h"
#include "engine/opencl/remote_device.h"
#include "engine/system/files/plain_path.h"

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

// Mesa 22's rusticl says 32 of every kernel, and launches as many as the device allows.
bool gives_vector_width_as_limit(const cl::Device& device) {
  const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
  return device.getInfo<CL_DRIVER_VERSION>().starts_with("22.") &&
         platform.getInfo<CL_PLATFORM_NAME>().starts_with("rusticl");
}

KernelSignature read_signature(const cl::Kernel& kernel, const cl::Device& device) {
  KernelSignature signature{.name = trim_driver_text(kernel.getInfo<CL_KERNEL_FUNCTION_NAME>())};
  const auto ask = [&](cl_kernel_work_group_info name, auto answer) {
    clGetKernelWorkGroupInfo(kernel(), device(), name, sizeof(answer), &answer, nullptr);
    return answer;  // zero where the driver does not tell
  };
  signature.work_group_size = ask(CL_KERNEL_WORK_GROUP_SIZE, std::size_t{});
  signature.preferred_multiple = ask(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, std::size_t{});
  if (gives_vector_width_as_limit(device))
    signature.work_group_size = device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>();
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

// Options as a driver takes them. PoCL splits at every blank, quoted or not, and lets through unchecked
// what follows a tab, so folders get plain names and all white space becomes blanks.
class DriverOptions {
 public:
  DriverOptions(std::string_view options, const std::filesystem::path& include_folder) {
    if (!include_folder.empty()) add_folder(include_folder);
    const std::vector<OptionWord> words = split_options(options);
    for (auto word = words.begin(); word != words.end(); ++word) {
      if (word->value == "-I" && word + 1 != words.end()) {
        add_folder((++word)->value);
      } else if (word->value.starts_with("-I") && word->value != "-I") {
        add_folder(word->value.substr(2));
      } else {
        text_.append(word->text) += ' ';
      }
    }
    std::ranges::replace_if(
        text_, [](unsigned char letter) { return letter < ' '; }, ' ');
    text_ = with_parameter_names(text_);
  }

  const char* text() const { return text_.c_str(); }

  std::string log_of(const cl::Program& program, const Context& context) const {
    if (program() == nullptr) return {};
    std::string log = trim_driver_text(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(context.device()));
    for (const PlainPath& folder : folders_) log = folder.restore(std::move(log));
    if (log.find(kNvidiaSourceName) == std::string::npos) return log;
    return with_line_directives(std::move(log), program.getInfo<CL_PROGRAM_SOURCE>());
  }

 private:
  void add_folder(const std::filesystem::path& folder) {
    if (!folder.empty()) text_ += "-I " + folders_.emplace_back(folder).name() + " ";
  }

  std::vector<PlainPath> folders_;
  std::string text_;
};

cl::Program program_of(const Context& context, const std::string& source) {
  cl_int status = CL_SUCCESS;
  // The line end keeps an empty source from being refused as a wrong call.
  cl::Program program(context.handle(), source + "\n", false, &status);
  check_status(status, "creating a program");
  return program;
}

void require_built(cl_int status, const Context& context, const std::string& name, const std::string& log) {
  if (status == CL_SUCCESS) return;
  throw BuildError(
      fmt::format("building {} for {} failed: {}", name, context.device_name(), status_name(status)), log);
}

Built described(cl::Program program, const Context& context, ProgramFacts facts) {
  for (const cl::Kernel& kernel : create_kernels(program))
    facts.kernels.push_back(read_signature(kernel, context.device()));
  return {std::move(program), std::move(facts)};
}

Built build(cl::Program program, const Context& context, const std::string& name,
            const DriverOptions& options, bool prints) {
  const cl_int status = clBuildProgram(program(), 1, &context.device()(), options.text(), nullptr, nullptr);
  ProgramFacts facts{.build_log = options.log_of(program, context), .prints = prints};
  require_built(status, context, name, facts.build_log);
  return described(std::move(program), context, std::move(facts));
}

Built compile_and_link(const Context& context, const std::string& name, const std::vector<CompileUnit>& units,
                       const std::string& link_options) {
  std::vector<cl::Program> objects;
  std::vector<cl_program> handles;
  std::string log;
  for (const CompileUnit& unit : units) {
    const DriverOptions options(unit.options, unit.include_folder);
    handles.push_back(objects.emplace_back(program_of(context, unit.source))());
    const cl_int status = clCompileProgram(handles.back(), 1, &context.device()(), options.text(), 0, nullptr,
                                           nullptr, nullptr, nullptr);
    if (const std::string more = options.log_of(objects.back(), context); !more.empty()) log += more + "\n";
    require_built(status, context, name, log);
  }
  std::string options;
  for (const OptionWord& word : split_options(link_options)) options.append(word.text) += ' ';
  cl_int status = CL_SUCCESS;
  const auto link = [&](const char* text) {
    return cl::Program(clLinkProgram(context.handle()(), 1, &context.device()(), text,
                                     static_cast<cl_uint>(handles.size()), handles.data(), nullptr, nullptr,
                                     &status));
  };
  // PoCL tells the parameters' names only if the link asks too, which other drivers refuse.
  cl::Program program = link(with_parameter_names(options).c_str());
  if (status != CL_SUCCESS) program = link(options.empty() ? nullptr : options.c_str());
  log += DriverOptions({}, {}).log_of(program, context);
  require_built(status, context, name, log);
  return described(std::move(program), context, {.build_log = log, .prints = true});
}

// Through the extension, which drivers of every version have where they take SPIR-V at all.
cl::Program program_of_spirv(const Context& context, const std::string& module) {
  const cl::Platform platform(context.device().getInfo<CL_DEVICE_PLATFORM>());
  const auto create = reinterpret_cast<clCreateProgramWithILKHR_fn>(
      clGetExtensionFunctionAddressForPlatform(platform(), "clCreateProgramWithILKHR"));
  if (create == nullptr || !context.has_extension("cl_khr_il_program"))
    throw BuildError(context.device_name() + " does not take SPIR-V", {});
  cl_int status = CL_SUCCESS;
  cl::Program program(create(context.handle()(), module.data(), module.size(), &status));
  if (status != CL_SUCCESS)
    throw BuildError(context.device_name() + " refuses this SPIR-V: " + status_name(status), {});
  return program;
}

cl::Program program_of_binary(const Context& context, const std::string& binary) {
  const std::size_t bytes = binary.size();
  const auto* data = reinterpret_cast<const unsigned char*>(binary.data());
  cl_int status = CL_SUCCESS;
  cl_int binary_status = CL_SUCCESS;
  cl::Program program(clCreateProgramWithBinary(context.handle()(), 1, &context.device()(), &bytes, &data,
                                                &binary_status, &status));
  check_status(status != CL_SUCCESS ? status : binary_status, "loading the binary");
  return program;
}

cl::Program build_binary(const Context& context, const std::string& binary, const std::string& options,
                         const ProgramFacts& facts) {
  cl::Program program = program_of_binary(context, binary);
  check_status(
      clBuildProgram(program(), 1, &context.device()(), DriverOptions(options, {}).text(), nullptr, nullptr),
      "building from the binary");
  cl_int status = CL_SUCCESS;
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

Program Program::made_by(const Context& context, const auto& make) {
  Built built = made_on(context.device(), make);
  return Program(std::make_shared<State>(State{context.handle(),
                                               context.device(),
                                               {std::move(built.program), if_remote(context.device())},
                                               std::move(built.facts)}));
}

Program Program::compile(const Context& context, const std::string& name, const std::string& source,
                         const std::string& options, const std::filesystem::path& include_folder,
                         bool prints) {
  return made_by(context, [=] {
    return build(program_of(context, source), context, name, DriverOptions(options, include_folder), prints);
  });
}

Program Program::link(const Context& context, const std::string& name, const std::vector<CompileUnit>& units,
                      const std::string& link_options) {
  return made_by(context, [=] { return compile_and_link(context, name, units, link_options); });
}

Program Program::of_spirv(const Context& context, const std::string& name, const std::string& module,
                          const std::string& options) {
  return made_by(context, [=] {
    return build(program_of_spirv(context, module), context, name, DriverOptions(options, {}), true);
  });
}

Program Program::of_binary(const Context& context, const std::string& name, const std::string& binary,
                           const std::string& options) {
  return made_by(context, [=] {
    try {
      return build(program_of_binary(context, binary), context, name, DriverOptions(options, {}), true);
    } catch (const Error& error) {
      throw BuildError(fmt::format("{} is a binary, which runs only on the driver that made it; on {}, {}",
                                   name, context.device_name(), error.what()),
                       {});
    }
  });
}

Program Program::load(const Context& context, const std::string& binary, const std::string& options,
                      ProgramFacts facts) {
  return made_by(context, [=, facts = std::move(facts)] {
    return Built{build_binary(context, binary, options, facts), facts};
  });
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
