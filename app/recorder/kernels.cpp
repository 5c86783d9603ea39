#include "app/recorder/kernels.h"

#include <cstring>

#include "app/recorder/programs.h"
#include "app/recorder/queues.h"

namespace clscope::recorder {
namespace {

std::vector<Parameter> parameters_of(cl_kernel handle, cl_uint count) {
  const auto info = driver_of(handle).clGetKernelArgInfo;
  std::vector<Parameter> parameters;
  for (cl_uint index = 0; index < count; ++index) {
    std::string name = query_text(info, handle, index, CL_KERNEL_ARG_NAME);
    if (name.empty()) return {};
    const bool read_only =
        (query<cl_bitfield>(info, handle, index, CL_KERNEL_ARG_TYPE_QUALIFIER) & CL_KERNEL_ARG_TYPE_CONST) !=
            0 ||
        query<cl_uint>(info, handle, index, CL_KERNEL_ARG_ACCESS_QUALIFIER) == CL_KERNEL_ARG_ACCESS_READ_ONLY;
    parameters.push_back(
        {std::move(name), query_text(info, handle, index, CL_KERNEL_ARG_TYPE_NAME), read_only});
  }
  return parameters;
}

void adopt(Call& call, cl_kernel handle, const std::shared_ptr<Kernel>& kernel) {
  kernel->facts.id = call.command = file->new_id();
  kernel->facts.handle = number_of(handle);
  kernel->facts.time = call.recording ? call.started : file->now();
  kernel->announced = call.recording;
  kernel->launched = false;
  kernel->replacement = nullptr;
  if (kernel->owner != nullptr) {
    driver_of(kernel->owner).clRetainProgram(kernel->owner);
    Programs::all().retain(kernel->owner);
    const std::scoped_lock lock(state_mutex);
    ++kernel->program->cached_kernels;
  }
  if (call.recording) write(kernel->facts);
  Kernels::all().add(handle, kernel);
}

void adopt(Call& call, cl_kernel handle, cl_program program) {
  const auto info = driver_of(handle).clGetKernelInfo;
  const auto count = query<cl_uint>(info, handle, CL_KERNEL_NUM_ARGS);
  const auto kernel = std::make_shared<Kernel>();
  kernel->facts.build = build_of(program);
  kernel->program = Programs::all().find(program);
  if (cached_build_of(program) != nullptr) kernel->owner = program;
  kernel->facts.name = query_text(info, handle, CL_KERNEL_FUNCTION_NAME);
  // Asking without the option is an error, which some drivers report to the program's callback.
  if (kernel->program != nullptr && kernel->program->options.find("-cl-kernel-arg-info") != std::string::npos)
    kernel->facts.parameters = parameters_of(handle, count);
  kernel->arguments.values.resize(count);
  kernel->memories.resize(count);
  kernel->objects.resize(count);
  adopt(call, handle, kernel);
}

cl_program built_object(cl_program program) {
  const auto cached = cached_build_of(program);
  return cached == nullptr ? program : cached->loaded;
}

// The caller holds state_mutex.
void set(cl_kernel handle, cl_uint index, ArgumentKind kind, std::string_view bytes,
         const std::shared_ptr<Memory>& memory, std::uint64_t number, const void* object = nullptr) {
  const auto& kernel = Kernels::all().find_locked(handle);
  if (kernel == nullptr || index >= kernel->memories.size()) return;
  kernel->objects[index] = object;
  record::Argument& argument = kernel->arguments.values[index];
  if (argument.kind == kind && argument.bytes == bytes && kernel->memories[index] == memory &&
      argument.number == number)
    return;
  kernel->arguments.id = 0;
  kernel->memories[index] = memory;
  argument.kind = kind;
  argument.bytes = bytes;
  argument.memory = memory == nullptr ? 0 : memory->facts.id;
  argument.number = number;
}

}  // namespace

Id prepare_launch(Kernel& kernel, cl_device_id device) {
  announce_memories();
  std::unique_lock lock(state_mutex);
  const bool announced = std::exchange(kernel.announced, true);
  const bool launched = std::exchange(kernel.launched, true);
  if (kernel.arguments.id == 0) {
    kernel.arguments.id = file->new_id();
    write_in_place(kernel.arguments);
  }
  const Id arguments = kernel.arguments.id;
  lock.unlock();

  if (!announced) write(kernel.facts);
  if (!launched) write_limits(kernel.facts.id, reinterpret_cast<cl_kernel>(kernel.facts.handle), device);
  return arguments;
}

void write_limits(Id kernel, cl_kernel handle, cl_device_id device) {
  const auto limit = [&](cl_uint name) {
    return query<std::size_t>(driver_of(handle).clGetKernelWorkGroupInfo, handle, device, name);
  };
  write(record::KernelLimits{kernel, limit(CL_KERNEL_WORK_GROUP_SIZE),
                             limit(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)});
}

cl_int release_kernel(Call& call, CLSCOPE_REAL(clReleaseKernel) real, cl_kernel handle) {
  const auto kernel = Kernels::all().release(handle);
  call.forward(real, handle);
  if (kernel == nullptr || kernel->owner == nullptr) return call.status;
  Programs::all().release(kernel->owner);
  driver_of(kernel->owner).clReleaseProgram(kernel->owner);
  const std::scoped_lock lock(state_mutex);
  --kernel->program->cached_kernels;
  return call.status;
}

cl_kernel create_kernel(Call& call, CLSCOPE_REAL(clCreateKernel) real, cl_program program, const char* name,
                        cl_int* status) {
  cl_kernel handle = call.forward(real, built_object(program), name, status);
  if (handle != nullptr) adopt(call, handle, program);
  return handle;
}

cl_int create_all_kernels(Call& call, CLSCOPE_REAL(clCreateKernelsInProgram) real, cl_program program,
                          cl_uint room, cl_kernel* kernels, cl_uint* count) {
  cl_uint made = 0;
  if (count == nullptr) count = &made;
  call.forward(real, built_object(program), room, kernels, count);
  for (cl_uint index = 0; call.succeeded() && kernels != nullptr && index < std::min(room, *count); ++index)
    adopt(call, kernels[index], program);
  return call.status;
}

cl_kernel clone_kernel(Call& call, CLSCOPE_REAL(clCloneKernel) real, cl_kernel original, cl_int* status) {
  cl_kernel handle = call.forward(real, original, status);
  std::shared_ptr<Kernel> copy;
  if (const std::scoped_lock lock(state_mutex); handle != nullptr) {
    if (const auto& kernel = Kernels::all().find_locked(original)) copy = std::make_shared<Kernel>(*kernel);
  }
  if (copy != nullptr) adopt(call, handle, copy);
  return handle;
}

cl_int set_argument(Call& call, CLSCOPE_REAL(clSetKernelArg) real, cl_kernel handle, cl_uint index,
                    std::size_t size, const void* value) {
  if (call.forward(real, handle, index, size, value) != CL_SUCCESS) return call.status;
  const void* object = nullptr;
  if (value != nullptr && size == sizeof object) std::memcpy(&object, value, size);
  const std::scoped_lock lock(state_mutex);
  if (value == nullptr) {
    set(handle, index, ArgumentKind::NoValue, {}, nullptr, size);
  } else if (object == nullptr) {
    set(handle, index, ArgumentKind::Bytes, {static_cast<const char*>(value), size}, nullptr, 0);
  } else if (const auto& memory = Memories::all().find_locked(object);
             memory && memory->facts.kind != MemoryKind::Svm) {
    set(handle, index, ArgumentKind::Memory, {}, memory, 0, object);
  } else if (const auto& sampler = Objects<Sampler>::all().find_locked(object)) {
    set(handle, index, ArgumentKind::Sampler,
        {reinterpret_cast<const char*>(&sampler->settings), sizeof(Sampler)}, nullptr, 0, object);
  } else {
    set(handle, index, ArgumentKind::Bytes, {static_cast<const char*>(value), size}, nullptr, 0);
  }
  return CL_SUCCESS;
}

cl_int set_svm_argument(Call& call, CLSCOPE_REAL(clSetKernelArgSVMPointer) real, cl_kernel handle,
                        cl_uint index, const void* address) {
  if (call.forward(real, handle, index, address) != CL_SUCCESS) return call.status;
  const std::scoped_lock lock(state_mutex);
  if (const auto memory = find_svm_locked(address)) {
    set(handle, index, ArgumentKind::Memory, {}, memory, number_of(address) - memory->facts.handle, address);
  } else {
    set(handle, index, address == nullptr ? ArgumentKind::NoValue : ArgumentKind::Pointer, {}, nullptr,
        sizeof address, address);
  }
  return CL_SUCCESS;
}

cl_int set_execution_info(Call& call, CLSCOPE_REAL(clSetKernelExecInfo) real, cl_kernel handle, cl_uint name,
                          std::size_t size, const void* value) {
  call.forward(real, handle, name, size, value);
  const std::scoped_lock lock(state_mutex);
  if (const auto& kernel = Kernels::all().find_locked(handle);
      kernel && call.succeeded() && name == CL_KERNEL_EXEC_INFO_SVM_PTRS) {
    kernel->arguments.id = 0;
    kernel->arguments.reaches_further = size > 0;
  }
  return call.status;
}

cl_int kernel_info(Call& call, CLSCOPE_REAL(clGetKernelInfo) real, cl_kernel handle, cl_uint name,
                   std::size_t room, void* value, std::size_t* needed) {
  if (name == CL_KERNEL_REFERENCE_COUNT) let_go_of_finished_work();
  if (const auto kernel = name == CL_KERNEL_PROGRAM ? Kernels::all().find(handle) : nullptr;
      kernel != nullptr && kernel->owner != nullptr)
    return call.forward(answer, &kernel->owner, sizeof(cl_program), room, value, needed);
  return call.forward(real, handle, name, room, value, needed);
}

cl_int argument_info(Call& call, CLSCOPE_REAL(clGetKernelArgInfo) real, cl_kernel handle, cl_uint index,
                     cl_uint name, std::size_t room, void* value, std::size_t* needed) {
  if (call.forward(real, handle, index, name, room, value, needed) != CL_KERNEL_ARG_INFO_NOT_AVAILABLE)
    return call.status;
  const auto kernel = Kernels::all().find(handle);
  const auto cached = kernel == nullptr ? nullptr : cached_build_of(kernel->owner);
  return cached == nullptr
             ? call.status
             : cached->argument_info(call, kernel->facts.name, index, name, room, value, needed);
}

}  // namespace clscope::recorder
