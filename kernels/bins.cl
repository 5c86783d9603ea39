// Bins: tallies rows by the value of a few planes, for histograms and quantiles. It follows tally.cl.

#define BINS 64

// A line's `bits` are its planes, then the rows that count, then the maybes among those.
enum { ROWS = BIN_BITS, MAYBE_ROWS, LINE_PLANES };

// Splits `rows` by three planes into the eight values that they spell.
INLINE void split_rows(line rows, const line* bits, line* parts) {
#pragma unroll
  for (uint value = 0; value < 8; ++value) {
    parts[value] = rows & (value & 4 ? bits[0] : ~bits[0]) & (value & 2 ? bits[1] : ~bits[1]) &
                   (value & 1 ? bits[2] : ~bits[2]);
  }
}

INLINE void count_bins(const line* bits, tally* counts) {
  line upper[8], lower[8];
  split_rows(bits[ROWS], bits, upper);
  split_rows((line)(~0u), bits + 3, lower);
#pragma unroll
  for (uint bin = 0; bin < BINS; ++bin) counts[bin] += count_rows(upper[bin >> 3] & lower[bin & 7]);
}

// Fills in the planes of line `index`, and gives the rows that have a value.
INLINE line load_bins(__global const uint* planes, Batch batch, uint index, const uint* offsets, line* bits) {
  __global const uint* words = word_address(planes, batch, index << LINE_SHIFT);
  __global const uint* ahead = word_address(planes, batch, (index + LINES_AHEAD) << LINE_SHIFT);
#pragma unroll
  for (uint p = 0; p < BIN_BITS; ++p) {
    bits[p] = 0;
    if (offsets[p] == NO_PLANE) continue;
    bits[p] = load_line(words + offsets[p]);
    PREFETCH(ahead + offsets[p]);
  }
  return offsets[BIN_BITS] == NO_PLANE ? (line)(~0u) : load_line(words + offsets[BIN_BITS]);
}

INLINE void add_bin_totals(__local uint* totals, uint kind, const tally* counts) {
#pragma unroll
  for (uint bin = 0; bin <= BINS; ++bin) add_total(totals + 2 * bin + kind, total_of(counts[bin]));
}

#ifdef CPU_FORM
// A line costs the same however few of its rows count, so a CPU gathers the rows of thin lines.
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
  line planes[LINE_PLANES][2];
} ThinRows;

INLINE void take_line(ThinRows* thin, line* bits) {
#pragma unroll
  for (uint p = 0; p < LINE_PLANES; ++p) {
    bits[p] = thin->planes[p][0];
    thin->planes[p][0] = thin->planes[p][1];
  }
  thin->planes[ROWS][1] = 0;
}

// Takes in the rows of `bits`, each 64 from a new byte on. True if it gives back a full line in their place.
INLINE bool gather_rows(ThinRows* thin, line* bits) {
  LineParts parts[LINE_PLANES];
#pragma unroll
  for (uint p = 0; p < LINE_PLANES; ++p) parts[p].whole = bits[p];
  // All places come first, so that no store waits for its address.
  uint bytes = thin->bytes, places[LINE_WORDS / 2];
#pragma unroll
  for (uint pair = 0; pair < LINE_WORDS / 2; ++pair) {
    places[pair] = bytes;
    bytes += ((uint)popcount(parts[ROWS].pairs[pair]) + 7) / 8;
  }
#pragma unroll
  for (uint pair = 0; pair < LINE_WORDS / 2; ++pair) {
    const ulong rows = parts[ROWS].pairs[pair];
#pragma unroll
    for (uint p = 0; p < LINE_PLANES; ++p) {
      ((Unaligned*)((uchar*)thin->planes[p] + places[pair]))->bits = bits_under(parts[p].pairs[pair], rows);
    }
  }
  thin->bytes = bytes % sizeof(line);
  if (bytes < sizeof(line)) return false;
  take_line(thin, bits);
  return true;
}

// Counts a line's rows as `kind`, and then its maybes. Only a gathered line is counted however thin it is.
INLINE void count_line(line* bits, uint kind, bool is_gathered, ThinRows* thin, tally (*counts)[BINS + 1]) {
#pragma unroll 1
  for (; kind <= MAYBES && any_row(bits[ROWS]); ++kind, is_gathered = false) {
    const bool is_thin = !is_gathered && total_of(count_rows(bits[ROWS])) < FEW_ROWS;
    if (is_thin && !gather_rows(thin + kind, bits)) return;
    count_bins(bits, counts[kind]);
    bits[ROWS] &= bits[MAYBE_ROWS];
  }
}

