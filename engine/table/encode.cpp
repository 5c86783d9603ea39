#include "engine/table/encode.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>
#include <utility>

#include "engine/job/parallel.h"
#include "engine/system/memory/free_memory.h"
#include "engine/system/memory/pages.h"
#include "engine/table/bit_tile.h"
#include "engine/table/float_position.h"
#include "engine/table/scale.h"

namespace clscope {
namespace {

constexpr std::uint64_t kMinChunkRows = 512;
constexpr std::uint64_t kMaxChunkRows = 65'536;
// Full-size planes would lie 8 KiB apart and compete for the same cache sets.
constexpr std::uint32_t kPlanePadding = 32;
constexpr std::uint32_t kBatchRows = 2'048;

// As many rows of one column as stay in the first-level cache.
struct Batch {
  std::array<std::int64_t, kBatchRows> ordinals;
  std::array<std::uint8_t, kBatchRows> present;
  std::uint32_t rows = 0;
  bool has_nulls = false;

  void read(const ColumnSource& source, std::uint64_t first, std::uint64_t end) {
    rows = static_cast<std::uint32_t>(std::min<std::uint64_t>(kBatchRows, end - first));
    std::memset(present.data(), 1, rows);
    source.read(first, {ordinals.data(), rows}, {present.data(), rows});
    has_nulls = std::memchr(present.data(), 0, rows) != nullptr;
  }
};

struct RowRange {
  std::uint64_t first;
  std::uint64_t end;
};

RowRange rows_of_chunk(const Table& table, std::uint64_t chunk) {
  return {chunk * table.chunk_rows, std::min(table.rows, (chunk + 1) * table.chunk_rows)};
}

// What the passes over one chunk of one column find.
struct ChunkFacts {
  OrdinalRange range;
  std::vector<std::uint64_t> negative_zeros;
  std::vector<std::int64_t> sample;
};

// A row from each run of `gap` rows, but not always the same one of them, since data has periods.
std::uint64_t sampled_row(std::uint64_t run, std::uint64_t gap) {
  return run * gap + (run * 0x9e37'79b9'7f4a'7c15 >> 32) % gap;
}

ChunkFacts scan_chunk(const ColumnSource& source, RowRange rows, std::uint64_t sample_gap) {
  ChunkFacts facts;
  auto& [range, negative_zeros, sample] = facts;
  Batch batch;
  for (std::uint64_t row = rows.first; row < rows.end; row += kBatchRows) {
    batch.read(source, row, rows.end);
    for (std::uint64_t run = row / sample_gap; run * sample_gap < row + batch.rows; ++run) {
      const std::uint64_t at = sampled_row(run, sample_gap) - row;
      if (at < batch.rows && batch.present[at] != 0) sample.push_back(batch.ordinals[at]);
    }
    if (std::memchr(batch.present.data(), kNegativeZero, batch.rows) != nullptr) {
      for (std::uint32_t i = 0; i < batch.rows; ++i) {
        if (batch.present[i] == kNegativeZero) negative_zeros.push_back(row + i);
      }
    }
    std::uint32_t values = batch.rows;
    if (batch.has_nulls) {
      values = 0;
      for (std::uint32_t i = 0; i < batch.rows; ++i) {
        batch.ordinals[values] = batch.ordinals[i];
        values += batch.present[i] != 0 ? 1 : 0;
      }
    }
    range.merge(source.type, OrdinalRange::of(source.type, {batch.ordinals.data(), values}));
    range.nulls += batch.rows - values;
  }
  return facts;
}

Zone zone_of(const OrdinalRange& range, const Column& column, std::int64_t least) {
  if (range.empty()) return {1, 0};
  if (column.has_fixed_point_positions()) {
    return {column.position(float_of_ordinal(range.low)), column.position(float_of_ordinal(range.high))};
  }
  const auto code = [&](std::uint64_t ordinal) {
    return (ordinal - static_cast<std::uint64_t>(least)) / column.step;
  };
  return {code(range.low), code(range.high)};
}

// Gives NULLs, and the rows past the end, the least ordinal, whose code and position are 0.
void fill_gaps(Batch& batch, std::int64_t least) {
  if (batch.has_nulls) {
    for (std::uint32_t i = 0; i < batch.rows; ++i) {
      batch.ordinals[i] = batch.present[i] != 0 ? batch.ordinals[i] : least;
    }
  }
  std::fill(batch.ordinals.begin() + batch.rows, batch.ordinals.end(), least);
  std::fill(batch.present.begin() + batch.rows, batch.present.end(), 0);
}

void write_present(const std::uint8_t* present, std::uint32_t* words) {
  static_assert(std::endian::native == std::endian::little);
  std::array<std::uint8_t, BitTile::kRows / 8> packed;
  for (std::size_t i = 0; i < packed.size(); ++i) {
    std::uint64_t flags = 0;
    std::memcpy(&flags, present + 8 * i, sizeof flags);
    // Gathers the low bit of each byte into the top byte.
    packed[i] = static_cast<std::uint8_t>(((flags & 0x0101'0101'0101'0101) * 0x0102'0408'1020'4080) >> 56);
  }
  std::memcpy(words, packed.data(), packed.size());
}

// A column while its planes are written.
struct Encoding {
  std::int64_t least = 0;
  std::optional<Scale> scale;
  std::vector<Zone> position_codes;
};

void widen(Zone& zone, const Zone& more) {
  zone = {std::min(zone.low, more.low), std::max(zone.high, more.high)};
}

std::vector<Zone> empty_positions() { return {std::size_t{1} << kScaleBits, Zone{UINT64_MAX, 0}}; }

// `words` is the tile's place in the column's first plane.
void write_tile(const Column& column, Encoding& encoding, const std::int64_t* ordinals, std::uint32_t* words,
                std::uint32_t stride) {
  const std::int64_t least = encoding.least;
  BitTile tile;
  const auto write = [&](int bits, const auto& value_of) {
    if (bits <= 0) return;
    tile.from_values(value_of);
    tile.store_planes(bits, words, stride);
    words += static_cast<std::size_t>(bits) * stride;
  };
  const auto offset = [=](std::uint32_t row) {
    return static_cast<std::uint64_t>(ordinals[row]) - static_cast<std::uint64_t>(least);
  };
  const ExactDivisor step(column.step);
  if (encoding.scale) {
    std::array<std::uint8_t, BitTile::kRows> positions;
    const Scale scale = *encoding.scale;
    for (std::uint32_t row = 0; row < BitTile::kRows; ++row) {
      const std::uint64_t code = step.quotient(offset(row));
      positions[row] = static_cast<std::uint8_t>(scale.position(ordinals[row]));
      widen(encoding.position_codes[positions[row]], {code, code});
    }
    write(kScaleBits, [&](std::uint32_t row) { return positions[row]; });
  } else if (column.type == Type::Float) {
    const FloatPosition position(column);
    write(column.position_bits, [=](std::uint32_t row) { return position(ordinals[row]); });
  }
  if (column.step == 1 && column.code_bits <= 32) return write(column.code_bits, offset);
  write(column.code_bits - 32, [=](std::uint32_t row) { return step.quotient(offset(row)) >> 32; });
  write(std::min(column.code_bits, 32), [=](std::uint32_t row) { return step.quotient(offset(row)); });
}

void write_chunk(const Table& table, std::uint64_t chunk, const Column& column, const ColumnSource& source,
                 Encoding& encoding) {
  const RowRange rows = rows_of_chunk(table, chunk);
  const std::size_t stride = table.plane_stride;
  std::uint32_t* planes = table.words.get() + chunk * table.chunk_stride() + column.first_plane * stride;
  Batch batch;
  for (std::uint64_t row = rows.first; row < rows.end && column.planes() > 0; row += kBatchRows) {
    batch.read(source, row, rows.end);
    fill_gaps(batch, encoding.least);
    for (std::uint32_t at = 0; at < batch.rows; at += BitTile::kRows) {
      std::uint32_t* words = planes + (row - rows.first + at) / 32;
      write_tile(column, encoding, &batch.ordinals[at], words, table.plane_stride);
      if (column.nulls > 0) write_present(&batch.present[at], words + column.bits() * stride);
    }
  }
  if (source.release) source.release(rows.first, rows.end - rows.first);
}

// Describes a column of the table, and its zones. `facts` has an entry for each chunk.
Encoding add_column(Table& table, std::size_t index, const ColumnSource& source,
                    std::span<const ChunkFacts> facts) {
  OrdinalRange whole;
  std::vector<std::uint64_t> zeros;
  std::vector<std::int64_t> sample;
  for (const ChunkFacts& chunk : facts) {
    whole.merge(source.type, chunk.range);
    std::ranges::copy(chunk.negative_zeros, std::back_inserter(zeros));
    std::ranges::copy(chunk.sample, std::back_inserter(sample));
  }
  Column& column = table.columns[index] = {source.name,     source.type,   source.scale, source.dictionary,
                                           source.composed, source.single, source.unit};
  column.wide_ordinals = source.wide_ordinals;
  if (!zeros.empty()) column.negative_zeros = std::make_shared<std::vector<std::uint64_t>>(std::move(zeros));
  if (column.type == Type::Text && !column.dictionary) column.dictionary = std::make_shared<Dictionary>();
  whole.describe(column, source.offset);
  Encoding encoding{whole.empty() ? 0 : whole.low, scale_for(column, whole, sample)};
  if (encoding.scale) {
    column.position_bits = kScaleBits;
    column.position_codes = std::make_shared<std::vector<Zone>>();
    encoding.position_codes = empty_positions();
  }
  for (std::size_t chunk = 0; chunk < facts.size(); ++chunk)
    table.zones[chunk * table.columns.size() + index] = zone_of(facts[chunk].range, column, whole.low);
  return encoding;
}

std::shared_ptr<std::uint32_t> allocate_planes(std::uint64_t bytes) {
  require_memory(bytes);
  const auto pages = std::make_shared<Pages>(std::max<std::uint64_t>(bytes, 4096));
  return {pages, static_cast<std::uint32_t*>(pages->data())};
}

}  // namespace

TablePtr encode_table(std::uint64_t rows, const std::vector<ColumnSource>& sources,
                      const Progress& progress) {
  auto table = std::make_shared<Table>();
  table->rows = rows;
  table->chunk_rows = std::bit_floor(std::clamp(rows / 16, kMinChunkRows, kMaxChunkRows));
  table->plane_stride = table->chunk_rows / 32 + (table->chunk_rows == kMaxChunkRows ? kPlanePadding : 0);
  const std::uint64_t chunks = table->chunks();
  const std::size_t width = sources.size();

  std::vector<ChunkFacts> facts(width * chunks);
  const std::uint64_t sample_gap = rows / kScaleSample + 1;
  for_each_in_parallel(chunks, progress, "Finding ranges", [&](std::uint64_t chunk) {
    for (std::size_t i = 0; i < width; ++i)
      facts[i * chunks + chunk] = scan_chunk(sources[i], rows_of_chunk(*table, chunk), sample_gap);
  });

  table->columns.resize(width);
  table->zones.resize(facts.size());
  std::vector<Encoding> encodings(width);
  for_each_in_parallel(width, progress, {}, [&](std::uint64_t i) {
    encodings[i] = add_column(*table, i, sources[i], std::span(facts).subspan(i * chunks, chunks));
  });
  facts.clear();
  for (Column& column : table->columns)
    column.first_plane = std::exchange(table->planes, table->planes + column.planes());

  table->words = allocate_planes(table->plane_bytes());
  std::mutex mutex;
  for_each_in_parallel(chunks, progress, "Encoding", [&](std::uint64_t chunk) {
    for (std::size_t i = 0; i < width; ++i) {
      Encoding own{encodings[i].least, encodings[i].scale};
      if (own.scale) own.position_codes = empty_positions();
      write_chunk(*table, chunk, table->columns[i], sources[i], own);
      const std::scoped_lock lock(mutex);
      for (std::size_t at = 0; at < own.position_codes.size(); ++at)
        widen(encodings[i].position_codes[at], own.position_codes[at]);
    }
  });
  for (std::size_t i = 0; i < width; ++i) {
    if (encodings[i].scale)
      table->columns[i].position_codes =
          std::make_shared<std::vector<Zone>>(std::move(encodings[i].position_codes));
  }
  return table;
}

void decode_chunk(const Table& table, std::size_t column, std::uint64_t chunk,
                  std::span<std::uint64_t> codes) {
  const Column& chosen = table.columns.at(column);
  const int high_bits = std::max(chosen.code_bits - 32, 0);
  const std::uint32_t* high = table.plane(chunk, chosen.first_plane + chosen.position_bits);
  const std::uint32_t* low = high + static_cast<std::size_t>(high_bits) * table.plane_stride;
  BitTile tile;
  for (std::uint32_t at = 0; at < table.chunk_rows; at += BitTile::kRows) {
    tile.from_planes(chosen.code_bits - high_bits, low + at / 32, table.plane_stride);
    for (std::uint32_t row = 0; row < BitTile::kRows; ++row) codes[at + row] = tile.value(row);
    if (high_bits == 0) continue;
    tile.from_planes(high_bits, high + at / 32, table.plane_stride);
    for (std::uint32_t row = 0; row < BitTile::kRows; ++row)
      codes[at + row] |= std::uint64_t{tile.value(row)} << 32;
  }
}

}  // namespace clscope
