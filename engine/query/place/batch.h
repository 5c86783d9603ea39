// The part of a table that one launch works on.
#pragma once

#include <functional>

#include "engine/opencl/handles.h"
#include "engine/query/place/device_traits.h"
#include "engine/query/plan/row_program.h"

namespace clscope::query {

constexpr std::uint64_t kWordBytes = sizeof(std::uint32_t);

struct ChunkRange {
  std::uint64_t first = 0;
  std::uint64_t end = 0;

  std::uint64_t count() const { return end > first ? end - first : 0; }
  ChunkRange within(const ChunkRange& other) const {
    return {std::max(first, other.first), std::min(end, other.end)};
  }
};

// Indexes of a table's planes.
using PlaneList = std::vector<std::uint32_t>;

// What one launch reads: a run of chunks in one buffer.
struct Batch {
  const Buffer* planes = nullptr;
  const Buffer* zones = nullptr;  // the whole table's; null if the chunks are not the table's own
  ChunkRange chunks;
  std::uint32_t rows = 0;
  std::uint32_t chunk_words = 0;   // in one plane
  std::uint32_t chunk_stride = 0;  // in words
  std::uint32_t first_word = 0;
  std::span<const std::uint32_t> offsets;  // of each of the table's planes in a chunk
  std::uint32_t entry_offset = kNoPlane;   // of a plane that marks the rows that take part, if not all do
  bool paired = false;                     // see planes.cl
  const Buffer* packed = nullptr;          // a packed copy of what the pass's row program reads

  std::uint32_t offset_of(std::uint32_t plane) const {
    return plane == kNoPlane ? kNoPlane : first_word + offsets[plane];
  }
  std::uint64_t mask_words() const { return chunks.count() * chunk_words; }
};

using BatchVisitor = std::function<void(const Batch&)>;

}  // namespace clscope::query
