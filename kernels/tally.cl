// Tally: population counts of planes under a mask. Sums, histograms and quantiles all reduce to them,
// without a single row being taken out of its planes.

#define PLANES_AT_ONCE 8
#define MAX_PLANES 256
#define BIN_BITS 6
#define BINS 64
#define LINES_AHEAD 8  // that are prefetched

// Which rows are counted: all, those in `mask`, or those in `mask` but not in `except`.
enum { ALL_ROWS, MASKED, MASKED_EXCEPT };

INLINE line chosen_rows(Batch batch, uint index, uint choice, __global const line* mask,
                        __global const line* except) {
  if (choice == ALL_ROWS) return rows_of_line(batch, index);
  return choice == MASKED ? mask[index] : mask[index] & ~except[index];
}

// `places` holds the place in `control` of a list of planes' offsets, its length (it is padded to a
// multiple of PLANES_AT_ONCE), the place of one counter for each, and the choice of rows.
KERNEL tally_planes(uint4 shape, __global const uint* restrict planes, __global uint* control, uint4 places,
                    __global const line* mask, __global const line* except) {
  __local uint totals[MAX_PLANES];
  clear_totals(totals, MAX_PLANES);
  const Batch batch = batch_of(shape);
  for (uint first = 0; first < places.y; first += PLANES_AT_ONCE) {
    uint offsets[PLANES_AT_ONCE];
    tally counts[PLANES_AT_ONCE];
#pragma unroll
    for (uint p = 0; p < PLANES_AT_ONCE; ++p) {
      offsets[p] = control[places.x + first + p];
      counts[p] = 0;
    }
    FOR_EACH(index, line_count(batch)) {
      const line rows = chosen_rows(batch, index, places.w, mask, except);
      if (!any_row(rows)) continue;
      __global const uint* words = word_address(planes, batch, index << LINE_SHIFT);
#pragma unroll
      for (uint p = 0; p < PLANES_AT_ONCE; ++p) {
        PREFETCH(words + offsets[p] + LINES_AHEAD * LINE_WORDS);
        counts[p] += count_rows(rows & load_line(words + offsets[p]));
      }
    }
#pragma unroll
    for (uint p = 0; p < PLANES_AT_ONCE; ++p) add_total(totals + first + p, total_of(counts[p]));
  }
  publish_totals(totals, places.y, control + places.z);
}

// Splits `rows` by three planes into the eight values that they spell.
INLINE void split_rows(line rows, const line* bits, line* parts) {
#pragma unroll
  for (uint value = 0; value < 8; ++value) {
    parts[value] = rows & (value & 4 ? bits[0] : ~bits[0]) & (value & 2 ? bits[1] : ~bits[1]) &
                   (value & 1 ? bits[2] : ~bits[2]);
  }
}

// `bits` holds the planes, and after them the rows that count.
INLINE void count_bins(const line* bits, tally* counts) {
  line upper[8], lower[8];
  split_rows(bits[BIN_BITS], bits, upper);
  split_rows((line)(~0u), bits + 3, lower);
#pragma unroll
  for (uint bin = 0; bin < BINS; ++bin) counts[bin] += count_rows(upper[bin >> 3] & lower[bin & 7]);
}

#ifdef CPU_FORM
// A line costs the same however few of its rows count, so a CPU packs the rows of thin lines together.
// AMD's processors before Zen 3 have the instruction for that, but run it as a loop.
#if defined(__BMI2__) && !defined(__znver1__) && !defined(__znver2__) && !defined(__bdver4__)
#define FEW_ROWS 352  // of a line's 512
INLINE ulong bits_under(ulong bits, ulong mask) { return __builtin_ia32_pext_di(bits, mask); }
#else
#define FEW_ROWS 24
INLINE ulong bits_under(ulong bits, ulong mask) {
  ulong chosen = 0;
  for (uint place = 0; mask != 0; mask &= mask - 1) chosen |= (bits >> lowest_bit(mask) & 1) << place++;
  return chosen;
}
#endif

typedef struct __attribute__((packed, may_alias)) {
  ulong bits;
} Unaligned;

typedef struct {
  uint bytes;  // in use; the rows' plane is clear after them
  line planes[BIN_BITS + 1][2];
} PackedRows;

