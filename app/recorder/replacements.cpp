#include "app/recorder/replacements.h"

#include <map>

#include "app/recorder/asking.h"
#include "app/recorder/contexts.h"

namespace clscope::recorder {

// A replacement as it was built for one context and device, or why there is none. It is never released, since
// a program may make its kernel anew for every launch.
struct ReplacementProgram {
  KernelRequest::Reply reply;
  cl_program handle = nullptr;
  Id build = 0;
  std::map<std::uint64_t, SizesRequest::Reply>
      sizes;  // by a hash of what they depend on; guarded by state_mutex
};

// One for each of the program's kernel objects, since it holds their arguments.
struct ReplacementKernel {
  ~ReplacementKernel() {
    if (handle != nullptr) driver_of(handle).clReleaseKernel(handle);
  }

  std::shared_ptr<ReplacementProgram> program;
  cl_device_id device = nullptr;
  cl_kernel handle = nullptr;
  Id id = 0;
};

namespace {

constexpr std::size_t kMostShapes = 4096;

cl_program compile(const Queue& queue, const KernelRequest::Reply& reply, cl_int& status) {
  const cl_icd_dispatch& context = driver_of(queue.context);
  std::vector<cl_program> units;
  for (const UnitText& unit : reply.units) {
    const char* source = unit.source.c_str();
    cl_program made = context.clCreateProgramWithSource(queue.context, 1, &source, nullptr, &status);
    if (made == nullptr) return nullptr;
    units.push_back(made);
    status = reply.linked ? driver_of(made).clCompileProgram(made, 1, &queue.device, unit.options.c_str(), 0,
                                                             nullptr, nullptr, nullptr, nullptr)
                          : driver_of(made).clBuildProgram(made, 1, &queue.device, unit.options.c_str(),
                                                           nullptr, nullptr);
    if (status != CL_SUCCESS || !reply.linked) return made;
  }
  return context.clLinkProgram(queue.context, 1, &queue.device, reply.link_options.c_str(),
                               static_cast<cl_uint>(units.size()), units.data(), nullptr, nullptr, &status);
}

// It is recorded as a build, so that a replaced launch replays as it ran.
void build(ReplacementProgram& program, const Queue& queue) {
  KernelRequest::Reply& reply = program.reply;
  record::Build facts{.id = file->new_id(), .time = file->now()};
  std::vector<Id> inputs;
  for (const UnitText& unit : reply.units) {
    const Program text{ProgramKind::Source, unit.source};
    const Time started = facts.time;
    std::vector<HeaderText> headers;
    facts = describe_build(&text, reply.linked ? BuildStep::Compile : BuildStep::Build, unit.options.c_str(),
                           headers);
    facts.time = started;
    if (!reply.linked) break;
    inputs.push_back(facts.id);
    write_in_place(facts);
    write(record::BuildEnd{facts.id, 0, started});
  }
  if (reply.linked)
    facts = {file->new_id(),     facts.time, BuildStep::Link, ProgramKind::Linked, {},
             reply.link_options, {},         inputs};
  write_in_place(facts);
  cl_int status = CL_INVALID_VALUE;
  cl_program built = compile(queue, reply, status);
  const std::string log = built == nullptr ? ""
                                           : query_text(driver_of(built).clGetProgramBuildInfo, built,
                                                        queue.device, CL_PROGRAM_BUILD_LOG);
  write(record::BuildEnd{facts.id, number_of(built), file->now(), status, device_id(queue.device),
                         log.empty() ? Digest{} : store_blob(log).digest});
  program.build = facts.id;
  program.handle = status == CL_SUCCESS ? built : nullptr;
  if (program.handle == nullptr) reply.refusal = "the replacement does not build on the program's device";
}

KernelRequest request_for(const Kernel& kernel, const Queue& queue) {
  KernelRequest request{kernel.facts.name,
                        query_text(driver_of(queue.device).clGetDeviceInfo, queue.device, CL_DEVICE_NAME)};
  const std::scoped_lock lock(state_mutex);
  request.arguments = kernel.arguments.values;
  if (kernel.program == nullptr) return request;
  request.identity = kernel.program->identity;
  request.headers = kernel.program->headers;
  if (kernel.program->kind == ProgramKind::Source)
    request.program = {kernel.program->contents, kernel.program->options};
  return request;
}

std::shared_ptr<ReplacementProgram> program_for(const Kernel& kernel, const Queue& queue) {
  using Key = std::tuple<cl_context, cl_device_id, std::uint64_t, std::string>;
  static auto* const programs = new std::map<Key, std::shared_ptr<ReplacementProgram>>;
  std::unique_lock lock(state_mutex);
  const Key key{queue.context, queue.device, kernel.program == nullptr ? 0 : kernel.program->identity,
                kernel.facts.name};
  if (const auto known = programs->find(key); known != programs->end()) return known->second;
  lock.unlock();

  const Time started = file->now();
  KernelRequest request = request_for(kernel, queue);
  const auto program = std::make_shared<ReplacementProgram>();
  program->reply = ask(request).value_or(KernelRequest::Reply{.refusal = "clscope did not answer"});
  if (program->reply.replacement != 0) build(*program, queue);
  write(record::Overhead{started, file->now() - started});
  lock.lock();
  return programs->try_emplace(key, program).first->second;
}

std::shared_ptr<ReplacementKernel> kernel_for(Kernel& kernel, const Queue& queue) {
  if (const std::scoped_lock lock(state_mutex); kernel.replacement != nullptr) return kernel.replacement;
  const auto made = std::make_shared<ReplacementKernel>();
  made->program = program_for(kernel, queue);
  made->device = queue.device;
  if (cl_program program = made->program->handle) {
    made->handle = driver_of(program).clCreateKernel(program, kernel.facts.name.c_str(), nullptr);
    made->id = file->new_id();
    write(record::Kernel{made->id, number_of(made->handle), file->now(), made->program->build,
                         kernel.facts.name, made->program->reply.parameters});
    if (made->handle != nullptr) write_limits(made->id, made->handle, queue.device);
  }
  const std::scoped_lock lock(state_mutex);
  if (kernel.replacement == nullptr) kernel.replacement = made;
  return kernel.replacement;
}

SizesRequest::Reply sizes_for(ReplacementProgram& program, SizesRequest& request) {
  const std::array shape{request.global, request.local, request.offset, Sizes{request.dimensions}};
  std::uint64_t hash = hash_of({reinterpret_cast<const char*>(shape.data()), sizeof shape});
  for (const std::uint32_t index : program.reply.sizing)
    hash = hash_of(request.arguments.at(index).bytes, hash);
  if (const std::scoped_lock lock(state_mutex); program.sizes.contains(hash)) return program.sizes[hash];
  SizesRequest::Reply reply = ask(request).value_or(SizesRequest::Reply{"clscope did not answer"});
  const std::scoped_lock lock(state_mutex);
  if (program.sizes.size() == kMostShapes) program.sizes.clear();
  program.sizes[hash] = reply;
  return reply;
}

cl_int set_argument_like(cl_kernel target, cl_uint index, const record::Argument& argument,
                         const void* object, bool is_svm, std::uint64_t local_bytes) {
  const cl_icd_dispatch& real = driver_of(target);
  if (is_svm || argument.kind == ArgumentKind::Pointer)
    return real.clSetKernelArgSVMPointer(target, index, object);
  if (argument.kind == ArgumentKind::Bytes)
    return real.clSetKernelArg(target, index, argument.bytes.size(), argument.bytes.data());
  if (argument.kind == ArgumentKind::NoValue)
    return real.clSetKernelArg(target, index, std::max(argument.number, local_bytes), nullptr);
  return argument.kind == ArgumentKind::Unset ? CL_INVALID_KERNEL_ARGS
                                              : real.clSetKernelArg(target, index, sizeof object, &object);
}

}  // namespace

Substitute find_substitute(Kernel& kernel, const Queue& queue, const record::Launch& launch) {
  const std::shared_ptr<ReplacementKernel> replacement = kernel_for(kernel, queue);
  ReplacementProgram& program = *replacement->program;
  if (replacement->handle == nullptr) return {.refusal = program.reply.refusal};
  if (replacement->device != queue.device)
    return {.refusal = "the program launches that kernel object on more than one device"};
  std::unique_lock lock(state_mutex);
  if (kernel.arguments.reaches_further)
    return {.refusal = "the kernel reaches SVM through clSetKernelExecInfo"};
  SizesRequest request{
      program.reply.replacement, launch.dimensions, launch.global, launch.local, launch.offset,
      kernel.arguments.values};
  const std::vector<const void*> objects = kernel.objects;
  const std::vector<std::shared_ptr<Memory>> memories = kernel.memories;
  lock.unlock();

  SizesRequest::Reply sizes = sizes_for(program, request);
  if (!sizes.refusal.empty()) return {.refusal = sizes.refusal};
  sizes.local_bytes.resize(objects.size());
  for (cl_uint index = 0; index < objects.size(); ++index) {
    const bool is_svm = memories[index] != nullptr && memories[index]->facts.kind == MemoryKind::Svm;
    if (set_argument_like(replacement->handle, index, request.arguments[index], objects[index], is_svm,
                          sizes.local_bytes[index]) != CL_SUCCESS)
      return {.refusal = "the replacement does not take the program's argument " + std::to_string(index)};
  }
  return {replacement->handle, replacement->id, sizes.global, sizes.local};
}

}  // namespace clscope::recorder
