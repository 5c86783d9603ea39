// Decides which planes of which tables lie on a device, and brings the others there piece by piece.
#pragma once

#include <functional>
#include <list>

#include "engine/opencl/handles.h"
#include "engine/query/execute/device_traits.h"
#include "engine/query/plan/row_program.h"

namespace clscope::query {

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

  std::uint32_t offset_of(std::uint32_t plane) const {
    return plane == kNoPlane ? kNoPlane : first_word + offsets[plane];
  }
  std::uint64_t mask_words() const { return chunks.count() * chunk_words; }
};

using BatchVisitor = std::function<void(const Batch&)>;

class Residency {
 public:
  Residency(const Context& context, Queue& queue, const DeviceTraits& traits)
      : context_(context), queue_(queue), traits_(traits) {}

  bool holds(const TablePtr& table, ChunkRange chunks, const PlaneList& planes) const;

  // Keeps `planes` of these chunks on the device, with as many others as fit, the most significant first.
  // False if not even those fit the budget.
  bool keep(const TablePtr& table, ChunkRange chunks, const PlaneList& planes, const Progress& progress);
  void forget(const Table& table);

  // The visitor must be done with the device when it returns.
  void visit_resident(const TablePtr& table, ChunkRange chunks, const BatchVisitor& visit) const;
  void visit_streamed(const TablePtr& table, ChunkRange chunks, const PlaneList& planes,
                      const BatchVisitor& visit);
  // Only the words in which `rows`, a mask from `first_chunk` on, has a row.
  void visit_gathered(const Table& table, std::uint64_t first_chunk, std::span<const std::uint32_t> rows,
                      const PlaneList& planes, const BatchVisitor& visit);

  std::uint64_t copied_bytes() const;
  double upload_milliseconds() const { return upload_milliseconds_; }

 private:
  struct Resident {
    TablePtr table;
    ChunkRange chunks;
    PlaneList planes;  // in the order of their claim to stay
    std::vector<std::uint32_t> offsets;
    std::uint32_t plane_stride = 0;
    std::uint32_t chunk_stride = 0;
    std::uint64_t segment_chunks = 0;
    std::vector<Buffer> segments;
    Buffer zones;
    bool is_copy = true;

    std::uint64_t bytes() const { return chunks.count() * chunk_stride * sizeof(std::uint32_t); }
  };

  const Resident* find(const Table& table) const;
  PlaneList chosen_planes(const Table& table, const PlaneList& wanted, std::uint64_t room) const;
  void upload(Resident& resident, const Progress& progress);
  Buffer zone_buffer(const Table& table) const;
  std::uint64_t chunks_in(std::uint64_t bytes, const Table& table, std::uint64_t chunk_stride) const;
  std::uint64_t staged_chunks(const Table& table, std::uint64_t chunk_stride) const;
  const Buffer& staged(std::span<const std::uint32_t> words);

  Context context_;
  Queue& queue_;
  DeviceTraits traits_;
  std::list<Resident> residents_;  // the latest first
  Buffer staging_;
  double upload_milliseconds_ = 0;
};

}  // namespace clscope::query
