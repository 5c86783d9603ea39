#include "engine/query/place/plane_layout.h"

#include <algorithm>
#include <cstring>

#include "engine/job/parallel.h"

namespace clscope::query {
namespace {

constexpr std::uint32_t kPairedWords = device::PAIRED_WORDS;

}  // namespace

PlaneLayout::PlaneLayout(const Table& table, const PlaneList& planes, std::uint32_t stride)
    : offsets_(table.planes, kNoPlane) {
  for (const std::uint32_t plane : planes) {
    offsets_[plane] = chunk_stride_;
    chunk_stride_ += stride;
  }
}

PlaneLayout PlaneLayout::in_pairs(const Table& table, const PlaneList& planes) {
  const std::uint32_t words = words_in_plane(table);
  PlaneLayout layout(table, planes, words);
  PlaneList order;
  PlaneList single;
  for (const Column& column : table.columns) {
    const std::uint32_t end = column.first_plane + column.planes();
    for (std::uint32_t first = column.first_plane; first < end; first += 2) {
      const bool has_second = first + 1 < end && layout.holds(first + 1);
      PlaneList& list = layout.holds(first) && has_second ? order : single;
      if (layout.holds(first)) list.push_back(first);
      if (has_second) list.push_back(first + 1);
    }
  }
  order.insert(order.end(), single.begin(), single.end());
  for (std::uint32_t i = 0; i < order.size(); ++i)
    layout.offsets_[order[i]] = (i - i % 2) * words + i % 2 * kPairedWords;
  layout.chunk_stride_ += order.size() % 2 * words;
  layout.paired_ = true;
  return layout;
}

bool PlaneLayout::is_that_of(const Table& table) const {
  for (std::uint32_t plane = 0; plane < table.planes; ++plane) {
    if (offsets_[plane] != plane * table.plane_stride) return false;
  }
  return !paired_ && chunk_stride_ == table.chunk_stride();
}

Batch PlaneLayout::batch_of(const Table& table, ChunkRange chunks) const {
  const std::uint64_t rows =
      std::min(chunks.end * table.chunk_rows, table.rows) - chunks.first * table.chunk_rows;
  return {.chunks = chunks,
          .rows = static_cast<std::uint32_t>(rows),
          .chunk_words = words_in_plane(table),
          .chunk_stride = chunk_stride_,
          .offsets = offsets_,
          .paired = paired_};
}

void PlaneLayout::copy(const Table& table, ChunkRange chunks, std::vector<std::uint32_t>& words) const {
  const std::size_t length = words_in_plane(table);
  words.resize(chunks.count() * chunk_stride_);
  for_each_in_parallel(chunks.count(), {}, "", [&](std::uint64_t chunk) {
    for (std::uint32_t plane = 0; plane < table.planes; ++plane) {
      if (!holds(plane)) continue;
      const std::uint32_t* from = table.plane(chunks.first + chunk, plane);
      std::uint32_t* to = &words[chunk * chunk_stride_ + offsets_[plane]];
      if (!paired_) {
        std::copy_n(from, length, to);
        continue;
      }
      for (std::size_t word = 0; word < length; word += kPairedWords)
        std::memcpy(to + 2 * word, from + word, kPairedWords * sizeof(std::uint32_t));
    }
  });
}

}  // namespace clscope::query
