// Decides which planes of which tables lie on a device, and brings the others there piece by piece.
#pragma once

#include <list>

#include "engine/query/place/packed_copies.h"
#include "engine/query/place/plane_layout.h"

namespace clscope::query {

class Residency {
 public:
  Residency(const Context& context, Queue& queue, const DeviceTraits& traits)
      : context_(context), queue_(queue), traits_(traits), packed_(context, traits) {}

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

  // Packed copies get what the planes leave, and go before any plane does.
  PackedCopies& packed() { return packed_; }
  std::uint64_t room_for_packed(std::uint64_t further_plane_bytes = 0) const;

  std::uint64_t copied_bytes() const;
  double upload_milliseconds() const { return upload_milliseconds_; }

 private:
  struct Resident {
    TablePtr table;
    ChunkRange chunks;
    PlaneList planes;  // in the order of their claim to stay
    PlaneLayout layout;
    std::uint64_t segment_chunks = 0;
    std::vector<Buffer> segments;
    Buffer zones;
    bool is_copy = true;

    std::uint64_t bytes() const { return chunks.count() * layout.chunk_stride() * sizeof(std::uint32_t); }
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
  PackedCopies packed_;
  Buffer staging_;
  double upload_milliseconds_ = 0;
};

}  // namespace clscope::query
