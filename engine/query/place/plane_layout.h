// Where some of a table's planes lie in each chunk of a device's buffer.
#pragma once

#include "engine/query/place/batch.h"

namespace clscope::query {

class PlaneLayout {
 public:
  PlaneLayout() = default;
  // One plane after the other, `stride` words apart.
  PlaneLayout(const Table& table, const PlaneList& planes, std::uint32_t stride);
  // A column's planes two by two, as planes.cl describes. An odd number takes the room of one more.
  static PlaneLayout in_pairs(const Table& table, const PlaneList& planes);

  std::uint32_t chunk_stride() const { return chunk_stride_; }
  std::span<const std::uint32_t> offsets() const { return offsets_; }
  bool holds(std::uint32_t plane) const { return offsets_[plane] != kNoPlane; }
  // Whether the table's own memory is laid out like this.
  bool is_that_of(const Table& table) const;

  // Lacks only its buffers.
  Batch batch_of(const Table& table, ChunkRange chunks) const;
  void copy(const Table& table, ChunkRange chunks, std::vector<std::uint32_t>& words) const;

 private:
  std::vector<std::uint32_t> offsets_;  // for each of the table's planes
  std::uint32_t chunk_stride_ = 0;
  bool paired_ = false;
};

inline std::uint32_t words_in_plane(const Table& table) { return table.chunk_rows / 32; }

}  // namespace clscope::query
