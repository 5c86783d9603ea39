// Programs and their builds. These are written during a pause too, since replay needs them.
#pragma once

#include "app/recorder/cached_build.h"
#include "app/recorder/objects.h"

namespace clscope::recorder {

// Guarded by state_mutex, but for `kind` and `contents`, which never change.
struct Program {
  ProgramKind kind = ProgramKind::Linked;
  std::string contents;  // the source, IL or first binary
  std::vector<Constant> constants;
  std::string options;
  std::vector<HeaderText> headers;  // kept only where kernels are replaced
  std::uint64_t identity = 0;       // see record::Build
  std::shared_ptr<CachedBuild> cached;
  bool hides_options = false;      // the driver has got others
  std::size_t cached_kernels = 0;  // that are alive
  Id build = 0;                    // the latest
  bool unfinished = false;         // that build goes on in the background, and has no record of its end yet
  cl_device_id device = nullptr;
};
using Programs = Objects<Program>;

// The build that a kernel made now comes from, or 0.
Id build_of(cl_program handle);

// Null unless the cache has served its build.
std::shared_ptr<CachedBuild> cached_build_of(cl_program handle);

// Stores the program and its headers, to which it adds those that are included.
record::Build describe_build(const Program* program, BuildStep step, const char* options,
                             std::vector<HeaderText>& headers);

using BuildNotify = void (*)(cl_program, void*);

cl_program create_from_source(Call& call, CLSCOPE_REAL(clCreateProgramWithSource) real, cl_context context,
                              cl_uint count, const char** texts, const std::size_t* lengths, cl_int* status);
cl_program create_from_binary(Call& call, CLSCOPE_REAL(clCreateProgramWithBinary) real, cl_context context,
                              cl_uint count, const cl_device_id* devices, const std::size_t* lengths,
                              const unsigned char** binaries, cl_int* statuses, cl_int* status);
cl_program create_from_il(Call& call, CLSCOPE_REAL(clCreateProgramWithIL) real, cl_context context,
                          const void* il, std::size_t length, cl_int* status);
cl_program create_built_in(Call& call, CLSCOPE_REAL(clCreateProgramWithBuiltInKernels) real,
                           cl_context context, cl_uint count, const cl_device_id* devices, const char* names,
                           cl_int* status);
cl_int set_constant(Call& call, CLSCOPE_REAL(clSetProgramSpecializationConstant) real, cl_program handle,
                    cl_uint id, std::size_t size, const void* value);
inline constexpr auto retain_program = retaining<Program>;
cl_int release_program(Call& call, CLSCOPE_REAL(clReleaseProgram) real, cl_program handle);

cl_int build_program(Call& call, CLSCOPE_REAL(clBuildProgram) real, cl_program handle, cl_uint count,
                     const cl_device_id* devices, const char* options, BuildNotify notify, void* user);
cl_int compile_program(Call& call, CLSCOPE_REAL(clCompileProgram) real, cl_program handle, cl_uint count,
                       const cl_device_id* devices, const char* options, cl_uint header_count,
                       const cl_program* headers, const char** names, BuildNotify notify, void* user);
cl_program link_program(Call& call, CLSCOPE_REAL(clLinkProgram) real, cl_context context, cl_uint count,
                        const cl_device_id* devices, const char* options, cl_uint input_count,
                        const cl_program* inputs, BuildNotify notify, void* user, cl_int* status);

cl_int program_info(Call& call, CLSCOPE_REAL(clGetProgramInfo) real, cl_program handle, cl_uint name,
                    std::size_t room, void* value, std::size_t* needed);
cl_int build_info(Call& call, CLSCOPE_REAL(clGetProgramBuildInfo) real, cl_program handle,
                  cl_device_id device, cl_uint name, std::size_t room, void* value, std::size_t* needed);

}  // namespace clscope::recorder
