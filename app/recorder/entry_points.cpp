// What the loader sees of the recorder, and the functions that stand in each driver's dispatch table.
#include <algorithm>
#include <cstddef>
#include <cstring>

#include "app/recorder/contexts.h"
#include "app/recorder/extensions.h"
#include "app/recorder/kernels.h"
#include "app/recorder/launches.h"
#include "app/recorder/patching.h"
#include "app/recorder/programs.h"
#include "app/recorder/snapshots.h"
#include "app/recorder/transfers.h"
#include "engine/capture/format/functions.h"

namespace clscope::recorder {
namespace {

// Bit i says whether parameter i is recorded; the highest bit stands just past the last parameter.
consteval unsigned recorded_parameters(std::string_view names) {
  unsigned mask = 0, bit = 1;
  for (std::size_t at = 0; at < names.size(); ++at) {
    if (at > 0 && names[at - 1] != ' ') continue;
    if (names[at] != '-') mask |= bit;
    bit <<= 1;
  }
  return mask | bit;
}

using AnyFunction = void (*)();
using Thunks = std::array<AnyFunction, kMostDrivers>;

// Keeps the driver's own function at that offset of its table, and puts the thunk for its slot there.
[[gnu::noinline]] void take_over(std::size_t slot, cl_icd_dispatch& table, std::size_t offset,
                                 const Thunks& thunks) {
  const auto in = [offset](cl_icd_dispatch& whole) { return reinterpret_cast<char*>(&whole) + offset; };
  AnyFunction function = nullptr;
  std::memcpy(&function, in(table), sizeof function);
  // A layered driver's table may be a copy of one that was taken over.
  const auto* const copied = std::ranges::find(thunks, function);
  cl_icd_dispatch& original = copied == thunks.end() ? table : drivers[copied - thunks.begin()].real;
  std::memmove(in(drivers[slot].real), in(original), sizeof function);
  if (function != nullptr) std::memcpy(in(table), &thunks[slot], sizeof function);
}

template <class Row, class Function = decltype(Row::member(std::declval<cl_icd_dispatch&>()))>
struct Entry;

template <class Row, class R, class... P>
struct Entry<Row, R (*&)(P...)> {
  static_assert(std::bit_width(Row::kRecorded) == sizeof...(P) + 1, "the row must name every parameter");
  static_assert(std::popcount(Row::kRecorded) <= Call::kMostArguments + 1);

  [[gnu::noinline]] static R run(Driver& driver, P... arguments) {
    const auto real = Row::member(driver.real);
    const auto handle = [&](Call& call) {
      [[maybe_unused]] unsigned bit = 0;
      (((Row::kRecorded >> bit++ & 1) != 0 ? call.add_argument(arguments) : void()), ...);
      return Row::handle(call, real, arguments...);
    };
    return enter(&driver, static_cast<Id>(Row::kId), handle, [&] { return real(arguments...); });
  }

  // One for each driver, so that a call finds its driver even with a null or an invalid handle.
  template <std::size_t kSlot>
  static R thunk(P... arguments) {
    return run(drivers[kSlot], arguments...);
  }

  template <std::size_t... kSlots>
  static Thunks thunks(std::index_sequence<kSlots...> /*slots*/) {
    return {reinterpret_cast<AnyFunction>(&thunk<kSlots>)...};
  }
};

#define CLSCOPE_ROW(name, handler, parameters)                             \
  struct name##_row {                                                      \
    static constexpr FunctionId kId = FunctionId::name;                    \
    static constexpr unsigned kRecorded = recorded_parameters(parameters); \
    static auto& member(cl_icd_dispatch& table) { return table.name; }     \
    static auto handle(Call& call, auto real, auto... arguments) {         \
      return handler(call, real, arguments...);                            \
    }                                                                      \
  };
CLSCOPE_OPENCL_FUNCTIONS(CLSCOPE_ROW)

// Loaders that know ICD 2.0 ask for its functions, and are also those that sort their folder.
constinit bool loader_sorts = false;

bool is_taken_over() { return drivers.front().table != nullptr; }

cl_int give_platforms(const LoadedDrivers* loaded, cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  const auto found = static_cast<cl_uint>(loaded->platforms.size());
  if (count != nullptr) *count = found;
  if (platforms != nullptr) std::copy_n(loaded->platforms.begin(), std::min(room, found), platforms);
  return found == 0 ? CL_PLATFORM_NOT_FOUND_KHR : CL_SUCCESS;
}

cl_int platform_info(cl_platform_id platform, cl_uint name, std::size_t room, void* value,
                     std::size_t* needed) {
  return driver_of(platform).clGetPlatformInfo(platform, name, room, value, needed);
}

[[gnu::noinline]] cl_int list_platforms(cl_uint room, cl_platform_id* platforms, cl_uint* count) try {
  const LoadedDrivers* loaded = &load_drivers(__builtin_return_address(0), loader_sorts);
  const auto plainly = [&] { return give_platforms(loaded, room, platforms, count); };
  if (!is_taken_over()) return plainly();
  const auto handle = [&](Call& call) {
    call.add_argument(room);
    return call.forward(give_platforms, loaded, room, platforms, count);
  };
  return enter(nullptr, static_cast<Id>(FunctionId::clGetPlatformIDs), handle, plainly);
} catch (const std::bad_alloc&) {
  return CL_OUT_OF_HOST_MEMORY;
}

}  // namespace

void take_over_table(std::size_t slot, cl_icd_dispatch& table, std::size_t bytes) {
  constexpr auto kSlots = std::make_index_sequence<kMostDrivers>();
  cl_icd_dispatch changed{};
  std::memcpy(&changed, &table, bytes);
#define CLSCOPE_TAKE_OVER(name, handler, parameters) \
  take_over(slot, changed, offsetof(cl_icd_dispatch, name), Entry<name##_row>::thunks(kSlots));
  CLSCOPE_OPENCL_FUNCTIONS(CLSCOPE_TAKE_OVER)
  overwrite(&table, &changed, bytes);
}

}  // namespace clscope::recorder

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" [[gnu::visibility("default")]] void* clGetExtensionFunctionAddress(const char* name) try {
  using namespace clscope::recorder;
  const std::string_view wanted = name == nullptr ? "" : name;
  if (wanted == "clIcdGetPlatformIDsKHR") return reinterpret_cast<void*>(list_platforms);
  if (wanted == "clGetPlatformInfo") return reinterpret_cast<void*>(platform_info);
  loader_sorts |= wanted == "clIcdGetFunctionAddressForPlatformKHR";
  if (wanted.empty() || wanted.starts_with("clIcd")) return nullptr;
  for (const auto find : load_drivers(__builtin_return_address(0), loader_sorts).extension_finders) {
    if (void* found = find(name)) return is_taken_over() ? recording_extension(nullptr, name, found) : found;
  }
  return nullptr;
} catch (const std::bad_alloc&) {
  return nullptr;
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
