#include "app/recorder/programs.h"

#include <span>

#include "app/recorder/contexts.h"
#include "app/recorder/headers.h"
#include "app/recorder/queues.h"
#include "app/recorder/stacks.h"

namespace clscope::recorder {
namespace {

// A link's callback may make kernels of the new program before the recorder has seen its handle.
constinit thread_local Id link_in_progress = 0;

cl_program created_program(cl_program handle, ProgramKind kind, std::string contents) {
  driver_of(handle);
  Programs::all().add(handle, std::make_shared<Program>(Program{kind, std::move(contents)}));
  return handle;
}

void begin_build(Call& call, Program* program, record::Build build, std::vector<HeaderText> headers) {
  call.command = build.id;
  call.stack = build.stack = current_stack();
  build.time = file->now();
  if (may_record()) write_in_place(build);
  if (program == nullptr) return;
  const std::scoped_lock lock(state_mutex);
  program->build = build.id;
  program->identity = build.identity;
  program->options = build.options;
  if (file->header().replaces_kernels != 0) program->headers = std::move(headers);
}

void begin_build(Call& call, Program* program, BuildStep step, const char* options,
                 std::vector<HeaderText> headers = {}) {
  record::Build build = describe_build(program, step, options, headers);
  begin_build(call, program, std::move(build), std::move(headers));
}

// Null unless it is the first build, of a source, for the program's only device.
cl_device_id cacheable_device(cl_program handle, const Program* program, cl_uint count,
                              const cl_device_id* devices) {
  if (file->header().caches_builds == 0 || program == nullptr || program->kind != ProgramKind::Source)
    return nullptr;
  if (const std::scoped_lock lock(state_mutex); program->build != 0) return nullptr;
  const auto info = driver_of(handle).clGetProgramInfo;
  if (query<cl_uint>(info, handle, CL_PROGRAM_NUM_DEVICES) != 1) return nullptr;
  auto* device = query<cl_device_id>(info, handle, CL_PROGRAM_DEVICES);
  return (count == 0 && devices == nullptr) || (count == 1 && devices != nullptr && *devices == device)
             ? device
             : nullptr;
}

bool serve_from_cache(Call& call, cl_program handle, Program& program, cl_device_id device,
                      CacheLookup& lookup) {
  const Time started = file->now();
  const std::shared_ptr<CachedBuild> cached = lookup.load();
  if (cached == nullptr) return false;
  call.forward(+[] { return cl_int{CL_SUCCESS}; });
  call.started = started;
  if (may_record()) {
    write(record::BuildEnd{call.command, number_of(handle), file->now(), CL_SUCCESS, device_id(device),
                           cached->entry.log.empty() ? Digest{} : store_blob(cached->entry.log).digest,
                           true});
  }
  call.commit();
  const std::scoped_lock lock(state_mutex);
  program.cached = cached;
  return true;
}

// False while kernels of the cached build are alive, when a driver too would refuse another build.
bool drop_cached_build(Program* program) {
  std::shared_ptr<CachedBuild> dropped;
  const std::scoped_lock lock(state_mutex);
  if (program != nullptr && program->cached_kernels > 0) return false;
  if (program != nullptr) dropped = std::move(program->cached);
  return true;
}

cl_device_id first_device(cl_program handle) {
  const auto info = driver_of(handle).clGetProgramInfo;
  std::vector<cl_device_id> devices(query<cl_uint>(info, handle, CL_PROGRAM_NUM_DEVICES));
  if (devices.empty()) return nullptr;
  info(handle, CL_PROGRAM_DEVICES, devices.size() * sizeof(cl_device_id), devices.data(), nullptr);
  return devices.front();
}

// Writes the end of the program's build, unless the driver is still at it.
void look_at_build(cl_program handle, Program& program, cl_int status) {
  const Time now = file->now();
  const auto info = driver_of(handle).clGetProgramBuildInfo;
  const auto state = query<cl_build_status>(info, handle, program.device, CL_PROGRAM_BUILD_STATUS);
  if (status == CL_SUCCESS && state == CL_BUILD_IN_PROGRESS) return;
  if (const std::scoped_lock lock(state_mutex); !std::exchange(program.unfinished, false) || !may_record())
    return;
  const std::string log = query_text(info, handle, program.device, CL_PROGRAM_BUILD_LOG);
  write(record::BuildEnd{program.build, number_of(handle), now,
                         status == CL_SUCCESS && state == CL_BUILD_ERROR ? CL_BUILD_PROGRAM_FAILURE : status,
                         device_id(program.device), log.empty() ? Digest{} : store_blob(log).digest});
}

void look_at_unfinished(cl_program handle) {
  const auto program = Programs::all().find(handle);
  if (const std::scoped_lock lock(state_mutex); program == nullptr || !program->unfinished) return;
  look_at_build(handle, *program, CL_SUCCESS);
}

void end_build(const Call& call, cl_program handle, cl_uint count, const cl_device_id* devices) {
  // After other errors the arguments may be anything, and a callback may have released the program.
  const bool compiler_ran = call.succeeded() || call.status == CL_BUILD_PROGRAM_FAILURE ||
                            call.status == CL_COMPILE_PROGRAM_FAILURE ||
                            call.status == CL_LINK_PROGRAM_FAILURE || call.status == CL_INVALID_BUILD_OPTIONS;
  const auto program = Programs::all().find(handle);
  cl_device_id device = nullptr;
  if (compiler_ran && program != nullptr)
    device = count > 0 && devices != nullptr ? devices[0] : first_device(handle);
  if (device == nullptr) {
    if (may_record()) write(record::BuildEnd{call.command, number_of(handle), file->now(), call.status});
    return;
  }
  {
    const std::scoped_lock lock(state_mutex);
    program->build = call.command;
    program->device = device;
    program->unfinished = true;
  }
  look_at_build(handle, *program, call.status);
}

}  // namespace

Id build_of(cl_program handle) {
  look_at_unfinished(handle);
  const std::scoped_lock lock(state_mutex);
  const auto& program = Programs::all().find_locked(handle);
  return program == nullptr ? link_in_progress : program->build;
}

std::shared_ptr<CachedBuild> cached_build_of(cl_program handle) {
  const std::scoped_lock lock(state_mutex);
  const auto& program = Programs::all().find_locked(handle);
  return program == nullptr ? nullptr : program->cached;
}

record::Build describe_build(const Program* program, BuildStep step, const char* options,
                             std::vector<HeaderText>& headers) {
  record::Build build{.id = file->new_id(),
                      .step = step,
                      .kind = ProgramKind::Linked,
                      .options = options == nullptr ? "" : options};
  build.identity = hash_of(build.options);
  if (program == nullptr) return build;
  build.kind = program->kind;
  build.identity = hash_of(program->contents, build.identity);
  build.program = store_blob(program->contents).digest;
  if (program->kind == ProgramKind::Source) add_included_files(program->contents, build.options, headers);
  for (const HeaderText& header : headers)
    build.headers.push_back({header.name, store_blob(header.text).digest});
  const std::scoped_lock lock(state_mutex);
  build.constants = program->constants;
  return build;
}

cl_program create_from_source(Call& call, CLSCOPE_REAL(clCreateProgramWithSource) real, cl_context context,
                              cl_uint count, const char** texts, const std::size_t* lengths, cl_int* status) {
  cl_program handle = call.forward(real, context, count, texts, lengths, status);
  if (handle == nullptr) return nullptr;
  std::string source;
  for (cl_uint index = 0; index < count; ++index) {
    source += lengths != nullptr && lengths[index] != 0 ? std::string_view(texts[index], lengths[index])
                                                        : texts[index];
    // Programs often count a text's terminator in its length.
    while (source.ends_with('\0')) source.pop_back();
  }
  return created_program(handle, ProgramKind::Source, std::move(source));
}

cl_program create_from_binary(Call& call, CLSCOPE_REAL(clCreateProgramWithBinary) real, cl_context context,
                              cl_uint count, const cl_device_id* devices, const std::size_t* lengths,
                              const unsigned char** binaries, cl_int* statuses, cl_int* status) {
  cl_program handle = call.forward(real, context, count, devices, lengths, binaries, statuses, status);
  if (handle == nullptr) return nullptr;
  return created_program(handle, ProgramKind::Binary,
                         {reinterpret_cast<const char*>(binaries[0]), lengths[0]});
}

cl_program create_from_il(Call& call, CLSCOPE_REAL(clCreateProgramWithIL) real, cl_context context,
                          const void* il, std::size_t length, cl_int* status) {
  cl_program handle = call.forward(real, context, il, length, status);
  return handle == nullptr ? nullptr
                           : created_program(handle, ProgramKind::Il, {static_cast<const char*>(il), length});
}

cl_program create_built_in(Call& call, CLSCOPE_REAL(clCreateProgramWithBuiltInKernels) real,
                           cl_context context, cl_uint count, const cl_device_id* devices, const char* names,
                           cl_int* status) {
  cl_program handle = call.forward(real, context, count, devices, names, status);
  return handle == nullptr ? nullptr : created_program(handle, ProgramKind::BuiltIn, names);
}

cl_int set_constant(Call& call, CLSCOPE_REAL(clSetProgramSpecializationConstant) real, cl_program handle,
                    cl_uint id, std::size_t size, const void* value) {
  call.forward(real, handle, id, size, value);
  const std::scoped_lock lock(state_mutex);
  if (const auto& program = Programs::all().find_locked(handle); program != nullptr && call.succeeded())
    program->constants.push_back({id, {static_cast<const char*>(value), size}});
  return call.status;
}

cl_int release_program(Call& call, CLSCOPE_REAL(clReleaseProgram) real, cl_program handle) {
  look_at_unfinished(handle);
  Programs::all().release(handle);
  return call.forward(real, handle);
}

cl_int build_program(Call& call, CLSCOPE_REAL(clBuildProgram) real, cl_program handle, cl_uint count,
                     const cl_device_id* devices, const char* options, BuildNotify notify, void* user) {
  const auto program = Programs::all().find(handle);
  if (!drop_cached_build(program.get())) return call.forward(+[] { return cl_int{CL_INVALID_OPERATION}; });
  cl_device_id device = notify == nullptr && user != nullptr
                            ? nullptr
                            : cacheable_device(handle, program.get(), count, devices);
  begin_build(call, program.get(), BuildStep::Build, options);
  std::optional<CacheLookup> lookup;
  if (device != nullptr && serve_from_cache(call, handle, *program, device,
                                            lookup.emplace(handle, device, program->contents, options))) {
    if (notify != nullptr) notify(handle, user);
    return CL_SUCCESS;
  }
  const Time started = file->now();
  if (const std::scoped_lock lock(state_mutex); program != nullptr)
    program->hides_options = lookup && lookup->options() != options;
  call.forward(real, handle, count, devices, lookup ? lookup->options() : options, notify, user);
  if (lookup && call.succeeded() && Programs::all().find(handle) == program)
    lookup->report_built(file->now() - started);
  end_build(call, handle, count, devices);
  return call.status;
}

cl_int compile_program(Call& call, CLSCOPE_REAL(clCompileProgram) real, cl_program handle, cl_uint count,
                       const cl_device_id* devices, const char* options, cl_uint header_count,
                       const cl_program* headers, const char** names, BuildNotify notify, void* user) {
  std::vector<HeaderText> given;
  for (cl_uint index = 0; headers != nullptr && names != nullptr && index < header_count; ++index) {
    if (const auto header = Programs::all().find(headers[index]);
        header != nullptr && names[index] != nullptr)
      given.push_back({names[index], header->contents});
  }
  const auto program = Programs::all().find(handle);
  if (!drop_cached_build(program.get())) return call.forward(+[] { return cl_int{CL_INVALID_OPERATION}; });
  begin_build(call, program.get(), BuildStep::Compile, options, std::move(given));
  call.forward(real, handle, count, devices, options, header_count, headers, names, notify, user);
  end_build(call, handle, count, devices);
  return call.status;
}

cl_program link_program(Call& call, CLSCOPE_REAL(clLinkProgram) real, cl_context context, cl_uint count,
                        const cl_device_id* devices, const char* options, cl_uint input_count,
                        const cl_program* inputs, BuildNotify notify, void* user, cl_int* status) {
  std::vector<HeaderText> none;
  record::Build build = describe_build(nullptr, BuildStep::Link, options, none);
  for (cl_program input : std::span(inputs, inputs == nullptr ? 0 : input_count)) {
    build.inputs.push_back(build_of(input));
    if (const auto part = Programs::all().find(input))
      build.identity = hash_of("", build.identity ^ part->identity);
  }
  const auto linked = std::make_shared<Program>();
  begin_build(call, linked.get(), std::move(build), {});
  const Id outer = std::exchange(link_in_progress, call.command);
  cl_program handle =
      call.forward(real, context, count, devices, options, input_count, inputs, notify, user, status);
  link_in_progress = outer;
  if (handle != nullptr) {
    driver_of(handle);
    Programs::all().add(handle, linked);
  }
  end_build(call, handle, count, devices);
  return handle;
}

cl_int program_info(Call& call, CLSCOPE_REAL(clGetProgramInfo) real, cl_program handle, cl_uint name,
                    std::size_t room, void* value, std::size_t* needed) {
  if (name == CL_PROGRAM_REFERENCE_COUNT) let_go_of_finished_work();
  const auto cached = cached_build_of(handle);
  if (cached == nullptr) return call.forward(real, handle, name, room, value, needed);
  if (cached->program_info(call, handle, name, room, value, needed) != CL_SUCCESS ||
      name != CL_PROGRAM_REFERENCE_COUNT || value == nullptr)
    return call.status;
  // The recorder retains it for each kernel, which only some drivers would count.
  const cl_uint counted = query<cl_uint>(real, cached->loaded, name) - 1;
  const std::scoped_lock lock(state_mutex);
  if (const auto& program = Programs::all().find_locked(handle))
    *static_cast<cl_uint*>(value) += counted - static_cast<cl_uint>(program->cached_kernels);
  return CL_SUCCESS;
}

cl_int build_info(Call& call, CLSCOPE_REAL(clGetProgramBuildInfo) real, cl_program handle,
                  cl_device_id device, cl_uint name, std::size_t room, void* value, std::size_t* needed) {
  if (const auto cached = cached_build_of(handle))
    return cached->build_info(call, device, name, room, value, needed);
  if (const auto program = name == CL_PROGRAM_BUILD_OPTIONS ? Programs::all().find(handle) : nullptr;
      program != nullptr && program->hides_options)
    return call.forward(answer, program->options.c_str(), program->options.size() + 1, room, value, needed);
  call.forward(real, handle, device, name, room, value, needed);
  look_at_unfinished(handle);
  return call.status;
}

}  // namespace clscope::recorder
