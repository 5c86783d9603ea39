// Tally: population counts of planes under a mask. Sums, histograms and quantiles all reduce to them,
// without a single row being taken out of its planes.

#define PLANES_AT_ONCE 8
#define MAX_PLANES 256
#define BIN_BITS 6
#define BINS 64
#define FEW_ROWS 24  // in a line; a CPU bins fewer than this one by one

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
        PREFETCH(words + offsets[p] + 8 * LINE_WORDS);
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

  FOR_EACH(index, line_count(batch)) {
    line rows = chosen_rows(batch, index, places.w, mask, except);
    if (!any_row(rows)) continue;
    __global const uint* words = word_address(planes, batch, index << LINE_SHIFT);
    if (offsets[BIN_BITS] != NO_PLANE) {
      const line present = load_line(words + offsets[BIN_BITS]);
      counts[BINS] += count_rows(rows & ~present);
      rows &= present;
    }
#ifdef CPU_FORM
    if (total_of(count_rows(rows)) < FEW_ROWS) {
      const LineParts parts = {rows};
      for (uint pair = 0; pair < LINE_WORDS / 2; ++pair) {
        for (ulong left = parts.pairs[pair]; left != 0; left &= left - 1) {
          const uint row = pair * 64 + lowest_bit(left);
          uint bin = 0;
#pragma unroll
          for (uint p = 0; p < BIN_BITS; ++p) {
            bin = bin << 1 | (offsets[p] == NO_PLANE ? 0 : words[offsets[p] + (row >> 5)] >> (row & 31) & 1);
          }
          ++totals[bin];
        }
      }
      continue;
    }
#endif
    line bits[BIN_BITS], upper[8], lower[8];
#pragma unroll
    for (uint p = 0; p < BIN_BITS; ++p) {
      bits[p] = offsets[p] == NO_PLANE ? (line)(0) : load_line(words + offsets[p]);
    }
    split_rows(rows, bits, upper);
    split_rows((line)(~0u), bits + 3, lower);
#pragma unroll
    for (uint bin = 0; bin < BINS; ++bin) counts[bin] += count_rows(upper[bin >> 3] & lower[bin & 7]);
  }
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