INLINE void count_batch(Batch batch, __global const uint* planes, const uint* offsets, Masks masks,
                        __local uint* totals) {
  tally counts[2][BINS + 1] = {0};
  ThinRows thin[2] = {0};
  line bits[LINE_PLANES];
  FOR_EACH(index, line_count(batch)) {
    const line rows = candidates_of(batch, index, masks);
    if (!any_row(rows)) continue;
    const line present = load_bins(planes, batch, index, offsets, bits);
    bits[ROWS] = rows & present;
    bits[MAYBE_ROWS] = maybes_of(batch, index, masks, rows);
    if (offsets[BIN_BITS] != NO_PLANE) {
      counts[CANDIDATES][BINS] += count_rows(rows & ~present);
      counts[MAYBES][BINS] += count_rows(bits[MAYBE_ROWS] & ~present);
    }
    count_line(bits, CANDIDATES, false, thin, counts);
  }
#pragma unroll 1
  for (uint kind = CANDIDATES; kind <= MAYBES; ++kind) {
    take_line(thin + kind, bits);
    count_line(bits, kind, true, thin, counts);
    add_bin_totals(totals, kind, counts[kind]);
  }
}
#else
// The registers hold one set of counts, and maybes are few. So they go straight to the work-group's totals,
// a word's rows of one bin at a time.
INLINE void add_maybes(const line* bits, __local uint* totals) {
  LineParts parts[LINE_PLANES];
#pragma unroll
  for (uint p = 0; p < LINE_PLANES; ++p) parts[p].whole = bits[p];
#pragma unroll
  for (uint w = 0; w < LINE_WORDS; ++w) {
    for (uint left = parts[MAYBE_ROWS].words[w] & parts[ROWS].words[w]; left != 0;) {
      const uint to_top = clz(left);
      uint bin = 0, same = left;
#pragma unroll
      for (uint p = 0; p < BIN_BITS; ++p) {
        const uint bit = (int)(parts[p].words[w] << to_top) >> 31;
        bin = 2 * bin - bit;
        same &= ~(parts[p].words[w] ^ bit);
      }
      atomic_add(totals + 2 * bin + MAYBES, popcount(same));
      left ^= same;
    }
  }
}

INLINE void count_batch(Batch batch, __global const uint* planes, const uint* offsets, Masks masks,
                        __local uint* totals) {
  tally counts[BINS + 1];
#pragma unroll
  for (uint bin = 0; bin <= BINS; ++bin) counts[bin] = 0;
  FOR_EACH(index, line_count(batch)) {
    const line rows = candidates_of(batch, index, masks);
    if (!any_row(rows)) continue;
    line bits[LINE_PLANES];
    const line present = load_bins(planes, batch, index, offsets, bits);
    bits[ROWS] = rows & present;
    bits[MAYBE_ROWS] = maybes_of(batch, index, masks, rows);
    if (offsets[BIN_BITS] != NO_PLANE) {
      counts[BINS] += count_rows(rows & ~present);
      add_total(totals + 2 * BINS + MAYBES, count_rows(bits[MAYBE_ROWS] & ~present));
    }
    add_maybes(bits, totals);
    count_bins(bits, counts);
  }
  add_bin_totals(totals, CANDIDATES, counts);
}
#endif

// Counts rows by the value of BIN_BITS planes, and NULLs after them. The list holds those planes, most
// significant first, then the plane of present values; any of them may be NO_PLANE.
KERNEL tally_bins(const Batch batch, __global const uint* restrict planes, __global uint* control,
                  const TallyTask task, __global const line* sure_mask, __global const line* candidate_mask) {
  __local uint totals[2 * (BINS + 1)];
  clear_totals(totals, 2 * (BINS + 1));
  uint offsets[BIN_BITS + 1];
#pragma unroll
  for (uint p = 0; p <= BIN_BITS; ++p) offsets[p] = control[task.offsets + p];
  count_batch(batch, planes, offsets, masks_of(task, sure_mask, candidate_mask), totals);
  publish_totals(totals, 2 * (BINS + 1), control + task.counters);
}