INLINE void take_packed_line(PackedRows* packed, line* bits) {
#pragma unroll
  for (uint p = 0; p <= BIN_BITS; ++p) {
    bits[p] = packed->planes[p][0];
    packed->planes[p][0] = packed->planes[p][1];
  }
  packed->planes[BIN_BITS][1] = 0;
}

// Takes in the rows of `bits`, each 64 from a new byte on. True if it gives back a full line in their place.
INLINE bool pack_rows(PackedRows* packed, line* bits) {
  LineParts parts[BIN_BITS + 1];
#pragma unroll
  for (uint p = 0; p <= BIN_BITS; ++p) parts[p].whole = bits[p];
#pragma unroll
  for (uint pair = 0; pair < LINE_WORDS / 2; ++pair) {
    const ulong rows = parts[BIN_BITS].pairs[pair];
#pragma unroll
    for (uint p = 0; p <= BIN_BITS; ++p) {
      ((Unaligned*)((uchar*)packed->planes[p] + packed->bytes))->bits = bits_under(parts[p].pairs[pair], rows);
    }
    packed->bytes += ((uint)popcount(rows) + 7) / 8;
  }
  if (packed->bytes < sizeof(line)) return false;
  take_packed_line(packed, bits);
  packed->bytes -= sizeof(line);
  return true;
}
#endif

// Counts rows by the value of BIN_BITS planes, and NULLs after them. The list holds those planes, most
// significant first, then the plane of present values; any of them may be NO_PLANE.
KERNEL tally_bins(uint4 shape, __global const uint* restrict planes, __global uint* control, uint4 places,
                  __global const line* mask, __global const line* except) {
  __local uint totals[BINS + 1];
  clear_totals(totals, BINS + 1);
  const Batch batch = batch_of(shape);
  uint offsets[BIN_BITS + 1];
  tally counts[BINS + 1];
#pragma unroll
  for (uint p = 0; p <= BIN_BITS; ++p) offsets[p] = control[places.x + p];
#pragma unroll
  for (uint bin = 0; bin <= BINS; ++bin) counts[bin] = 0;
#ifdef CPU_FORM
  PackedRows packed = {0};
#endif

  FOR_EACH(index, line_count(batch)) {
    line rows = chosen_rows(batch, index, places.w, mask, except);
    if (!any_row(rows)) continue;
    __global const uint* words = word_address(planes, batch, index << LINE_SHIFT);
    if (offsets[BIN_BITS] != NO_PLANE) {
      const line present = load_line(words + offsets[BIN_BITS]);
      counts[BINS] += count_rows(rows & ~present);
      rows &= present;
    }
    __global const uint* ahead = word_address(planes, batch, (index + LINES_AHEAD) << LINE_SHIFT);
    line bits[BIN_BITS + 1];
    bits[BIN_BITS] = rows;
#pragma unroll
    for (uint p = 0; p < BIN_BITS; ++p) {
      bits[p] = 0;
      if (offsets[p] == NO_PLANE) continue;
      bits[p] = load_line(words + offsets[p]);
      PREFETCH(ahead + offsets[p]);
    }
#ifdef CPU_FORM
    if (total_of(count_rows(rows)) < FEW_ROWS && !pack_rows(&packed, bits)) continue;
#endif
    count_bins(bits, counts);
  }
#ifdef CPU_FORM
  line rest[BIN_BITS + 1];
  take_packed_line(&packed, rest);
  count_bins(rest, counts);
#endif
#pragma unroll
  for (uint bin = 0; bin <= BINS; ++bin) add_total(totals + bin, total_of(counts[bin]));
  publish_totals(totals, BINS + 1, control + places.z);
}

// Counts the chosen rows of each chunk, so that a result can be read from any row on.
KERNEL tally_chunks(uint4 shape, __global const uint* restrict planes, __global uint* control, uint4 places,
                    __global const line* mask, __global const line* except) {
  const Batch batch = batch_of(shape);
  const uint lines = 1u << (batch.chunk_shift - LINE_SHIFT);
  FOR_EACH(chunk, batch.chunks) {
    tally count = 0;
    for (uint i = 0; i < lines; ++i) {
      count += count_rows(chosen_rows(batch, chunk * lines + i, places.w, mask, except));
    }
    control[places.z + chunk] = total_of(count);
  }
}
