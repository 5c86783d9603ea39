// Kernels and the values of their arguments.
#pragma once

#include "app/recorder/memories.h"
#include "app/recorder/programs.h"

namespace clscope::recorder {

struct ReplacementKernel;

// Guarded by state_mutex, but for `facts`, which never change.
struct Kernel {
  record::Kernel facts;
  bool announced = false;
  bool launched = false;                          // while recording
  bool had_its_first = false;                     // snapshot
  record::Arguments arguments;                    // with an id of 0 until these values have been written
  std::vector<std::shared_ptr<Memory>> memories;  // by argument
  std::vector<const void*> objects;               // likewise: the handle or the address that was given
  std::shared_ptr<Program> program;
  cl_program owner =
      nullptr;  // of a cached build: the program's own object, which the recorder retains for it
  std::shared_ptr<ReplacementKernel> replacement;
};
using Kernels = Objects<Kernel>;

// Writes what a launch's record refers to, and gives the id of the kernel's present arguments.
Id prepare_launch(Kernel& kernel, cl_device_id device);

void write_limits(Id kernel, cl_kernel handle, cl_device_id device);

cl_kernel create_kernel(Call& call, CLSCOPE_REAL(clCreateKernel) real, cl_program program, const char* name,
                        cl_int* status);
cl_int create_all_kernels(Call& call, CLSCOPE_REAL(clCreateKernelsInProgram) real, cl_program program,
                          cl_uint room, cl_kernel* kernels, cl_uint* count);
cl_kernel clone_kernel(Call& call, CLSCOPE_REAL(clCloneKernel) real, cl_kernel original, cl_int* status);
inline constexpr auto retain_kernel = retaining<Kernel>;
cl_int release_kernel(Call& call, CLSCOPE_REAL(clReleaseKernel) real, cl_kernel handle);
cl_int set_argument(Call& call, CLSCOPE_REAL(clSetKernelArg) real, cl_kernel handle, cl_uint index,
                    std::size_t size, const void* value);
cl_int set_svm_argument(Call& call, CLSCOPE_REAL(clSetKernelArgSVMPointer) real, cl_kernel handle,
                        cl_uint index, const void* address);
cl_int set_execution_info(Call& call, CLSCOPE_REAL(clSetKernelExecInfo) real, cl_kernel handle, cl_uint name,
                          std::size_t size, const void* value);
cl_int kernel_info(Call& call, CLSCOPE_REAL(clGetKernelInfo) real, cl_kernel handle, cl_uint name,
                   std::size_t room, void* value, std::size_t* needed);
cl_int argument_info(Call& call, CLSCOPE_REAL(clGetKernelArgInfo) real, cl_kernel handle, cl_uint index,
                     cl_uint name, std::size_t room, void* value, std::size_t* needed);

}  // namespace clscope::recorder
