// What the query kernels need to know of a device, taken from its properties and never from its name.
#pragma once

#include <algorithm>
#include <cstdint>

#include "engine/query/query_engine.h"

namespace clscope::query {

struct DeviceTraits {
  bool cpu_form = false;
  bool has_fp64 = false;
  bool is_simulator = false;
  // A graphics driver on a CPU, such as llvmpipe. It spreads work-items over the vector lanes, as a GPU does,
  // and silently ends a work-item's loops after 65,535 rounds in all.
  bool emulates_gpu = false;
  bool shares_host_memory = false;  // it reads a host pointer in place, without a copy
  std::uint32_t units = 1;
  std::uint32_t group_size = 1;
  std::uint32_t vector_longs = 2;       // that the CPU form counts in
  std::uint64_t local_table_bytes = 0;  // that a work-group may use for groups
  std::uint64_t memory = 0;
  std::uint64_t largest_buffer = 0;
  std::uint64_t plane_budget = 0;
  std::uint64_t batch_rows = 0;  // the most that one launch takes
  int wishes_for_a_copy = 0;     // passes that a packed copy would have served before it is made

  std::uint32_t line_words() const { return cpu_form ? 16 : 4; }
  // Select's work-items end at different times, and a smaller group makes room for the next one sooner.
  std::uint32_t select_group_size() const { return std::min(group_size, 128U); }
};

DeviceTraits traits_of(const Context& context, const QuerySettings& settings);

}  // namespace clscope::query
