// Reads, writes, copies, fills and maps. Each handler says what its function moves, and all share the rest.
#pragma once

#include "app/recorder/commands.h"
#include "app/recorder/memories.h"

namespace clscope::recorder {

struct Movement {
  TransferKind kind;
  const void* source = nullptr;  // a cl_mem; or with `svm`, any address
  const void* target = nullptr;
  std::size_t bytes = 0;
  const std::size_t* region = nullptr;  // in place of `bytes`; in pixels where an image takes part
  bool blocking = false;
  bool svm = false;
  const void* host = nullptr;  // the bytes of an upload, or the mapping that ends
  std::size_t offset = 0;      // of an upload in its target
  const std::size_t* origin = nullptr;
  std::size_t row_pitch = 0, slice_pitch = 0;  // on the host
};

void record_transfer(Call& call, Enqueue& command, Movement movement);

constexpr auto transferring(auto describe) {
  return [describe](Call& call, auto real, cl_command_queue queue, auto... arguments) {
    return enqueue_with(
        call, real, [](Enqueue& command) { command.need_times(); },
        [&](Enqueue& command) { record_transfer(call, command, describe(arguments...)); }, queue,
        arguments...);
  };
}

using Region = const std::size_t*;
using enum TransferKind;

inline const void* target_of_map(const void* memory, cl_map_flags flags) {
  return (flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)) != 0 ? memory : nullptr;
}

inline constexpr auto read_buffer =
    transferring([](cl_mem memory, cl_bool blocking, auto, std::size_t bytes, auto...) {
      return Movement{Read, memory, nullptr, bytes, nullptr, blocking != 0};
    });
inline constexpr auto read_image =
    transferring([](cl_mem memory, cl_bool blocking, auto, Region region, auto...) {
      return Movement{Read, memory, nullptr, 0, region, blocking != 0};
    });
inline constexpr auto read_rectangle =
    transferring([](cl_mem memory, cl_bool blocking, auto, auto, Region region, auto...) {
      return Movement{Read, memory, nullptr, 0, region, blocking != 0};
    });

inline constexpr auto write_buffer = transferring(
    [](cl_mem memory, cl_bool blocking, std::size_t offset, std::size_t bytes, const void* host, auto...) {
      return Movement{.kind = Write,
                      .target = memory,
                      .bytes = bytes,
                      .blocking = blocking != 0,
                      .host = host,
                      .offset = offset};
    });
inline constexpr auto written_region = [](cl_mem memory, cl_bool blocking, Region origin, Region region,
                                          std::size_t row_pitch, std::size_t slice_pitch, const void* host,
                                          auto...) {
  return Movement{.kind = Write,
                  .target = memory,
                  .region = region,
                  .blocking = blocking != 0,
                  .host = host,
                  .origin = origin,
                  .row_pitch = row_pitch,
                  .slice_pitch = slice_pitch};
};
inline constexpr auto write_image = transferring(written_region);
inline constexpr auto write_rectangle =
    transferring([](cl_mem memory, cl_bool blocking, Region origin, Region from, Region region, auto, auto,
                    std::size_t row_pitch, std::size_t slice_pitch, const void* host, auto...) {
      if (row_pitch == 0) row_pitch = region[0];
      if (slice_pitch == 0) slice_pitch = row_pitch * region[1];
      host = static_cast<const char*>(host) + from[0] + from[1] * row_pitch + from[2] * slice_pitch;
      return written_region(memory, blocking, origin, region, row_pitch, slice_pitch, host);
    });

inline constexpr auto copy_buffer =
    transferring([](cl_mem source, cl_mem target, auto, auto, std::size_t bytes, auto...) {
      return Movement{Copy, source, target, bytes};
    });
inline constexpr auto copy_image =
    transferring([](cl_mem source, cl_mem target, auto, auto, Region region, auto...) {
      return Movement{Copy, source, target, 0, region};
    });
inline constexpr auto copy_rectangle = copy_image;
inline constexpr auto copy_buffer_to_image = copy_image;
inline constexpr auto copy_image_to_buffer =
    transferring([](cl_mem source, cl_mem target, auto, Region region, auto...) {
      return Movement{Copy, source, target, 0, region};
    });

inline constexpr auto fill_buffer =
    transferring([](cl_mem memory, auto, auto, auto, std::size_t bytes, auto...) {
      return Movement{Fill, nullptr, memory, bytes};
    });
inline constexpr auto fill_image = transferring([](cl_mem memory, auto, auto, Region region, auto...) {
  return Movement{Fill, nullptr, memory, 0, region};
});

inline constexpr auto map_buffer =
    transferring([](cl_mem memory, cl_bool blocking, cl_map_flags flags, auto, std::size_t bytes, auto...) {
      return Movement{Map, memory, target_of_map(memory, flags), bytes, nullptr, blocking != 0};
    });
inline constexpr auto map_image =
    transferring([](cl_mem memory, cl_bool blocking, cl_map_flags flags, auto, Region region, auto...) {
      return Movement{Map, memory, target_of_map(memory, flags), 0, region, blocking != 0};
    });
inline constexpr auto unmap_memory = transferring([](cl_mem memory, const void* mapping, auto...) {
  return Movement{.kind = Unmap, .source = memory, .host = mapping};
});

inline constexpr auto copy_svm =
    transferring([](cl_bool blocking, void* target, const void* source, std::size_t bytes, auto...) {
      return Movement{Copy, source, target, bytes, nullptr, blocking != 0, true};
    });
inline constexpr auto fill_svm = transferring([](void* target, auto, auto, std::size_t bytes, auto...) {
  return Movement{.kind = Fill, .target = target, .bytes = bytes, .svm = true};
});
inline constexpr auto map_svm =
    transferring([](cl_bool blocking, cl_map_flags flags, void* address, std::size_t bytes, auto...) {
      return Movement{Map, address, target_of_map(address, flags), bytes, nullptr, blocking != 0, true};
    });
inline constexpr auto unmap_svm = transferring([](void* address, auto...) {
  return Movement{.kind = Unmap, .source = address, .svm = true, .host = address};
});

// With a callback, freeing is the program's own business, through clSVMFree.
cl_int enqueue_free_svm(Call& call, auto real, cl_command_queue queue, cl_uint count, void** addresses,
                        auto callback, auto... rest) {
  for (cl_uint index = 0; callback == nullptr && addresses != nullptr && index < count; ++index)
    forget_svm(addresses[index]);
  return enqueue(call, real, queue, count, addresses, callback, rest...);
}

}  // namespace clscope::recorder
