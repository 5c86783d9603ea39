// Buffers, images, pipes and SVM allocations, from their creation to the program's last release; and
// samplers.
#pragma once

#include "app/recorder/objects.h"

namespace clscope::recorder {

struct Memory {
  record::Memory facts;
  // The rest is guarded by state_mutex.
  bool announced = false;  // one that is made during a pause is written once the recording goes on
  bool released = false;
  struct Mapping {
    const void* address;
    std::uint64_t bytes;
  };
  std::vector<Mapping> mappings;
  std::array<std::uint64_t, 8> recent_uploads{};  // see record::Transfer::sample

  cl_mem handle() const { return reinterpret_cast<cl_mem>(facts.handle); }
};
using Memories = Objects<Memory>;

// The SVM allocation that holds the address. The caller holds state_mutex.
std::shared_ptr<Memory> find_svm_locked(const void* address);

// Writes those that were made while nothing was recorded.
void announce_memories();

void adopt_memory(Call& call, cl_mem handle);

cl_mem create_memory(Call& call, auto real, auto... arguments) {
  cl_mem handle = call.forward(real, arguments...);
  if (handle != nullptr) adopt_memory(call, handle);
  return handle;
}
inline constexpr auto retain_memory = retaining<Memory>;
cl_int release_memory(Call& call, CLSCOPE_REAL(clReleaseMemObject) real, cl_mem handle);
cl_int object_info(Call& call, CLSCOPE_REAL(clGetMemObjectInfo) real, cl_mem handle, cl_uint name,
                   std::size_t room, void* value, std::size_t* needed);

void* allocate_svm(Call& call, CLSCOPE_REAL(clSVMAlloc) real, cl_context context, cl_svm_mem_flags flags,
                   std::size_t bytes, unsigned alignment);
void forget_svm(const void* address);
void free_svm(Call& call, CLSCOPE_REAL(clSVMFree) real, cl_context context, void* address);

struct Sampler {
  std::array<cl_uint, 3> settings;  // see record::Argument
};
void adopt_sampler(cl_sampler handle);

cl_sampler create_sampler(Call& call, auto real, auto... arguments) {
  cl_sampler handle = call.forward(real, arguments...);
  if (handle != nullptr) adopt_sampler(handle);
  return handle;
}
inline constexpr auto retain_sampler = retaining<Sampler>;
inline constexpr auto release_sampler = releasing<Sampler>;

}  // namespace clscope::recorder
