#include "app/recorder/extensions.h"

#include <algorithm>

#include "app/recorder/memories.h"
#include "app/recorder/programs.h"
#include "app/recorder/queues.h"

namespace clscope::recorder {
namespace {

// OpenCL's functions take only integers and pointers, so twenty words stand for any signature: those that the
// caller did not pass are read from its stack and ignored.
using Word = std::uintptr_t;
constexpr std::size_t kWords = 20;
constexpr std::size_t kMostExtensions = 192;

enum class Returns : std::uint8_t { Status, Object, Memory, Queue, Program, Nothing };

struct Extension {
  void* real = nullptr;
  const Driver* driver = nullptr;
  Id function = 0;
  Returns returns = Returns::Status;
};
constinit std::array<Extension, kMostExtensions> extensions{};

Returns returns_of(std::string_view name) {
  const auto starts = [name](auto... prefixes) { return (name.starts_with(prefixes) || ...); };
  if (name == "clCreateCommandQueueWithPropertiesKHR") return Returns::Queue;
  if (name == "clCreateProgramWithILKHR") return Returns::Program;
  if (starts("clCreateBuffer", "clCreateImage", "clCreateFrom", "clImportMemory")) return Returns::Memory;
  if (starts("clCreateSubDevices", "clGet")) return Returns::Status;
  if (starts("clCreate") || name.find("Alloc") != name.npos) return Returns::Object;
  return starts("clSVMFree") ? Returns::Nothing : Returns::Status;
}

template <class... Words>
Word handle(Call& call, const Extension& extension, Words... words) {
  const std::array<Word, kWords> all{words...};
  if (extension.returns == Returns::Queue) {
    return number_of(create_queue_with_properties(
        call, reinterpret_cast<CLSCOPE_REAL(clCreateCommandQueueWithProperties)>(extension.real),
        reinterpret_cast<cl_context>(all[0]), reinterpret_cast<cl_device_id>(all[1]),
        reinterpret_cast<const cl_queue_properties*>(all[2]), reinterpret_cast<cl_int*>(all[3])));
  }
  if (extension.returns == Returns::Program) {
    return number_of(
        create_from_il(call, reinterpret_cast<CLSCOPE_REAL(clCreateProgramWithIL)>(extension.real),
                       reinterpret_cast<cl_context>(all[0]), reinterpret_cast<const void*>(all[1]), all[2],
                       reinterpret_cast<cl_int*>(all[3])));
  }
  const Word result = call.forward(reinterpret_cast<Word (*)(Words...)>(extension.real), words...);
  if (extension.returns == Returns::Status) {
    call.status = std::min(static_cast<cl_int>(result), CL_SUCCESS);
  } else if (extension.returns != Returns::Nothing && result == 0) {
    call.status = CL_INVALID_VALUE;  // which of the words holds the true status is not known
  } else if (extension.returns == Returns::Memory) {
    call.made = result;
    adopt_memory(call, reinterpret_cast<cl_mem>(result));
  }
  return result;
}

template <class... Words>
[[gnu::noinline]] Word enter_extension(std::size_t slot, Words... words) {
  const Extension& extension = extensions[slot];
  return enter(
      extension.driver, extension.function, [&](Call& call) { return handle(call, extension, words...); },
      [&] { return reinterpret_cast<Word (*)(Words...)>(extension.real)(words...); });
}

template <std::size_t kSlot, std::size_t... kIndex>
Word thunk(std::conditional_t<true, Word, decltype(kIndex)>... words) {
  return enter_extension(kSlot, words...);
}

template <std::size_t kSlot, std::size_t... kIndex>
void* thunk_for(std::index_sequence<kIndex...> /*words*/) {
  return reinterpret_cast<void*>(&thunk<kSlot, kIndex...>);
}

template <std::size_t... kSlots>
void* thunk_at(std::size_t slot, std::index_sequence<kSlots...> /*slots*/) {
  return std::array{thunk_for<kSlots>(std::make_index_sequence<kWords>())...}[slot];
}

}  // namespace

void* recording_extension(const Driver* driver, const char* name, void* real) {
  // Loaders ask for these, and programs do not.
  if (real == nullptr || name == nullptr || std::string_view(name).starts_with("clIcd")) return real;
  const std::scoped_lock lock(state_mutex);
  for (std::size_t slot = 0; slot < kMostExtensions; ++slot) {
    Extension& extension = extensions[slot];
    if (extension.real == nullptr) {
      extension = {real, driver, file->new_id(), returns_of(name)};
      write(record::Function{extension.function, name});
    }
    if (extension.real == real) return thunk_at(slot, std::make_index_sequence<kMostExtensions>());
  }
  return real;
}

void* find_extension(Call& call, CLSCOPE_REAL(clGetExtensionFunctionAddress) real, const char* name) {
  void* found = call.forward(real, name);
  call.made = 0;
  return recording_extension(this_thread.inside, name, found);
}

void* find_platform_extension(Call& call, CLSCOPE_REAL(clGetExtensionFunctionAddressForPlatform) real,
                              cl_platform_id platform, const char* name) {
  void* found = call.forward(real, platform, name);
  call.made = 0;
  return recording_extension(this_thread.inside, name, found);
}

}  // namespace clscope::recorder
