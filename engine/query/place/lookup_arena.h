// Holds the look-up tables of recent row programs in one device buffer.
#pragma once

#include "engine/opencl/handles.h"
#include "engine/query/place/device_traits.h"
#include "engine/query/plan/row_program.h"

namespace clscope::query {

class LookupArena {
 public:
  LookupArena(const Context& context, Queue& queue, const DeviceTraits& traits)
      : context_(context), queue_(queue), largest_buffer_(traits.largest_buffer) {}

  // Copies the program's tables that are not there yet, and gives its constants with their places.
  std::vector<std::int64_t> constants_of(const RowProgram& program);

  const Buffer& buffer() const { return buffer_; }
  std::uint64_t used_bytes() const { return used_ * sizeof(std::int64_t); }
  void clear();

 private:
  struct Held {
    std::weak_ptr<const Lookup> lookup;
    std::uint64_t place = 0;
  };

  const Held* find(const LookupPtr& lookup) const;
  std::uint64_t missing_values(const RowProgram& program) const;

  Context context_;
  Queue& queue_;
  std::uint64_t largest_buffer_;
  Buffer buffer_;
  std::vector<Held> held_;
  std::uint64_t used_ = 0;  // values
};

}  // namespace clscope::query
