#include "engine/query/place/residency.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "engine/job/parallel.h"
#include "engine/job/stopwatch.h"

namespace clscope::query {
namespace {

constexpr std::uint64_t kTransferBytes = 64 << 20;

}  // namespace

const Residency::Resident* Residency::find(const Table& table) const {
  const auto found = std::find_if(residents_.begin(), residents_.end(),
                                  [&](const Resident& r) { return r.table.get() == &table; });
  return found == residents_.end() ? nullptr : &*found;
}

bool Residency::holds(const TablePtr& table, ChunkRange chunks, const PlaneList& planes) const {
  const Resident* resident = find(*table);
  return resident != nullptr && resident->chunks.within(chunks).count() == chunks.count() &&
         std::all_of(planes.begin(), planes.end(),
                     [&](std::uint32_t plane) { return resident->layout.holds(plane); });
}

void Residency::forget(const Table& table) {
  std::erase_if(residents_, [&](const Resident& resident) { return resident.table.get() == &table; });
  packed_.forget(table);
}

std::uint64_t Residency::room_for_packed(std::uint64_t further_plane_bytes) const {
  const std::uint64_t budget = std::min(traits_.plane_budget, traits_.memory / 4 * 3);
  std::uint64_t planes = further_plane_bytes;
  for (const Resident& resident : residents_) planes += resident.bytes();
  return std::min(budget - std::min(planes, budget), traits_.memory / 8);
}

std::uint64_t Residency::copied_bytes() const {
  std::uint64_t bytes = 0;
  for (const Resident& resident : residents_) bytes += resident.is_copy ? resident.bytes() : 0;
  return bytes;
}

PlaneList Residency::chosen_planes(const Table& table, const PlaneList& wanted, std::uint64_t room) const {
  PlaneList planes;
  std::vector<bool> chosen(table.planes);
  const auto choose = [&](std::uint32_t plane) {
    if (planes.size() < room && !chosen[plane]) planes.push_back(plane);
    chosen[plane] = true;
  };
  std::for_each(wanted.begin(), wanted.end(), choose);
  if (const Resident* before = find(table))
    std::for_each(before->planes.begin(), before->planes.end(), choose);
  for (int rank = 0; planes.size() < std::min<std::uint64_t>(room, table.planes); ++rank) {
    for (const Column& column : table.columns) {
      if (column.nulls > 0) choose(column.present_plane());
      if (rank < column.bits()) choose(column.first_plane + rank);
    }
  }
  return planes;
}

bool Residency::keep(const TablePtr& table, ChunkRange chunks, const PlaneList& planes,
                     const Progress& progress) {
  if (holds(table, chunks, planes)) return true;
  const Stopwatch stopwatch;
  Resident resident{table, chunks};
  const auto room_at = [&](std::uint32_t words) {
    return traits_.plane_budget / std::max<std::uint64_t>(chunks.count() * words * kWordBytes, 1);
  };
  resident.is_copy = !traits_.shares_host_memory || room_at(table->plane_stride) < table->planes;
  // The padding between planes spreads them over a CPU's cache sets, but costs a GPU 2% of its bandwidth.
  const bool is_padded =
      !resident.is_copy || (traits_.cpu_form && room_at(table->plane_stride) >= planes.size());
  const std::uint32_t stride = is_padded ? table->plane_stride : words_in_plane(*table);
  const std::uint64_t room = room_at(stride);
  if (planes.size() > room) return false;
  if (room >= table->planes) {
    resident.planes.resize(table->planes);
    std::iota(resident.planes.begin(), resident.planes.end(), 0);
  } else {
    resident.planes = chosen_planes(*table, planes, room);
  }
  const bool pairs = resident.is_copy && !traits_.cpu_form && (resident.planes.size() + 1) / 2 <= room / 2;
  resident.layout =
      pairs ? PlaneLayout::in_pairs(*table, resident.planes) : PlaneLayout(*table, resident.planes, stride);
  forget(*table);
  while (resident.is_copy && copied_bytes() + resident.bytes() > traits_.plane_budget) residents_.pop_back();
  packed_.shrink_to(room_for_packed(resident.bytes()));
  upload(resident, progress);
  residents_.push_front(std::move(resident));
  upload_milliseconds_ += stopwatch.milliseconds();
  return true;
}

Buffer Residency::zone_buffer(const Table& table) const {
  if (table.zones.empty()) return {context_, sizeof(Zone)};
  return {context_, table.zones.size() * sizeof(Zone), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
          const_cast<Zone*>(table.zones.data())};
}

std::uint64_t Residency::chunks_in(std::uint64_t bytes, const Table& table,
                                   std::uint64_t chunk_stride) const {
  const std::uint64_t fitting =
      std::min(bytes, traits_.largest_buffer) / std::max<std::uint64_t>(chunk_stride * kWordBytes, 1);
  return std::clamp<std::uint64_t>(fitting, 1, traits_.batch_rows / table.chunk_rows);
}

std::uint64_t Residency::staged_chunks(const Table& table, std::uint64_t chunk_stride) const {
  return chunks_in(std::clamp<std::uint64_t>(traits_.plane_budget / 8, 16 << 10, kTransferBytes), table,
                   chunk_stride);
}

void Residency::upload(Resident& resident, const Progress& progress) {
  const Table& table = *resident.table;
  const std::uint64_t chunk_bytes = resident.layout.chunk_stride() * kWordBytes;
  const bool same_layout = resident.layout.is_that_of(table);
  const std::uint64_t piece_chunks = chunks_in(kTransferBytes, table, resident.layout.chunk_stride());
  resident.zones = zone_buffer(table);
  resident.segment_chunks = chunks_in(UINT64_MAX, table, resident.layout.chunk_stride());
  std::vector<std::uint32_t> laid_out;
  for (std::uint64_t first = resident.chunks.first; first < resident.chunks.end;
       first += resident.segment_chunks) {
    const ChunkRange segment = resident.chunks.within({first, first + resident.segment_chunks});
    if (!resident.is_copy && chunk_bytes != 0) {
      resident.segments.emplace_back(context_, segment.count() * chunk_bytes,
                                     CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR,
                                     const_cast<std::uint32_t*>(table.plane(first, 0)));
      continue;
    }
    const Buffer& buffer = resident.segments.emplace_back(
        context_, std::max(segment.count() * chunk_bytes, kWordBytes), CL_MEM_READ_ONLY);
    for (std::uint64_t next = first; next < segment.end && chunk_bytes != 0; next += piece_chunks) {
      progress.report("Copying to the device", static_cast<double>(next - resident.chunks.first) /
                                                   static_cast<double>(resident.chunks.count()));
      const ChunkRange piece = segment.within({next, next + piece_chunks});
      if (!same_layout) resident.layout.copy(table, piece, laid_out);
      queue_.write(buffer, (next - first) * chunk_bytes, piece.count() * chunk_bytes,
                   same_layout ? table.plane(next, 0) : laid_out.data());
    }
  }
}

void Residency::visit_resident(const TablePtr& table, ChunkRange chunks, const BatchVisitor& visit) const {
  const Resident& resident = *find(*table);
  for (std::size_t i = 0; i < resident.segments.size(); ++i) {
    const std::uint64_t first = resident.chunks.first + i * resident.segment_chunks;
    const ChunkRange part = chunks.within({first, first + resident.segment_chunks});
    if (part.count() == 0) continue;
    Batch batch = resident.layout.batch_of(*table, part);
    batch.planes = &resident.segments[i];
    batch.zones = &resident.zones;
    batch.first_word = static_cast<std::uint32_t>((part.first - first) * resident.layout.chunk_stride());
    visit(batch);
  }
}

const Buffer& Residency::staged(std::span<const std::uint32_t> words) {
  if (staging_.bytes() < words.size_bytes() + kWordBytes)
    staging_ = Buffer(context_, words.size_bytes() + kWordBytes, CL_MEM_READ_ONLY);
  queue_.write(staging_, 0, words.size_bytes(), words.data());
  return staging_;
}

void Residency::visit_streamed(const TablePtr& table, ChunkRange chunks, const PlaneList& planes,
                               const BatchVisitor& visit) {
  const PlaneLayout layout(*table, planes, words_in_plane(*table));
  const std::uint64_t piece_chunks = staged_chunks(*table, layout.chunk_stride());
  const Resident* resident = find(*table);
  const Buffer zones = resident != nullptr ? resident->zones : zone_buffer(*table);
  std::vector<std::uint32_t> laid_out;
  for (std::uint64_t first = chunks.first; first < chunks.end; first += piece_chunks) {
    Batch batch = layout.batch_of(*table, chunks.within({first, first + piece_chunks}));
    layout.copy(*table, batch.chunks, laid_out);
    batch.planes = &staged(laid_out);
    batch.zones = &zones;
    visit(batch);
  }
}

void Residency::visit_gathered(const Table& table, std::uint64_t first_chunk,
                               std::span<const std::uint32_t> rows, const PlaneList& planes,
                               const BatchVisitor& visit) {
  const std::uint32_t words = words_in_plane(table);
  const int chunk_shift = std::countr_zero(words);
  const PlaneLayout layout(table, planes, words);
  const std::uint32_t entry_offset = layout.chunk_stride();
  const std::uint32_t chunk_stride = entry_offset + words;
  const std::uint64_t most_words = staged_chunks(table, chunk_stride) * words;
  std::vector<std::uint32_t> wanted;
  std::vector<std::uint32_t> laid_out;
  for (std::uint32_t next = 0; next < rows.size();) {
    for (wanted.clear(); next < rows.size() && wanted.size() < most_words; ++next) {
      if (rows[next] != 0) wanted.push_back(next);
    }
    const std::uint64_t chunks = (wanted.size() + words - 1) / words;
    if (chunks == 0) break;
    laid_out.assign(chunks * chunk_stride, 0);
    for_each_in_parallel(chunks, {}, "", [&](std::uint64_t chunk) {
      const auto own = std::span(wanted).subspan(
          chunk * words, std::min<std::uint64_t>(words, wanted.size() - chunk * words));
      std::uint32_t* to = &laid_out[chunk * chunk_stride];
      for (const std::uint32_t plane : planes) {
        std::transform(own.begin(), own.end(), to + layout.offsets()[plane], [&](std::uint32_t word) {
          return table.plane(first_chunk + (word >> chunk_shift), plane)[word & (words - 1)];
        });
      }
      std::transform(own.begin(), own.end(), to + entry_offset,
                     [&](std::uint32_t word) { return rows[word]; });
    });
    visit({.planes = &staged(laid_out),
           .chunks = {0, chunks},
           .rows = static_cast<std::uint32_t>(wanted.size() * 32),
           .chunk_words = words,
           .chunk_stride = chunk_stride,
           .offsets = layout.offsets(),
           .entry_offset = entry_offset});
  }
}

}  // namespace clscope::query
